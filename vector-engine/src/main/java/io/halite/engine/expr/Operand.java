package io.halite.engine.expr;

import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.error.HaliteException;
import io.halite.type.DataType;
import java.util.BitSet;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An expression that is evaluated on some rows only, or whose errors are wanted row by row. */
public final class Operand {
  private final Evaluator evaluator;
  private final DataType type;
  private final BitSet columns;

  public Operand(Expr expr) {
    evaluator = Evaluators.compile(expr);
    type = expr.type();
    columns = Exprs.columns(expr);
  }

  BitSet columns() {
    return columns;
  }

  public Vector evaluate(Batch input) {
    return evaluator.evaluate(input);
  }

  /** The selected rows of just the columns that this operand reads. */
  public Batch narrow(Batch input, Selection rows) {
    return narrow(input, columns, rows);
  }

  static Batch narrow(Batch input, BitSet columns, Selection rows) {
    if (rows.rows() == null) {
      return input;
    }
    Vector[] narrowed = new Vector[columns.length()];
    for (int i = columns.nextSetBit(0); i >= 0; i = columns.nextSetBit(i + 1)) {
      narrowed[i] = input.column(i).select(rows);
    }
    return new Batch(narrowed, rows.count());
  }

  /** Evaluates every row, reporting each that fails and giving it the value {@code instead}. */
  Vector attempt(Batch input, @Nullable Object instead, ObjIntConsumer<HaliteException> failures) {
    try {
      return evaluate(input);
    } catch (HaliteException somewhere) {
      VectorBuilder results = new VectorBuilder(type, input.size());
      bisect(input, input.size(), results, instead, failures);
      return results.build();
    }
  }

  /** Adds the results of the rows from the builder's size up to {@code end}. */
  private void bisect(
      Batch input,
      int end,
      VectorBuilder results,
      @Nullable Object instead,
      ObjIntConsumer<HaliteException> failures) {
    int start = results.size();
    try {
      int[] rows = IntStream.range(start, end).toArray();
      results.addAll(evaluate(narrow(input, new Selection(rows, rows.length))));
    } catch (HaliteException error) {
      if (end - start == 1) {
        failures.accept(error, start);
        results.add(instead);
      } else {
        bisect(input, (start + end) >>> 1, results, instead, failures);
        bisect(input, end, results, instead, failures);
      }
    }
  }
}
