package io.halite.build;

import io.halite.build.RootInputs.Input;
import io.halite.engine.exec.BatchSink;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.expr.Evaluator;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.RowFilter;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Plan.JoinKey;
import io.halite.engine.plan.Plan.JoinKind;
import io.halite.engine.plan.Source;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Vector;
import io.halite.model.ModelDefinition.JoinType;
import io.halite.planner.logical.Conjuncts;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.FlatTable;
import io.halite.planner.model.FlatTable.Lookup;
import io.halite.planner.model.FlatTable.Member;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import io.halite.type.TypeKind.Representation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The way from fact rows to what the widest indexes aggregate: unnest, join, filter, compute. */
final class Flattening {

  private final FlatTable flat;
  private final List<Input> inputs;
  private final Execution execution;

  /** The flat table's numbers of the columns that rows carry. Each join adds its own at the end. */
  private final List<Integer> carried;

  private final FactUnnests unnests;
  private final List<LookupJoin> joins;

  /** By input, for those that come out as ranks. */
  private final Map<Integer, CarriedColumns.Ranked> ranked = new HashMap<>();

  /** Reads the lookups, given the source of each by its position. */
  Flattening(FlatTable flat, List<Input> given, IntFunction<Source> lookups, Execution execution) {
    this.flat = flat;
    this.inputs = Lists.map(given, input -> fromLookup(flat, input));
    this.execution = execution;
    BitSet used = Exprs.columns(Lists.concat(flat.filter(), Lists.map(inputs, Input::expression)));
    for (Lookup lookup : flat.lookups()) {
      used.or(Exprs.columns(lookup.on()).get(0, lookup.member().offset()));
    }
    carried = used.stream().boxed().toList();
    unnests = new FactUnnests(flat, used, execution.batchSize());
    joins =
        Parallel.map(
            execution,
            IntStream.range(0, flat.lookups().size()).boxed().toList(),
            i -> join(flat.lookups().get(i), lookups.apply(i), execution));
    // Rows that wait on disk lose their dictionaries.
    for (int i = 0; i < inputs.size() && !spills(); i++) {
      if (inputs.get(i).expression() instanceof ColumnRef column && isRanked(inputs.get(i))) {
        ranked.put(i, ranksOf(column.index()));
      }
    }
  }

  /** Text that an inner join looks up is taken from the lookup, where it has codes already. */
  private static Input fromLookup(FlatTable flat, Input input) {
    Expr text = input.expression();
    for (Lookup lookup : flat.lookups()) {
      Member member = lookup.member();
      BitSet before = new BitSet();
      before.set(0, member.offset());
      BitSet own = Exprs.columns(lookup.on());
      own.andNot(before);
      for (Expr conjunct : lookup.on()) {
        JoinKey key = Conjuncts.asKey(conjunct, before, own);
        if (key != null
            && lookup.type() == JoinType.INNER
            && isText(input)
            && key.probe().equals(text)
            && key.build() instanceof ColumnRef) {
          text = key.build();
        }
      }
    }
    return new Input(text, input.key());
  }

  private static boolean isText(Input input) {
    return input.key()
        && input.expression() instanceof ColumnRef column
        && column.type().kind() == TypeKind.VARCHAR;
  }

  /** A column that a later join looks at may come out of it under other codes. */
  private boolean isRanked(Input input) {
    if (!isText(input)) {
      return false;
    }
    int column = ((ColumnRef) input.expression()).index();
    boolean found = false;
    for (Lookup lookup : flat.lookups()) {
      if (found && Exprs.columns(lookup.on()).get(column)) {
        return false;
      }
      found |= lookup.member().has(column);
    }
    return found;
  }

  private CarriedColumns.Ranked ranksOf(int column) {
    int join = 0;
    while (!flat.lookups().get(join).member().has(column)) {
      join++;
    }
    List<Integer> own = Lists.filter(carried, flat.lookups().get(join).member()::has);
    return ((HeldLookup) joins.get(join)).carriedColumns().ranked(own.indexOf(column));
  }

  /** If an input comes out as ranks, the texts that have them. */
  @Nullable ObjectVector textsOf(int input) {
    CarriedColumns.Ranked column = ranked.get(input);
    return column == null ? null : column.texts();
  }

  /** The columns that {@link Pipeline#apply} takes. */
  List<Integer> factColumns() {
    return unnests.factColumns();
  }

  /** Whether a pipeline keeps its rows until {@link #joinWaiting}. */
  boolean spills() {
    return joins.stream().anyMatch(SpilledLookup.class::isInstance);
  }

  /** Takes the rows that wait for lookups on disk the rest of their way, in the idle pipelines. */
  void joinWaiting(Queue<Pipeline> idle, BiConsumer<Pipeline, RoutedRows> next) {
    for (int i = 0; i < joins.size(); i++) {
      int join = i;
      if (joins.get(join) instanceof SpilledLookup lookup) {
        lookup.joinWaiting(
            () ->
                new BatchSink() {
                  private final Pipeline pipeline =
                      Objects.requireNonNullElseGet(idle.poll(), Pipeline::new);

                  @Override
                  public void add(Batch joined) {
                    RoutedRows rows = lookup.resume(joined, pipeline.probes.get(join));
                    if (rows.batch().size() > 0) {
                      pipeline.joinFrom(join + 1, rows, flat -> next.accept(pipeline, flat));
                    }
                  }

                  @Override
                  public void finish() {
                    idle.add(pipeline);
                  }
                });
      }
    }
  }

  private LookupJoin join(Lookup lookup, Source source, Execution execution) {
    Member member = lookup.member();
    BitSet used = Exprs.columns(lookup.on());
    carried.forEach(used::set);
    List<Integer> read = used.stream().filter(member::has).boxed().toList();
    Plan scan = new Plan.Scan(source, Lists.map(read, c -> c - member.offset()), List.of());
    List<Integer> before = Lists.filter(carried, column -> column < member.offset());
    return LookupJoin.of(
        condition(lookup, before, read),
        Lists.map(before, this::typeOf),
        scan,
        carried.stream().filter(member::has).mapToInt(read::indexOf).toArray(),
        execution);
  }

  private static LookupJoin.Condition condition(
      Lookup lookup, List<Integer> before, List<Integer> read) {
    BitSet probe = new BitSet();
    BitSet build = new BitSet();
    before.forEach(probe::set);
    read.forEach(build::set);
    IntUnaryOperator inPair =
        column ->
            probe.get(column) ? before.indexOf(column) : before.size() + 1 + read.indexOf(column);
    List<JoinKey> keys = new ArrayList<>();
    List<Expr> others = new ArrayList<>();
    for (Expr conjunct : lookup.on()) {
      JoinKey key = Conjuncts.asKey(conjunct, probe, build);
      if (key == null) {
        others.add(Exprs.remap(conjunct, inPair));
      } else {
        keys.add(
            new JoinKey(
                Exprs.remap(key.probe(), before::indexOf),
                Exprs.remap(key.build(), read::indexOf),
                key.nullsEqual()));
      }
    }
    JoinKind kind = lookup.type() == JoinType.LEFT ? JoinKind.LEFT : JoinKind.INNER;
    return new LookupJoin.Condition(kind, keys, others);
  }

  private DataType typeOf(int column) {
    return flat.columns().get(column).type();
  }

  private Expr overCarried(Expr expression) {
    return Exprs.remap(expression, carried::indexOf);
  }

  /** One thread's compiled steps. */
  final class Pipeline {
    final List<LookupJoin.Probe> probes = Lists.map(joins, LookupJoin::newProbe);
    private final FactUnnests.Steps expansion = unnests.new Steps();
    private final RowFilter filter =
        new RowFilter(Lists.map(flat.filter(), Flattening.this::overCarried));
    private final List<Evaluator> evaluators =
        Lists.map(inputs, input -> Evaluators.compile(overCarried(input.expression())));

    void apply(RoutedRows facts, Consumer<RoutedRows> next) {
      expansion.apply(facts, rows -> joinFrom(0, rows, next));
    }

    private void joinFrom(int join, RoutedRows rows, Consumer<RoutedRows> next) {
      // Joins that match many rows each can make endless work of one chunk.
      execution.checkCancelled();
      if (join < probes.size()) {
        probes.get(join).apply(rows, joined -> joinFrom(join + 1, joined, next));
        return;
      }
      RoutedRows kept = rows.select(filter.select(rows.batch()));
      if (kept.batch().size() > 0) {
        next.accept(new RoutedRows(compute(kept.batch()), kept.routes()));
      }
    }

    private Batch compute(Batch rows) {
      Vector[] columns = new Vector[inputs.size()];
      for (int i = 0; i < columns.length; i++) {
        Vector values = evaluators.get(i).evaluate(rows);
        CarriedColumns.Ranked texts = ranked.get(i);
        if (texts != null) {
          columns[i] = texts.ranksOf((DictionaryVector) values);
          continue;
        }
        Input input = inputs.get(i);
        boolean boxed = input.expression().type().kind().representation() == Representation.OBJECT;
        // Otherwise each index would decode a measure's numbers for itself.
        columns[i] = input.key() || boxed ? values : values.flatten();
      }
      return new Batch(columns, rows.size());
    }
  }
}
