package io.halite.engine.expr;

import io.halite.engine.expr.Expr.Literal;
import java.util.List;

/**
 * How a function is called.
 *
 * @param names in lower case; none if only other functions' translations call it
 * @param defaults the values of the last arguments where a call leaves them out
 * @param repeats whether the last argument may come many times
 */
public record Signature(
    List<String> names, List<Argument> arguments, List<Literal> defaults, boolean repeats) {
  /** {@code names} are separated by spaces. */
  public static Signature of(String names, Argument... arguments) {
    List<String> split = names.isEmpty() ? List.of() : List.of(names.split(" ", -1));
    return new Signature(split, List.of(arguments), List.of(), false);
  }

  public Signature orElse(Literal... values) {
    return new Signature(names, arguments, List.of(values), repeats);
  }

  public Signature repeating() {
    return new Signature(names, arguments, defaults, true);
  }

  public boolean takes(int count) {
    return count >= arguments.size() - defaults.size() && (repeats || count <= arguments.size());
  }

  public Argument argument(int position) {
    return arguments.get(Math.min(position, arguments.size() - 1));
  }
}
