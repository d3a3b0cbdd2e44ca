package io.halite.engine.expr;

import io.halite.engine.expr.Constraints.Constraint;
import io.halite.engine.expr.kernel.Selections;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Sieve;
import io.halite.engine.vector.Vector;
import io.halite.error.HaliteException;
import io.halite.type.TypeKind;
import io.halite.type.TypeKind.Representation;
import java.util.BitSet;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** One condition of a {@link RowFilter}, with what is known of its cost and its effect. */
final class FilterStep implements Sieve {
  /** Steps that can fail go after all that cannot, and those that did fail go last. */
  private static final double TIER = 1e9;

  private static final int OBJECT_COLUMN_COST = 4;

  private final Expr condition;
  private final BitSet columns;
  private final @Nullable LongRange range;
  private final double cost;
  private final boolean siftsText;
  private @Nullable Operand operand;
  private int tier;
  private long rowsSeen = 2;
  private long rowsRejected = 1;

  private record LongRange(int column, long low, long high) {}

  FilterStep(Expr condition, boolean canFail) {
    this.condition = condition;
    columns = Exprs.columns(condition);
    range = columns.cardinality() == 1 ? range(condition) : null;
    cost = range == null ? cost(condition) : 1;
    tier = canFail ? 1 : 0;
    siftsText = !canFail && columns.cardinality() == 1 && testsBareText(condition);
  }

  /** Such a test computes no value, so any number of texts fit in one batch of it. */
  private static boolean testsBareText(Expr condition) {
    if (!(condition instanceof Expr.Call call) || !Exprs.isDeterministic(call)) {
      return false;
    }
    if (call.function() == Logic.AND || call.function() == Logic.OR) {
      return call.arguments().stream().allMatch(FilterStep::testsBareText);
    }
    for (Expr argument : call.arguments()) {
      boolean isText =
          argument instanceof Expr.ColumnRef && argument.type().kind() == TypeKind.VARCHAR;
      if (!isText && !(argument instanceof Expr.Literal)) {
        return false;
      }
    }
    return true;
  }

  /** Whether it may be left to a chunk, which can test a dictionary without decoding it. */
  boolean siftsText() {
    return siftsText;
  }

  Sifted sift(Chunk chunk, Selection rows) {
    Sifted sifted = chunk.sift(columns.nextSetBit(0), rows, this);
    count(rows.count(), sifted.passed());
    return sifted;
  }

  @Override
  public Sifted sift(Vector values) {
    Vector[] only = new Vector[columns.length()];
    only[only.length - 1] = values;
    return Sifted.of(
        values, Selections.whereTrue(operand().evaluate(new Batch(only, values.size()))));
  }

  private Operand operand() {
    operand = operand == null ? new Operand(condition) : operand;
    return operand;
  }

  private void count(int rows, Selection passed) {
    rowsSeen += rows;
    rowsRejected += rows - passed.count();
  }

  BitSet columns() {
    return columns;
  }

  /** The work for each row rejected; the lowest goes first. */
  double rank() {
    return tier * TIER + Math.min(TIER, cost * (double) rowsSeen / (double) rowsRejected);
  }

  /** The rows that pass, and those that fail, which are reported too. */
  Selection select(Batch input, ObjIntConsumer<HaliteException> failures) {
    Selection passed;
    if (range != null && input.column(range.column) instanceof LongVector values) {
      passed = Selections.between(values, range.low, range.high);
    } else {
      passed =
          Selections.whereTrue(
              operand()
                  .attempt(
                      input,
                      1L,
                      (error, row) -> {
                        tier = 2;
                        failures.accept(error, row);
                      }));
    }
    count(input.size(), passed);
    return passed;
  }

  private static double cost(Expr expr) {
    if (expr instanceof Expr.Call call) {
      double total = 0.5;
      for (Expr argument : call.arguments()) {
        total += cost(argument);
      }
      return total;
    }
    boolean isObject = expr.type().kind().representation() == Representation.OBJECT;
    return expr instanceof Expr.ColumnRef ? isObject ? OBJECT_COLUMN_COST : 1 : 0;
  }

  private static @Nullable LongRange range(Expr condition) {
    Constraint constraint =
        Exprs.isCall(condition, Comparison.IN) ? null : Constraints.unwrapped(condition);
    if (constraint == null
        || !(constraint.expression() instanceof Expr.ColumnRef column)
        || constraint.values().hasNull()
        || constraint.values().rangeCount() != 1) {
      return null;
    }
    ValueSet.Range range = constraint.values().rangeAt(0);
    Object from = range.low() == null ? Long.MIN_VALUE : range.low();
    Object to = range.high() == null ? Long.MAX_VALUE : range.high();
    if (!(from instanceof Long start && to instanceof Long end)) {
      return null;
    }
    long low = range.low() == null || range.includesLow() ? start : start + 1;
    long high = range.high() == null || range.includesHigh() ? end : end - 1;
    return start <= low && low <= high && high <= end
        ? new LongRange(column.index(), low, high)
        : null;
  }
}
