package io.halite.sql.function;

import static java.util.stream.Collectors.joining;

import io.halite.engine.expr.Argument;
import io.halite.engine.expr.CommonTypes;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.LibraryFunction;
import io.halite.engine.expr.Signature;
import io.halite.engine.expr.TextFunction;
import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** One way to call a function, and the expression that such a call stands for. */
record Overload(Signature signature, Translation translation) {
  /** More than any sum of the costs of arguments that do fit. */
  static final long NO_FIT = Integer.MAX_VALUE;

  private static final int WIDENED = 1;
  private static final int READ_FROM_TEXT = 3;

  /** Builds the expression from arguments that fit the signature. */
  interface Translation {
    Expr apply(Arguments arguments);
  }

  static Overload of(LibraryFunction function) {
    return new Overload(
        function.definition().signature(), arguments -> function.call(arguments.all()));
  }

  static Overload spelling(String names, Translation translation, Argument... arguments) {
    return new Overload(Signature.of(names, arguments), translation);
  }

  /** The overload that the arguments fit best, and of equals the first. */
  static Overload best(String name, List<Overload> overloads, List<Expr> arguments) {
    Overload best = null;
    long lowest = NO_FIT;
    for (Overload overload : overloads) {
      long cost = overload.cost(arguments);
      if (cost < lowest) {
        best = overload;
        lowest = cost;
      }
    }
    if (best == null) {
      throw ErrorCode.UNDEFINED_FUNCTION.error(
          "there is no function "
              + arguments.stream()
                  .map(argument -> argument.type().toString())
                  .collect(joining(", ", name + "(", ")"))
              + "; it takes "
              + overloads.stream()
                  .map(overload -> describe(overload.signature()))
                  .collect(joining(" or ")));
    }
    return best;
  }

  Overload repeating() {
    return new Overload(signature.repeating(), translation);
  }

  Overload orElse(Expr.Literal... defaults) {
    return new Overload(signature.orElse(defaults), translation);
  }

  /** How far the arguments are from what it takes; {@link #NO_FIT} or more if they cannot be. */
  long cost(List<Expr> arguments) {
    long total = signature.takes(arguments.size()) ? 0 : NO_FIT;
    for (int i = 0; i < arguments.size() && total < NO_FIT; i++) {
      long cost = cost(arguments.get(i).type(), signature.argument(i));
      total += isNull(arguments.get(i)) ? Math.min(cost, READ_FROM_TEXT) : cost;
    }
    return total;
  }

  Expr apply(List<Expr> arguments, ZoneId zone) {
    List<Expr> fitted = new ArrayList<>();
    for (Expr argument : arguments) {
      fitted.add(fit(argument, signature.argument(fitted.size()), zone));
    }
    List<Expr.Literal> defaults = signature.defaults();
    int missing = Math.max(0, signature.arguments().size() - arguments.size());
    fitted.addAll(defaults.subList(defaults.size() - missing, defaults.size()));
    return translation.apply(new Arguments(fitted, zone));
  }

  static boolean isNull(Expr expr) {
    return expr instanceof Expr.Literal literal && literal.value() == null;
  }

  private static long cost(DataType type, Argument wanted) {
    if (type.equals(wanted.usualType()) || keepsType(type, wanted)) {
      return 0;
    }
    boolean isText = type.kind() == TypeKind.VARCHAR;
    boolean widens =
        switch (wanted) {
          case PRINTED -> true;
          case BINARY -> isText;
          case INTEGER -> type.isExact() && type.scale() == 0;
          case DOUBLE -> CommonTypes.isNumber(type);
          case DATE, TIMESTAMP -> CommonTypes.isOnTimeLine(type);
          case BOOLEAN, TEXT, NUMBER, TIME, MOMENT, INTERVAL, ARRAY, MAP, ANY -> false;
        };
    return widens ? WIDENED : isText && !wanted.usualType().isNested() ? READ_FROM_TEXT : NO_FIT;
  }

  private static boolean keepsType(DataType type, Argument wanted) {
    return switch (wanted) {
      case ANY -> true;
      case NUMBER -> CommonTypes.isNumber(type);
      case MOMENT -> CommonTypes.isOnTimeLine(type);

      case ARRAY, MAP -> type.kind() == wanted.usualType().kind();
      case BOOLEAN, TEXT, PRINTED, BINARY, INTEGER, DOUBLE, DATE, TIME, TIMESTAMP, INTERVAL ->
          false;
    };
  }

  private static Expr fit(Expr argument, Argument wanted, ZoneId zone) {
    if (keepsType(argument.type(), wanted)) {
      return argument;
    }
    if (isNull(argument)) {
      return Exprs.nullOf(wanted.usualType());
    }
    return wanted == Argument.BINARY && argument.type().kind() == TypeKind.VARCHAR
        ? TextFunction.ENCODE.call(argument)
        : ZonedCasts.cast(argument, wanted.usualType(), zone);
  }

  private static String describe(Signature signature) {
    StringBuilder text = new StringBuilder("(");
    int required = signature.arguments().size() - signature.defaults().size();
    for (int i = 0; i < signature.arguments().size(); i++) {
      String word =
          switch (signature.argument(i)) {
            case PRINTED, ANY -> "value";
            case DOUBLE -> "number";
            case MOMENT, TIMESTAMP -> "date or timestamp";
            case BOOLEAN, TEXT, BINARY, INTEGER, NUMBER, DATE, TIME, INTERVAL, ARRAY, MAP ->
                signature.argument(i).name().toLowerCase(Locale.ROOT);
          };
      text.append(i > 0 ? ", " : "").append(i < required ? word : "[" + word + "]");
    }
    return text.append(signature.repeats() ? ", ...)" : ")").toString();
  }
}
