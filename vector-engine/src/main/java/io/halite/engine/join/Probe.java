package io.halite.engine.join;

import io.halite.engine.exec.Operator;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.RowFilter;
import io.halite.engine.plan.Plan.JoinKind;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.Selection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread's side of a join: streams probe batches past the table. */
final class Probe implements Operator {
  private final HashJoin join;
  private final JoinKind kind;
  private final JoinTable.Lookup lookup;
  private final RangeIndex.@Nullable Search search;
  private final @Nullable RowFilter conjuncts;
  private final boolean yieldsPairs;
  private final boolean padsProbeRows;

  /** A condition that can fail meets every pair, as it would if the sides changed places. */
  private final boolean oneIsEnough;

  Probe(HashJoin join) {
    this.join = join;
    kind = join.plan.kind();
    lookup = join.table.new Lookup();
    search = join.ranges == null ? null : join.ranges.new Search();
    List<Expr> renumbered = new ArrayList<>();
    for (Expr conjunct : join.plan.conjuncts()) {
      renumbered.add(Exprs.remap(conjunct, join.conjunctInputs.numbers::indexOf));
    }
    conjuncts = renumbered.isEmpty() ? null : new RowFilter(renumbered);
    oneIsEnough =
        (kind == JoinKind.SEMI || kind == JoinKind.ANTI)
            && renumbered.stream().noneMatch(Exprs::canFail);
    padsProbeRows = kind == JoinKind.LEFT || kind == JoinKind.FULL;
    yieldsPairs = padsProbeRows || kind == JoinKind.INNER || kind == JoinKind.RIGHT;
  }

  @Override
  public Cursor<Batch> apply(Cursor<Batch> input) {
    if (conjuncts == null && (join.table.isUnique() || !yieldsPairs)) {
      return Operator.map(this::lookUp).apply(input);
    }
    return new Pairs(input);
  }

  /** The path for a join in which a key's number tells all. */
  private Batch lookUp(Batch probe) {
    int count = probe.size();
    int[] ids = find(probe);
    if (padsProbeRows) {
      int nullRow = join.buildRows;
      for (int row = 0; row < count; row++) {
        ids[row] = ids[row] < 0 ? nullRow : ids[row];
      }
      return join.outputs.of(probe, Selection.all(count), ids);
    }
    if (kind == JoinKind.RIGHT_SEMI || kind == JoinKind.RIGHT_ANTI) {
      return Batch.EMPTY;
    }
    if (kind == JoinKind.ANTI) {
      for (int row = 0; row < count; row++) {
        ids[row] = ~ids[row];
      }
    }
    Selection kept = found(ids, count);
    return join.outputs.of(probe, kept, kept.pick(ids));
  }

  private int[] find(Batch probe) {
    int[] ids = lookup.find(probe);
    if (conjuncts == null) {
      markMatched(ids, probe.size());
    }
    return ids;
  }

  private static Selection found(int[] ids, int count) {
    int missing = 0;
    for (int row = 0; row < count; row++) {
      missing |= ids[row];
    }
    if (missing >= 0) {
      return Selection.all(count);
    }
    int[] rows = new int[count];
    return new Selection(rows, JoinTable.found(ids, count, rows));
  }

  private void markMatched(int[] numbers, int count) {
    boolean[] matched = join.matched;
    for (int i = 0; matched.length > 0 && i < count; i++) {
      // Reading first keeps the cache line shared between threads.
      if (numbers[i] >= 0 && !matched[numbers[i]]) {
        matched[numbers[i]] = true;
      }
    }
  }

  /** The general path: lists candidate pairs a batch at a time, however many a row has. */
  private final class Pairs implements Cursor<Batch> {
    private final Cursor<Batch> input;
    private Batch probe = Batch.EMPTY;
    private int[] ids = {};
    private boolean[] hasMatch = {};
    private boolean settled = true;
    private int row;
    private int pairsOfRow;

    Pairs(Cursor<Batch> input) {
      this.input = Operator.map(this::findKeys).apply(input);
    }

    private Batch findKeys(Batch rows) {
      ids = find(rows);
      if (search != null) {
        search.take(rows);
      }
      return rows;
    }

    @Override
    public @Nullable Batch next() {
      if (settled) {
        Batch batch = input.next();
        if (batch == null || batch.size() == 0) {
          return batch;
        }
        probe = batch;
        hasMatch = new boolean[batch.size()];
        settled = false;
        row = 0;
      }
      if (row < probe.size()) {
        return nextPairs();
      }
      settled = true;
      return loneProbeRows();
    }

    private Batch nextPairs() {
      JoinTable table = join.table;
      int room = (int) Math.min(join.batchSize, (long) probe.size() * join.buildRows);
      int[] probeRows = new int[room];
      int[] buildRows = new int[room];

      int count = 0;
      for (; row < probe.size(); row++) {
        if (ids[row] >= 0 && !(oneIsEnough && hasMatch[row])) {
          int position = table.start(ids[row]) + pairsOfRow;
          int end = table.start(ids[row] + 1);
          if (search == null) {
            for (; position < end && count < room; position++) {
              probeRows[count] = row;
              buildRows[count++] = table.rowAt(position);
            }
          } else {
            end = search.end(row, position, end);
            for (position = search.next(row, position);
                position < end && count < room;
                position = search.next(row, position + 1)) {
              probeRows[count] = row;
              buildRows[count++] = search.rowAt(position);
            }
          }
          if (position < end) {
            pairsOfRow = position - table.start(ids[row]);
            break;
          }
        }
        pairsOfRow = 0;
      }
      if (conjuncts != null && count > 0) {
        Selection passed =
            conjuncts.select(
                join.conjunctInputs.of(probe, new Selection(probeRows, count), buildRows));
        probeRows = passed.pick(probeRows);
        buildRows = passed.pick(buildRows);
        count = passed.count();
        markMatched(buildRows, count);
      }
      for (int i = 0; i < count; i++) {
        hasMatch[probeRows[i]] = true;
      }
      return yieldsPairs
          ? join.outputs.of(probe, new Selection(probeRows, count), buildRows)
          : Batch.EMPTY;
    }

    /** The probe rows that come out without a build row. */
    private Batch loneProbeRows() {
      if (!padsProbeRows && kind != JoinKind.SEMI && kind != JoinKind.ANTI) {
        return Batch.EMPTY;
      }
      for (int i = 0; i < hasMatch.length; i++) {
        ids[i] = hasMatch[i] == (kind == JoinKind.SEMI) ? 0 : -1;
      }
      Selection rows = found(ids, hasMatch.length);
      Arrays.fill(ids, join.buildRows);
      return join.outputs.of(probe, rows, ids);
    }

    @Override
    public void close() {
      input.close();
    }
  }
}
