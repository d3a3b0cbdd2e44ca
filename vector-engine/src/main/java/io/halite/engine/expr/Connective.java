package io.halite.engine.expr;

import io.halite.engine.vector.Batch;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** AND or OR. Each operand sees only the rows that those before it left undecided. */
final class Connective implements Evaluator {
  private final List<Operand> operands = new ArrayList<>();
  private final long deciding;

  /** An operand whose value is {@code deciding} gives the row that value. */
  Connective(List<Expr> arguments, long deciding) {
    this.deciding = deciding;
    int safe = 0;
    for (Expr argument : arguments) {
      // Errors are slow, and most are on rows that a safe operand decides.
      operands.add(Exprs.canFail(argument) ? operands.size() : safe++, new Operand(argument));
    }
  }

  @Override
  public Vector evaluate(Batch input) {
    int size = input.size();
    Selection undecided = Selection.all(size);
    RowErrors errors = new RowErrors(size);
    boolean[] unknown = null;
    List<Operand> failed = new ArrayList<>(0);
    for (int i = 0; i < operands.size() && undecided.count() > 0; i++) {
      Operand operand = operands.get(i);
      int errorsBefore = errors.count();
      Batch rows = operand.narrow(input, undecided);
      LongVector flags =
          (LongVector) operand.attempt(rows, null, errors.among(undecided)).flatten();
      if (flags.nulls() != null) {
        unknown = unknown == null ? new boolean[size] : unknown;
        for (int position = 0; position < rows.size(); position++) {
          unknown[undecided.row(position)] |= flags.isNull(position);
        }
      }
      undecided = stillUndecided(undecided, flags, size);
      if (errors.count() > errorsBefore) {
        failed.add(operand);
      }
    }
    // Next time, whatever guards these rows comes first.
    operands.removeAll(failed);
    operands.addAll(failed);
    errors.raiseAnyOf(undecided);
    long[] results = new long[size];
    Arrays.fill(results, deciding);
    boolean[] nulls = unknown == null ? null : new boolean[size];
    for (int position = 0; position < undecided.count(); position++) {
      int row = undecided.row(position);
      results[row] = deciding ^ 1;
      if (nulls != null && unknown != null) {
        nulls[row] = unknown[row];
      }
    }
    return new LongVector(results, nulls, size);
  }

  private Selection stillUndecided(Selection before, LongVector flags, int size) {
    long[] values = flags.values();
    int[] rows = new int[before.count()];
    int count = 0;
    for (int position = 0; position < rows.length; position++) {
      rows[count] = before.row(position);
      count += flags.isNull(position) ? 1 : (int) (values[position] ^ deciding);
    }
    return Selection.of(rows, count, size);
  }
}
