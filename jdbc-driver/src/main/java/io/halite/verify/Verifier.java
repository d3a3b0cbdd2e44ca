package io.halite.verify;

import io.halite.engine.aggregate.AnyValue;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.WindowCall;
import io.halite.engine.sort.SortKey;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.verify.Verdict.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Checks the promise for one query: the same rows and types, or the same error. Only the last
 * digits of floating-point numbers, estimates within their bounds, and order and ties that SQL
 * leaves open, may differ.
 */
public final class Verifier {
  /** A plan with its rows, or else how it failed. */
  private sealed interface Answer {}

  private record Rows(Plan plan, Table table) implements Answer {}

  private record Failure(HaliteException error) implements Answer {}

  private final Execution execution;

  public Verifier(Execution execution) {
    this.execution = execution;
  }

  public Verdict compare(Supplier<Plan> withIndexes, Supplier<Plan> onSources) {
    return execution.scoped(scope -> new Verifier(scope).compareAnswers(withIndexes, onSources));
  }

  private Verdict compareAnswers(Supplier<Plan> withIndexes, Supplier<Plan> onSources) {
    Answer cube = answer(withIndexes);
    Answer source = answer(onSources);
    if (cube instanceof Rows left && source instanceof Rows right) {
      Verdict verdict = compare(left, right);
      return verdict.outcome() == Outcome.SAME || !Estimates.areIn(right.plan)
          ? verdict
          : compareEstimates(left, right, verdict);
    }
    if (cube instanceof Failure left
        && source instanceof Failure right
        && left.error.code() == right.error.code()) {
      return new Verdict(Outcome.SAME, "both " + describe(source));
    }
    return different("indexes " + describe(cube) + "; the sources " + describe(source));
  }

  private Answer answer(Supplier<Plan> planner) {
    try {
      Plan plan = planner.get();
      return new Rows(plan, Table.of(plan, execution));
    } catch (HaliteException error) {
      if (error.code() == ErrorCode.CANCELLED
          || error.code() == ErrorCode.CONCURRENT_CHANGE
          || error.code() == ErrorCode.OUT_OF_MEMORY) {
        throw error;
      }
      return new Failure(error);
    }
  }

  private Verdict compare(Rows cube, Rows source) {
    if (!cube.plan.types().equals(source.plan.types())) {
      return different(
          "indexes give " + cube.plan.types() + "; the sources give " + source.plan.types());
    }
    if (cube.table.size() != source.table.size()) {
      return unequal(
          source.plan, "indexes " + describe(cube) + "; the sources " + describe(source));
    }
    Optional<String> difference = cube.table.differenceInAnyOrder(source.table, execution);
    if (difference.isPresent() && hasLimit(source.plan)) {
      // A limit may keep any of the rows that tie, so what counts is the rows that it chose among.
      try {
        difference =
            Table.of(withoutLimit(cube.plan), execution)
                .differenceInAnyOrder(Table.of(withoutLimit(source.plan), execution), execution);
      } catch (HaliteException pastTheLimit) {
        execution.checkCancelled();
        return new Verdict(
            Outcome.UNDECIDED, "the rows past the limit fail: " + pastTheLimit.getMessage());
      }
    }
    return difference
        .or(() -> cube.table.differenceInOrder(source.table, ordering(source.plan)))
        .map(detail -> unequal(source.plan, detail))
        .orElseGet(() -> agreement(cube, source));
  }

  private Verdict agreement(Rows cube, Rows source) {
    return cube.table
        .differenceInTinyNumbers(source.table, execution)
        .map(detail -> new Verdict(Outcome.UNDECIDED, detail + ", as sums that cancel may"))
        .orElseGet(() -> new Verdict(Outcome.SAME, "both " + describe(source)));
  }

  /** Judges again two answers that are not the same, allowing each estimate its bound. */
  private Verdict compareEstimates(Rows cube, Rows source, Verdict strict) {
    List<Estimates.Origin> origins = Estimates.origins(withoutLimit(source.plan));
    if (!cube.plan.types().equals(source.plan.types())) {
      return strict;
    }
    if (origins == null) {
      return new Verdict(
          Outcome.UNDECIDED, strict.detail() + ", but later steps of the query use an estimate");
    }
    List<Integer> exactOrder =
        ordering(source.plan).stream().takeWhile(column -> origins.get(column).isExact()).toList();
    if (cube.table.size() != source.table.size()
        || cube.table.differenceInOrder(source.table, exactOrder).isPresent()) {
      return strict;
    }
    try {
      Verdict verdict =
          new BoundCheck(withoutLimit(cube.plan), withoutLimit(source.plan), origins, execution)
              .run();
      return verdict.outcome() == Outcome.DIFFERENT
          ? unequal(source.plan, verdict.detail())
          : verdict;
    } catch (HaliteException failure) {
      execution.checkCancelled();
      return new Verdict(Outcome.UNDECIDED, "the bounds cannot be found: " + failure.getMessage());
    }
  }

  private static Verdict unequal(Plan plan, String detail) {
    return leavesChoice(withoutLimit(plan))
        ? new Verdict(
            Outcome.UNDECIDED, detail + ", but the query lets the engine choose among rows")
        : different(detail);
  }

  private static Verdict different(String detail) {
    return new Verdict(Outcome.DIFFERENT, detail);
  }

  private static String describe(Answer answer) {
    if (answer instanceof Rows rows) {
      return "give " + rows.table.size() + (rows.table.size() == 1 ? " row" : " rows");
    }
    HaliteException error = ((Failure) answer).error;
    return "fail with " + error.code().sqlState() + ": " + error.getMessage();
  }

  private static boolean hasLimit(Plan plan) {
    return plan instanceof Plan.Project project ? hasLimit(project.input()) : limits(plan);
  }

  private static boolean limits(Plan plan) {
    return plan instanceof Plan.Limit
        || (plan instanceof Plan.Sort sort && sort.limit() != Long.MAX_VALUE);
  }

  private static Plan withoutLimit(Plan plan) {
    if (plan instanceof Plan.Project project) {
      return new Plan.Project(withoutLimit(project.input()), project.expressions());
    }
    if (plan instanceof Plan.Limit limit) {
      return withoutLimit(limit.input());
    }
    return plan instanceof Plan.Sort sort ? sort.input() : plan;
  }

  /** The output columns that lead the order. Past a floating one, its last digits decide. */
  private static List<Integer> ordering(Plan plan) {
    List<Integer> columns = new ArrayList<>();
    if (plan instanceof Plan.Limit limit) {
      return ordering(limit.input());
    } else if (plan instanceof Plan.Sort sort) {
      for (SortKey key : sort.keys()) {
        columns.add(key.column());
        if (sort.types().get(key.column()).isFloating()) {
          break;
        }
      }
    } else if (plan instanceof Plan.Project project) {
      List<Integer> inner = ordering(project.input());
      inner.stream()
          .map(key -> new Expr.ColumnRef(key, project.input().types().get(key)))
          .map(project.expressions()::indexOf)
          .takeWhile(output -> output >= 0)
          .forEach(columns::add);
    }
    return columns;
  }

  /** Whether ties or chance may decide values, and not only their order. */
  private static boolean leavesChoice(Plan plan) {
    boolean here =
        limits(plan)
            || (plan instanceof Plan.Window window
                && window.calls().stream().anyMatch(Verifier::seesTies))
            || (plan instanceof Plan.Aggregate aggregate
                && aggregate.calls().stream().anyMatch(call -> call.function() instanceof AnyValue))
            || (plan instanceof Plan.Project project
                && !project.expressions().stream().allMatch(Exprs::isDeterministic));
    return here || plan.inputs().stream().anyMatch(Verifier::leavesChoice);
  }

  private static boolean seesTies(WindowCall call) {
    if (call instanceof WindowCall.Positional positional) {
      return switch (positional.function()) {
        case RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST -> false;
        case ROW_NUMBER, NTILE, LAG, LEAD, FIRST_VALUE, LAST_VALUE, NTH_VALUE -> true;
      };
    }
    return ((WindowCall.Aggregated) call).frame().byRows();
  }
}
