package io.halite.engine.pipeline;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.aggregate.Count;
import io.halite.engine.aggregate.Distinct;
import io.halite.engine.aggregate.Extreme;
import io.halite.engine.aggregate.Sum;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.MemorySource;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Plan.JoinKind;
import io.halite.engine.sort.SortKey;
import io.halite.engine.vector.Batch;
import io.halite.type.Values;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What a plan means, a row at a time and with no shortcut. */
final class Reference {
  private Reference() {}

  static List<List<Object>> rows(List<Batch> batches) {
    List<List<Object>> rows = new ArrayList<>();
    for (Batch batch : batches) {
      for (int i = 0; i < batch.size(); i++) {
        int row = i;
        rows.add(Arrays.stream(batch.columns()).map(column -> column.get(row)).toList());
      }
    }
    return rows;
  }

  static List<List<Object>> run(Plan plan) {
    if (plan instanceof Plan.Scan scan) {
      return rows(((MemorySource) scan.source()).batches()).stream()
          .filter(row -> holds(scan.conjuncts(), row))
          .map(row -> scan.columns().stream().map(row::get).toList())
          .toList();
    }
    if (plan instanceof Plan.Join join) {
      return join(join);
    }
    List<List<Object>> input = plan.inputs().stream().flatMap(p -> run(p).stream()).toList();
    if (plan instanceof Plan.Filter filter) {
      return input.stream().filter(row -> holds(filter.conjuncts(), row)).toList();
    }
    if (plan instanceof Plan.Project project) {
      return input.stream().map(row -> values(project.expressions(), row)).toList();
    }
    if (plan instanceof Plan.Sort sort) {
      return input.stream().sorted(order(sort.keys())).limit(sort.limit()).toList();
    }
    if (plan instanceof Plan.Limit limit) {
      return input.stream().skip(limit.offset()).limit(limit.count()).toList();
    }
    if (plan instanceof Plan.Window window) {
      return ReferenceWindow.run(window, input);
    }
    return plan instanceof Plan.Aggregate aggregate ? group(aggregate, input) : input;
  }

  static Object value(Expr expr, List<Object> row) {
    if (expr instanceof Expr.ColumnRef column) {
      return row.get(column.index());
    }
    return Evaluators.evaluate(
        Exprs.transform(
            expr,
            part ->
                part instanceof Expr.ColumnRef
                    ? Exprs.literal(value(part, row), part.type())
                    : part));
  }

  static List<Object> values(List<Expr> exprs, List<Object> row) {
    return exprs.stream().map(expr -> value(expr, row)).toList();
  }

  static Comparator<List<Object>> order(List<SortKey> keys) {
    Comparator<List<Object>> order = Comparator.comparingInt(List::size);
    for (SortKey key : keys) {
      Comparator<Object> up = Values::compare;
      Comparator<Object> values = key.descending() ? up.reversed() : up;
      order =
          order.thenComparing(
              row -> row.get(key.column()),
              key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
    }
    return order;
  }

  static List<Object> concat(List<Object> left, List<Object> right) {
    return Stream.concat(left.stream(), right.stream()).toList();
  }

  /** The function of rows of arguments. */
  static Object aggregate(AggregateFunction function, List<List<Object>> rows) {
    if (function instanceof Distinct distinct) {
      TreeSet<List<Object>> set = new TreeSet<>(Values::compare);
      set.addAll(rows);
      return aggregate(distinct.inner(), new ArrayList<>(set));
    }
    if (function instanceof Count) {
      return rows.stream().filter(row -> row.stream().allMatch(Objects::nonNull)).count();
    }
    Stream<Object> values = rows.stream().map(row -> row.get(0)).filter(Objects::nonNull);
    if (function instanceof Sum) {
      return values.reduce(Reference::add).orElse(null);
    }
    return (((Extreme) function).isMax()
            ? values.max(Values::compare)
            : values.min(Values::compare))
        .orElse(null);
  }

  private static Object add(Object left, Object right) {
    if (left instanceof Double number) {
      return number + (Double) right;
    }
    BigInteger sum = Values.toBigInteger(left).add(Values.toBigInteger(right));
    return Values.unscaled(sum);
  }

  private static boolean holds(List<Expr> conjuncts, List<Object> row) {
    return conjuncts.stream().allMatch(conjunct -> Objects.equals(value(conjunct, row), 1L));
  }

  private static List<List<Object>> group(Plan.Aggregate plan, List<List<Object>> input) {
    Map<List<Object>, List<List<Object>>> groups = new TreeMap<>(Values::compare);
    if (plan.keys().isEmpty()) {
      groups.put(List.of(), new ArrayList<>());
    }
    for (List<Object> row : input) {
      groups.computeIfAbsent(values(plan.keys(), row), key -> new ArrayList<>()).add(row);
    }
    List<List<Object>> output = new ArrayList<>();
    groups.forEach(
        (key, rows) ->
            output.add(concat(key, plan.calls().stream().map(call -> call(call, rows)).toList())));
    return output;
  }

  private static Object call(AggregateCall call, List<List<Object>> rows) {
    return aggregate(
        call.function(),
        rows.stream()
            .filter(row -> call.filter() == null || holds(List.of(call.filter()), row))
            .map(row -> values(call.arguments(), row))
            .toList());
  }

  private static List<List<Object>> join(Plan.Join join) {
    List<List<Object>> build = run(join.build());
    List<Object> noProbe = Collections.nCopies(join.probe().types().size(), null);
    List<Object> noBuild = Collections.nCopies(join.build().types().size(), null);
    JoinKind kind = join.kind();
    boolean[] buildMatched = new boolean[build.size()];
    List<List<Object>> output = new ArrayList<>();
    for (List<Object> probe : run(join.probe())) {
      boolean matched = false;
      for (int i = 0; i < build.size(); i++) {
        if (matches(join, probe, build.get(i))) {
          matched = true;
          buildMatched[i] = true;
          if (EnumSet.range(JoinKind.INNER, JoinKind.FULL).contains(kind)) {
            output.add(concat(probe, build.get(i)));
          }
        }
      }
      if (matched
          ? kind == JoinKind.SEMI
          : EnumSet.of(JoinKind.LEFT, JoinKind.FULL, JoinKind.ANTI).contains(kind)) {
        output.add(concat(probe, noBuild));
      }
    }
    for (int i = 0; i < build.size(); i++) {
      if (buildMatched[i]
          ? kind == JoinKind.RIGHT_SEMI
          : EnumSet.of(JoinKind.RIGHT, JoinKind.FULL, JoinKind.RIGHT_ANTI).contains(kind)) {
        output.add(concat(noProbe, build.get(i)));
      }
    }
    return output.stream().map(row -> join.outputs().stream().map(row::get).toList()).toList();
  }

  private static boolean matches(Plan.Join join, List<Object> probe, List<Object> build) {
    for (Plan.JoinKey key : join.keys()) {
      Object value = value(key.probe(), probe);
      if ((value == null && !key.nullsEqual())
          || Values.compare(value, value(key.build(), build)) != 0) {
        return false;
      }
    }
    return holds(join.conjuncts(), concat(probe, build));
  }
}
