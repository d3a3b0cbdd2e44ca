package io.halite.engine.join;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Operator;
import io.halite.engine.exec.Parallel;
import io.halite.engine.expr.Comparison;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Logic;
import io.halite.engine.memory.Reservation;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Plan.JoinKey;
import io.halite.engine.plan.Plan.JoinKind;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Batches;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.error.HaliteException;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A join whose build side has been read, shared by the threads that probe it. Build columns are
 * never copied: they come out as dictionary vectors that share one array of row numbers.
 */
public final class HashJoin {
  private static final int BYTES_PER_KEY = 72;

  /** A smaller build side is not worth another thread. */
  private static final int MANY_BATCHES = 16;

  private static final int ROWS_PER_CHEAP_ENTRY = 4;
  private static final int FIRST_KEYS = 16;

  final Plan.Join plan;
  final JoinTable table;
  final @Nullable RangeIndex ranges;
  final int batchSize;

  /** Also the number of the row of NULLs that unmatched probe rows are given. */
  final int buildRows;

  /**
   * Which build rows have matched, or which keys if there are no conjuncts. Threads only ever write
   * true, and it is read after they have all finished.
   */
  final boolean[] matched;

  final Columns outputs;
  final Columns conjunctInputs;

  private final Execution execution;
  private final List<DataType> probeTypes;
  private final Vector[] buildColumns;

  /** The build rows, kept only if a probe key can fail and so need {@link #pairwise}. */
  private final @Nullable List<Batch> spare;

  private @Nullable HashJoin pairwise;

  public static HashJoin of(Plan.Join plan, List<Batch> build, Execution execution) {
    try {
      return new HashJoin(plan, build, execution);
    } catch (HaliteException failure) {
      execution.checkCancelled();
      if (plan.keys().stream().noneMatch(JoinKey::canFail)) {
        throw failure;
      }
      return new HashJoin(withoutFailingKeys(plan), build, execution);
    }
  }

  /** The keys that can fail become conjuncts, whose errors count only where the others hold. */
  public static Plan.Join withoutFailingKeys(Plan.Join plan) {
    int width = plan.probe().types().size();
    List<JoinKey> keys = new ArrayList<>();
    List<Expr> conjuncts = new ArrayList<>(plan.conjuncts());
    for (JoinKey key : plan.keys()) {
      if (key.canFail()) {
        Expr test =
            Exprs.test(
                key.nullsEqual() ? Comparison.IS_NOT_DISTINCT : Comparison.EQUAL,
                key.probe(),
                Exprs.remap(key.build(), column -> width + column));
        conjuncts.add(key.lenient() ? Exprs.test(Logic.UNLESS_REJECTED, test) : test);
      } else {
        keys.add(key);
      }
    }
    return new Plan.Join(plan.kind(), plan.probe(), plan.build(), keys, conjuncts, plan.outputs());
  }

  private HashJoin(Plan.Join plan, List<Batch> build, Execution execution) {
    this.plan = plan;
    spare = plan.keys().stream().anyMatch(key -> Exprs.canFail(key.probe())) ? build : null;
    this.execution = execution;
    batchSize = execution.batchSize();
    buildRows = Batches.rowCount(build);

    matched = new boolean[endsWithBuildRows() ? buildRows + 1 : 0];
    probeTypes = plan.probe().types();
    List<DataType> buildTypes = plan.build().types();
    BitSet used = Exprs.columns(plan.conjuncts());
    conjunctInputs = new Columns(used.stream().boxed().toList());
    outputs = new Columns(plan.outputs());
    conjunctInputs.addSources(used);
    outputs.addSources(used);
    buildColumns = new Vector[buildTypes.size()];
    // The table comes first, as it takes longest, and the other threads copy columns meanwhile.
    JoinTable[] made = new JoinTable[1];
    IntConsumer task =
        i -> {
          if (i == 0) {
            made[0] = new JoinTable(plan.keys(), build, buildRows);
          } else if (used.get(probeTypes.size() + i - 1)) {
            buildColumns[i - 1] = column(plan.kind(), buildTypes.get(i - 1), build, i - 1);
          }
        };
    if (buildRows / MANY_BATCHES >= batchSize) {
      Parallel.run(execution, 1 + buildColumns.length, task);
    } else {
      for (int i = 0; i <= buildColumns.length; i++) {
        task.accept(i);
      }
    }
    table = made[0];
    ranges = RangeIndex.of(plan, table, build, buildRows, execution);
  }

  private static Vector column(JoinKind kind, DataType type, List<Batch> build, int column) {
    VectorBuilder values = Batches.values(type, build, column, Batches.rowCount(build) + 1);
    if (kind == JoinKind.LEFT || kind == JoinKind.FULL) {
      values.add(null);
    }
    return values.build();
  }

  /** About how much more heap it takes to join with these build rows. */
  public static long workingBytes(Plan.Join plan, Rows build) {
    if (build.rowCount() > Batches.MAX_ROWS) {
      return Long.MAX_VALUE / 4;
    }
    long perRow =
        (long) BYTES_PER_KEY * plan.keys().size() + Long.BYTES * (2L + plan.build().types().size());
    return build.bytesToLoad()
        + build.rowCount() * perRow
        + KeyTexts.extraBytes(plan.keys(), build)
        + RangeIndex.workingBytes(plan, build.rowCount());
  }

  /** Whether a probe row with no match has no effect, so that a scan may drop it. */
  public boolean ignoresUnmatchedProbeRows() {
    return switch (plan.kind()) {
      case INNER, RIGHT, SEMI, RIGHT_SEMI, RIGHT_ANTI -> true;
      case LEFT, FULL, ANTI -> false;
    };
  }

  /** Whether {@link #remainingRows} must follow the probe. */
  public boolean endsWithBuildRows() {
    return switch (plan.kind()) {
      case RIGHT, FULL, RIGHT_SEMI, RIGHT_ANTI -> true;
      case INNER, LEFT, SEMI, ANTI -> false;
    };
  }

  /** The build side's values of the key at this position. */
  public KeySet keySet(int key, Reservation memory) {
    return table.keySet(key, memory);
  }

  /** Whether a probe column is the only key, finds at most one row, and has no other use here. */
  public boolean onlyLooksUp(int column) {
    return (plan.kind() == JoinKind.SEMI || (plan.kind() == JoinKind.INNER && table.isUnique()))
        && spare == null
        && plan.keys().size() == 1
        && plan.conjuncts().isEmpty()
        && !plan.outputs().contains(column);
  }

  /**
   * For a join that {@link #onlyLooksUp}: whether these keys all match, and with the same values,
   * as the days of one year do if only the year is wanted.
   */
  public boolean areAlike(Vector keys) {
    // Nearly always, the first few differ already.
    int few = Math.min(keys.size(), FIRST_KEYS);
    return few > 0 && matchAlike(keys.gather(Selection.range(0, few), few)) && matchAlike(keys);
  }

  private boolean matchAlike(Vector keys) {
    int[] rows = table.findKeys(keys);
    for (int row : rows) {
      if (row < 0) {
        return false;
      }
    }
    for (int output : plan.outputs()) {
      for (int i = 1; output >= probeTypes.size() && i < rows.length; i++) {
        Vector values = buildColumns[output - probeTypes.size()];
        if (!Objects.equals(values.get(rows[i]), values.get(rows[0]))) {
          return false;
        }
      }
    }
    return true;
  }

  public Operator newProbe() {
    return spare == null
        ? new Probe(this)
        : new CautiousProbe(new Probe(this), () -> pairwise(spare));
  }

  private synchronized HashJoin pairwise(List<Batch> build) {
    if (pairwise == null) {
      pairwise = new HashJoin(withoutFailingKeys(plan), build, execution);
    }
    return pairwise;
  }

  /** Those that are hashed. */
  public List<JoinKey> keys() {
    return plan.keys();
  }

  /** The build rows that the join yields once every probe row has been seen. */
  public synchronized List<Batch> remainingRows() {
    boolean wanted = plan.kind() == JoinKind.RIGHT_SEMI;
    boolean byKey = plan.conjuncts().isEmpty();
    List<Batch> batches = new ArrayList<>();
    int row = 0;
    while (row < buildRows) {
      int[] rows = new int[Math.min(batchSize, buildRows - row)];
      int count = 0;
      for (; row < buildRows && count < rows.length; row++) {
        rows[count] = row;
        boolean found =
            matched[byKey ? table.keyOfRow(row) : row]
                || (pairwise != null && pairwise.matched[row]);
        count += found == wanted ? 1 : 0;
      }
      Vector[] nulls = new Vector[probeTypes.size()];
      for (int i = 0; i < nulls.length; i++) {
        nulls[i] = VectorBuilder.constant(probeTypes.get(i), null, count);
      }
      batches.add(outputs.of(new Batch(nulls, count), Selection.all(count), rows));
    }
    return batches;
  }

  /** Some of the two sides' columns. */
  final class Columns {
    final List<Integer> numbers;

    /** For each, the build side's column that a key makes equal to it if it is text, or -1. */
    private final int[] equalTexts;

    Columns(List<Integer> numbers) {
      this.numbers = numbers;
      equalTexts = new int[numbers.size()];
      for (int i = 0; i < equalTexts.length; i++) {
        equalTexts[i] = equalText(numbers.get(i));
      }
    }

    private int equalText(int column) {
      for (JoinKey key : plan.keys()) {
        if (plan.kind() == JoinKind.INNER
            && key.probe() instanceof Expr.ColumnRef probe
            && key.build() instanceof Expr.ColumnRef build
            && probe.index() == column
            && probe.type().kind() == TypeKind.VARCHAR) {
          return probeTypes.size() + build.index();
        }
      }
      return -1;
    }

    void addSources(BitSet used) {
      for (int i = 0; i < equalTexts.length; i++) {
        used.set(numbers.get(i));
        if (equalTexts[i] >= 0) {
          used.set(equalTexts[i]);
        }
      }
    }

    /**
     * Pairs the selected probe rows, which may repeat, with the build rows. A text key comes out as
     * the build side's, so that no later step hashes each row's again.
     */
    Batch of(Batch probe, Selection probeRows, int[] buildRowNumbers) {
      Vector[] columns = new Vector[numbers.size()];
      Vector[] fromProbe = new Vector[columns.length];
      int taken = 0;
      for (int i = 0; i < columns.length; i++) {
        int source = numbers.get(i);
        if (equalTexts[i] >= 0 && !hasCheapCodes(probe.column(source))) {
          source = equalTexts[i];
        }
        if (source < probeTypes.size()) {
          fromProbe[taken++] = probe.column(source);
        } else {
          Vector values = buildColumns[source - probeTypes.size()];
          columns[i] = new DictionaryVector(buildRowNumbers, values, probeRows.count());
        }
      }
      Batch picked = new Batch(Arrays.copyOf(fromProbe, taken), probe.size()).select(probeRows);
      for (int i = 0, next = 0; i < columns.length; i++) {
        columns[i] = columns[i] == null ? picked.column(next++) : columns[i];
      }
      return new Batch(columns, picked.size());
    }

    private boolean hasCheapCodes(Vector texts) {
      return texts instanceof DictionaryVector coded
          && (coded.isSorted() || coded.dictionary().size() < batchSize / ROWS_PER_CHEAP_ENTRY);
    }
  }
}
