package io.halite.engine.expr;

import io.halite.engine.expr.kernel.BlendKernel;
import io.halite.engine.expr.kernel.Selections;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.DataType;
import io.halite.type.TypeKind.Representation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CASE or COALESCE. Each branch sees only the rows that reach it. */
final class Choice implements Evaluator {
  /** With no condition, the last branch takes every row, and another each that is not NULL. */
  private record Branch(@Nullable Operand condition, Operand result) {}

  private final List<Branch> branches;
  private final DataType type;

  /** The results by branch, if all are literals; the output is then coded by them. */
  private final @Nullable Vector literals;

  private Choice(List<Branch> branches, DataType type, @Nullable Vector literals) {
    this.branches = branches;
    this.type = type;
    this.literals = literals;
  }

  static Evaluator ofCase(Expr.Call call) {
    if (picksBetweenNumbers(call)) {
      return Evaluators.of(call, new BlendKernel());
    }
    List<Branch> branches = new ArrayList<>();
    VectorBuilder literals = new VectorBuilder(call.type(), 2);
    int last = call.arguments().size() - 1;
    for (int i = 0; i <= last; i += 2) {
      Expr result = call.argument(Math.min(i + 1, last));
      branches.add(
          new Branch(i < last ? new Operand(call.argument(i)) : null, new Operand(result)));
      if (result instanceof Expr.Literal literal) {
        literals.add(literal.value());
      }
    }
    return new Choice(
        branches, call.type(), literals.size() == branches.size() ? literals.build() : null);
  }

  /** Where both results cost nothing, reading all their rows beats sorting the rows out. */
  private static boolean picksBetweenNumbers(Expr.Call call) {
    return call.arguments().size() == 3
        && call.type().kind().representation() != Representation.OBJECT
        && !call.type().isWide()
        && !(call.argument(1) instanceof Expr.Call)
        && !(call.argument(2) instanceof Expr.Call);
  }

  static Evaluator ofCoalesce(Expr.Call call) {
    if (call.arguments().size() == 2) {
      Expr first = call.argument(0);
      Expr.Call asCase =
          Exprs.call(Logic.CASE, call.type(), Exprs.isNull(first), call.argument(1), first);
      if (picksBetweenNumbers(asCase)) {
        return ofCase(asCase);
      }
    }
    List<Branch> branches = new ArrayList<>();
    for (Expr argument : call.arguments()) {
      branches.add(new Branch(null, new Operand(argument)));
    }
    return new Choice(branches, call.type(), null);
  }

  @Override
  public Vector evaluate(Batch input) {
    int size = input.size();
    Selection open = Selection.all(size);
    VectorBuilder parts = new VectorBuilder(type, literals == null ? size : 0);
    int[] positions = new int[size];
    for (int i = 0; i < branches.size() && open.count() > 0; i++) {
      Operand condition = branches.get(i).condition();
      Operand result = branches.get(i).result();
      Selection taken = Selection.all(open.count());
      Vector values = null;
      if (condition != null) {
        taken = Selections.whereTrue(condition.evaluate(condition.narrow(input, open)));
      } else if (i < branches.size() - 1) {
        values = result.evaluate(result.narrow(input, open)).flatten();
        taken = Nulls.present(values);
        values = values.select(taken);
      }
      Selection rows = open.narrow(taken);
      int first = literals == null ? parts.size() : i;
      int stride = literals == null ? 1 : 0;
      for (int position = 0; position < rows.count(); position++) {
        positions[rows.row(position)] = first + position * stride;
      }
      if (literals == null && rows.count() > 0) {
        values = values == null ? result.evaluate(result.narrow(input, rows)) : values;
        if (rows.count() == size) {
          return values;
        }
        parts.addAll(values);
      }
      open = open.narrow(Selections.complement(taken, open.count()));
    }
    return literals == null
        ? parts.build().gather(positions, size)
        : new DictionaryVector(positions, literals, size);
  }
}
