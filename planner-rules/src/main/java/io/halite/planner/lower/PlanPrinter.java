package io.halite.planner.lower;

import com.google.common.base.Ascii;
import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.ExprPrinter;
import io.halite.engine.pipeline.RecursiveSource;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.WindowCall;
import io.halite.engine.sort.SortKey;
import io.halite.planner.logical.Calls;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Relation;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;

/** Writes a plan as an indented tree, with the tables' own column names in its expressions. */
public final class PlanPrinter {
  private static final int MAX_NAME_LENGTH = 200;

  /** An operator's line, and the names of its output. */
  private record Printed(String text, List<String> names) {}

  private final Scans scans;
  private final Function<Plan, String> measured;
  private final List<String> lines = new ArrayList<>();
  private final IdentityHashMap<Plan, List<String>> shared = new IdentityHashMap<>();

  public PlanPrinter(Scans scans, Function<Plan, String> measured) {
    this.scans = scans;
    this.measured = measured;
  }

  public List<String> print(Plan plan) {
    print(plan, "  ");
    return lines;
  }

  private List<String> print(Plan plan, String indent) {
    List<String> seen = shared.get(plan);
    if (seen != null) {
      lines.add(indent + "Shared, as above");
      return seen;
    }
    int line = lines.size();
    lines.add("");
    List<List<String>> inputs = Lists.map(inputs(plan), input -> print(input, indent + "  "));
    Printed printed =
        plan instanceof Plan.Unary unary ? unary(unary, inputs.get(0)) : other(plan, inputs);
    lines.set(line, (indent + printed.text + "  " + measured.apply(plan)).stripTrailing());
    if (plan instanceof Plan.Shared) {
      shared.put(plan, printed.names);
    }
    return printed.names;
  }

  private static List<Plan> inputs(Plan plan) {
    return plan instanceof Plan.Scan scan && scan.source() instanceof RecursiveSource recursion
        ? List.of(recursion.seed(), recursion.step())
        : plan.inputs();
  }

  private Printed other(Plan plan, List<List<String>> inputs) {
    if (plan instanceof Plan.Scan scan) {
      Relation.Rows rows = scans.describe(scan.source());
      List<String> all = rows == null ? List.of() : rows.columnNames();
      List<String> names = Lists.map(scan.columns(), all::get);
      List<String> leaves = new ArrayList<>();
      scan.columns()
          .forEach(column -> addLeaves(all.get(column), scan.source().types().get(column), leaves));
      String title = rows == null ? "One row" : "Scan " + rows.title();
      return new Printed(
          title
              + clause(": ", ", ", leaves)
              + clause(" where ", " AND ", texts(scan.conjuncts(), all))
              + clause(" using ", ", ", scan.source().indexesFor(scan.conjuncts())),
          names);
    }
    if (plan instanceof Plan.Join join) {
      List<String> both = Lists.concat(inputs.get(0), inputs.get(1));
      List<String> keys =
          Lists.map(
              join.keys(),
              key ->
                  text(key.probe(), inputs.get(0))
                      + (key.nullsEqual() ? " IS NOT DISTINCT FROM " : " = ")
                      + text(key.build(), inputs.get(1)));
      String title = (keys.isEmpty() ? "Loop join " : "Hash join ") + join.kind();
      return new Printed(
          title + clause(" on ", " AND ", Lists.concat(keys, texts(join.conjuncts(), both))),
          Lists.map(join.outputs(), both::get));
    }
    return new Printed("Union", inputs.get(0));
  }

  private static void addLeaves(String name, DataType type, List<String> leaves) {
    if (type.isRepeated()) {
      addLeaves(name + "[]", type.element(), leaves);
    } else if (type.members().isEmpty()) {
      leaves.add(type.isNested() ? name + " (no field)" : name);
    } else {
      type.members().forEach(field -> addLeaves(name + "." + field.name(), field.type(), leaves));
    }
  }

  private static Printed unary(Plan.Unary plan, List<String> input) {
    if (plan instanceof Plan.Filter filter) {
      return new Printed(clause("Filter ", " AND ", texts(filter.conjuncts(), input)), input);
    }
    if (plan instanceof Plan.Project project) {
      List<String> names = texts(project.expressions(), input);
      return new Printed("Project" + clause(" ", ", ", names), names);
    }
    if (plan instanceof Plan.Unnest unnest) {
      Plan.Expansion expansion = unnest.expansion();
      String list = text(expansion.list(), input);
      List<String> all = Lists.concat(input, List.of(list + "[]", "ORDINALITY(" + list + ")"));
      return new Printed(
          "Unnest "
              + expansion.kind()
              + " "
              + list
              + clause(" on ", " AND ", texts(expansion.conjuncts(), all)),
          Lists.map(unnest.outputs(), all::get));
    }
    if (plan instanceof Plan.Aggregate aggregate) {
      List<String> keys = texts(aggregate.keys(), input);
      List<String> calls = Lists.map(aggregate.calls(), call -> text(call, input));
      String title = aggregate.partial() ? "Partial aggregate" : "Aggregate";
      return new Printed(
          title + clause(" ", ", ", calls) + clause(" by ", ", ", keys), Lists.concat(keys, calls));
    }
    if (plan instanceof Plan.Window window) {
      List<String> calls = Lists.map(window.calls(), call -> text(call, input));
      String text =
          clause("Window ", ", ", calls)
              + clause(" partition by ", ", ", Lists.map(window.partitionBy(), input::get))
              + clause(" order by ", ", ", order(window.orderBy(), input));
      return new Printed(text, Lists.concat(input, calls));
    }
    if (plan instanceof Plan.Sort sort) {
      return new Printed(
          clause("Sort by ", ", ", order(sort.keys(), input)) + limit(sort.limit()), input);
    }
    if (plan instanceof Plan.Limit limit) {
      return new Printed("Skip " + limit.offset() + limit(limit.count()), input);
    }
    return new Printed("Shared", input);
  }

  private static String limit(long count) {
    return count == Long.MAX_VALUE ? "" : ", keep " + count;
  }

  private static List<String> order(List<SortKey> keys, List<String> names) {
    return Lists.map(
        keys,
        key ->
            names.get(key.column())
                + (key.descending() ? " DESC" : "")
                + (key.nullsFirst() ? " NULLS FIRST" : ""));
  }

  private static String text(AggregateCall call, List<String> names) {
    return Calls.print(call, expression -> text(expression, names));
  }

  private static String text(WindowCall call, List<String> names) {
    if (call instanceof WindowCall.Aggregated aggregated) {
      String result = text(AggregateCall.of(aggregated.function(), aggregated.arguments()), names);
      return aggregated.readout() instanceof Expr.Call readout
          ? text(readout, List.of(result))
          : result;
    }
    WindowCall.Positional positional = (WindowCall.Positional) call;
    return positional.function()
        + "("
        + String.join(", ", texts(positional.arguments(), names))
        + ")";
  }

  private static List<String> texts(List<Expr> expressions, List<String> names) {
    return Lists.map(expressions, expression -> text(expression, names));
  }

  /** Cut short, since names nest and an IN list can be of any length. */
  private static String text(Expr expression, List<String> names) {
    return Ascii.truncate(ExprPrinter.print(expression, names), MAX_NAME_LENGTH, "...");
  }

  private static String clause(String prefix, String separator, List<String> items) {
    return items.isEmpty() ? "" : prefix + String.join(separator, items);
  }
}
