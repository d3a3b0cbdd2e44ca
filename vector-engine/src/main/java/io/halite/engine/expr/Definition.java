package io.halite.engine.expr;

import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.expr.kernel.Kernel;
import io.halite.engine.expr.kernel.Kernels;
import io.halite.engine.expr.kernel.Kernels.RowFunction;
import io.halite.engine.expr.kernel.PreparedKernel;
import io.halite.error.HaliteException;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

/** All there is to a library function. Unless it says so, it is strict and cannot fail. */
public record Definition(
    Signature signature,
    Function<List<Expr>, DataType> resultType,
    Function<Call, Kernel> kernel,
    Predicate<Call> canFail,
    boolean strict) {

  static Header define(String names, DataType result, Argument... arguments) {
    return define(names, ignored -> result, arguments);
  }

  static Header define(String names, Function<List<Expr>, DataType> result, Argument... arguments) {
    return new Header(Signature.of(names, arguments), result);
  }

  static DataType ofFirst(List<Expr> arguments) {
    return arguments.get(0).type();
  }

  /** Its kernel is called on NULL too. */
  Definition withNulls() {
    return new Definition(signature, resultType, kernel, canFail, false);
  }

  Definition failing() {
    return failingIf(call -> true);
  }

  Definition failingIf(Predicate<Call> test) {
    return new Definition(signature, resultType, kernel, canFail.or(test), strict);
  }

  /** A definition that still needs its kernel. */
  record Header(Signature signature, Function<List<Expr>, DataType> resultType) {
    Header orElse(Literal... defaults) {
      return new Header(signature.orElse(defaults), resultType);
    }

    Header repeating() {
      return new Header(signature.repeating(), resultType);
    }

    Definition kernel(Function<Call, Kernel> kernel) {
      return new Definition(signature, resultType, kernel, call -> false, true);
    }

    Definition rows(RowFunction function) {
      return kernel(call -> Kernels.rows(call.type(), function));
    }

    Definition rowsWithNulls(RowFunction function) {
      return new Definition(
          signature,
          resultType,
          call -> Kernels.rowsWithNulls(call.type(), function),
          call -> false,
          false);
    }

    /**
     * The arguments {@code from} up to {@code to} are settings, such as a pattern, from which a
     * kernel for the others is prepared. That can fail unless they are valid literals.
     */
    Definition prepared(int from, int to, BiFunction<Call, List<Object>, Kernel> preparation) {
      return kernel(
              call ->
                  new PreparedKernel(
                      call.type(), from, to, settings -> preparation.apply(call, settings)))
          .failingIf(call -> !areValid(call, from, to, preparation));
    }

    private static boolean areValid(
        Call call, int from, int to, BiFunction<Call, List<Object>, Kernel> preparation) {
      List<Object> settings = new ArrayList<>();
      for (Expr setting : call.arguments().subList(from, to)) {
        if (!(setting instanceof Literal literal) || literal.value() == null) {
          return false;
        }
        settings.add(literal.value());
      }
      try {
        return preparation.apply(call, settings) != null;
      } catch (HaliteException invalid) {
        return false;
      }
    }
  }
}
