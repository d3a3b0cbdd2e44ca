package io.halite.build;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.aggregate.Groups;
import io.halite.engine.aggregate.Sum;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Exprs;
import io.halite.engine.vector.ObjectVector;
import io.halite.model.IndexEntity;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.ResolvedModel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;

/** The columns that the widest indexes take. Each is computed once, however many use it. */
final class RootInputs {
  /**
   * An expression over the flat table.
   *
   * @param key whether it is grouped by, and so is best kept as dictionary codes
   */
  record Input(Expr expression, boolean key) {}

  private final Execution execution;
  private final List<IndexEntity> roots;
  private final List<Input> inputs = new ArrayList<>();
  private final Map<Integer, ColumnRef> keys = new HashMap<>();
  private final Map<Integer, AggregateCall> calls = new HashMap<>();
  private final Map<Integer, ColumnRef> sumArguments = new HashMap<>();

  /** {@code functions} gives each measure's by its id, with any dictionary that it needs. */
  RootInputs(
      ResolvedModel model,
      List<IndexEntity> roots,
      IntFunction<AggregateFunction> functions,
      Execution execution) {
    this.execution = execution;
    this.roots = roots;
    for (IndexEntity root : roots) {
      for (int id : root.dimensions()) {
        keys.computeIfAbsent(id, unseen -> column(model.dimension(id), true));
      }
      for (int id : root.measures()) {
        calls.computeIfAbsent(
            id, unseen -> overColumns(id, model.measure(id).withFunction(functions.apply(id))));
      }
    }
  }

  List<IndexEntity> roots() {
    return roots;
  }

  List<Input> inputs() {
    return inputs;
  }

  /** By measure id. */
  Map<Integer, ColumnRef> sumArguments() {
    return sumArguments;
  }

  /** The dimensions whose inputs the flattening gives as ranks. */
  RankedTexts textsIn(Flattening flattening) {
    Map<Integer, ObjectVector> texts = new HashMap<>();
    keys.forEach(
        (id, column) -> {
          ObjectVector ranked = flattening.textsOf(column.index());
          if (ranked != null) {
            texts.put(id, ranked);
          }
        });
    return new RankedTexts(texts);
  }

  Parent.Maker newMaker(IndexEntity root, RankedTexts texts) {
    List<ColumnRef> columns = new ArrayList<>();
    for (int id : root.dimensions()) {
      ColumnRef column = Objects.requireNonNull(keys.get(id));
      columns.add(Exprs.column(column.index(), texts.typeOf(id, column.type())));
    }
    if (root.isTable()) {
      return new FlatRows(
          root,
          Lists.map(columns, ColumnRef::type),
          columns.stream().mapToInt(ColumnRef::index).toArray(),
          texts,
          execution);
    }
    List<Expr> grouped = List.copyOf(columns);
    return new Parent.Aggregation(
        root, new Groups(grouped, Lists.map(root.measures(), calls::get)), texts, execution);
  }

  private AggregateCall overColumns(int id, AggregateCall call) {
    Expr filter = call.filter();
    List<ColumnRef> arguments =
        Lists.map(call.arguments(), argument -> column(guard(argument, call), false));
    if (call.function() instanceof Sum) {
      sumArguments.put(id, arguments.get(0));
    }
    return new AggregateCall(
        call.function(),
        List.copyOf(arguments),
        filter == null ? null : column(filter, false),
        false);
  }

  /** An argument must not fail on a row that the call's FILTER leaves out. */
  private static Expr guard(Expr argument, AggregateCall call) {
    Expr filter = call.filter();
    return filter == null ? argument : Exprs.when(filter, argument, Exprs.nullOf(argument.type()));
  }

  private ColumnRef column(Expr expression, boolean key) {
    Input input = new Input(expression, key);
    if (!inputs.contains(input)) {
      inputs.add(input);
    }
    return Exprs.column(inputs.indexOf(input), expression.type());
  }
}
