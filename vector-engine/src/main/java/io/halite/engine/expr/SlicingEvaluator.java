package io.halite.engine.expr;

import io.halite.engine.expr.kernel.OversizedBatch;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Footprint;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.TypeKind.Representation;
import java.util.BitSet;

/** Evaluates a call a slice at a time, if its arguments are too large for a whole batch. */
final class SlicingEvaluator implements Evaluator {
  private final Evaluator evaluator;
  private final Expr.Call call;

  private SlicingEvaluator(Evaluator evaluator, Expr.Call call) {
    this.evaluator = evaluator;
    this.call = call;
  }

  /** The evaluator itself, unless some argument computes boxed values. */
  static Evaluator around(Evaluator evaluator, Expr.Call call) {
    for (Expr argument : call.arguments()) {
      if (argument instanceof Expr.Call
          && argument.type().kind().representation() == Representation.OBJECT) {
        return new SlicingEvaluator(evaluator, call);
      }
    }
    return evaluator;
  }

  @Override
  public Vector evaluate(Batch input) {
    try {
      return evaluator.evaluate(input);
    } catch (OversizedBatch refused) {
      return inSlices(input, refused.rowsThatFit());
    }
  }

  private Vector inSlices(Batch input, int step) {
    BitSet columns = Exprs.columns(call);
    VectorBuilder results = new VectorBuilder(call.type(), input.size());
    long bytes = 0;
    for (int from = 0; from < input.size(); from += step) {
      int to = Math.min(input.size(), from + step);
      Vector values =
          evaluate(
                  Operand.narrow(
                      input, columns, new Selection(Selection.range(from, to), to - from)))
              .flatten();
      bytes += Footprint.withoutDictionary(values);
      OversizedBatch.check(bytes, to);
      results.addAll(values);
    }
    return results.build();
  }
}
