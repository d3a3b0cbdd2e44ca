package io.halite.engine.expr;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Keeps an expansion that repeats an argument, as NULLIF does, from doubling with each level. */
public final class Repeats {
  /** An argument of up to this many calls is repeated, since filters and cubes see through that. */
  private static final int SMALL = 32;

  private Repeats() {}

  /** The expansion, or if it would repeat a large or random argument, the same in a {@link Let}. */
  public static Expr expand(List<Expr> arguments, Function<List<Expr>, Expr> expansion) {
    Expr direct = expansion.apply(arguments);
    for (Expr argument : arguments) {
      if (!isRepeatable(argument) && uses(direct, argument) > 1) {
        return let(arguments, expansion, direct);
      }
    }
    return direct;
  }

  static boolean isRepeatable(Expr argument) {
    return calls(argument) <= SMALL && Exprs.isDeterministic(argument);
  }

  private static Expr let(List<Expr> arguments, Function<List<Expr>, Expr> expansion, Expr direct) {
    List<Expr> passed = new ArrayList<>();
    List<Expr> standIns = new ArrayList<>();
    for (Expr argument : arguments) {
      // Any other argument stays where it is, since some rows may not reach it.
      boolean isRepeated = !isRepeatable(argument) && uses(direct, argument) > 1;
      standIns.add(
          Exprs.replace(
              argument,
              part -> {
                if (part instanceof Expr.Literal || (part instanceof Expr.Call && !isRepeated)) {
                  return null;
                }
                passed.add(part);
                return Exprs.column(passed.size() - 1, part.type());
              }));
    }
    return new Expr.Call(new Let(expansion.apply(standIns)), passed, direct.type());
  }

  /** Stops counting soon after {@link #SMALL}. */
  private static int calls(Expr expr) {
    int count = 0;
    if (expr instanceof Expr.Call call) {
      count++;
      for (int i = 0; i < call.arguments().size() && count <= SMALL; i++) {
        count += calls(call.argument(i));
      }
    }
    return count;
  }

  @SuppressWarnings("ReferenceEquality") // Two arguments may be equal without being one.
  private static int uses(Expr whole, Expr part) {
    int count = whole == part ? 1 : 0;
    if (count == 0 && whole instanceof Expr.Call call) {
      for (Expr argument : call.arguments()) {
        count += uses(argument, part);
      }
    }
    return count;
  }
}
