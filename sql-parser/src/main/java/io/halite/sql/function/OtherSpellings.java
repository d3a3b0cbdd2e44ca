package io.halite.sql.function;

import static io.halite.engine.expr.Argument.ANY;
import static io.halite.engine.expr.Argument.ARRAY;
import static io.halite.engine.expr.Argument.BINARY;
import static io.halite.engine.expr.Argument.DOUBLE;
import static io.halite.engine.expr.Argument.INTEGER;
import static io.halite.engine.expr.Argument.NUMBER;
import static io.halite.engine.expr.Argument.TEXT;
import static io.halite.engine.expr.Argument.TIMESTAMP;
import static io.halite.sql.function.HaliteOperators.ESCAPED;
import static io.halite.sql.function.Overload.spelling;

import io.halite.engine.expr.Arithmetic;
import io.halite.engine.expr.ArrayFunction;
import io.halite.engine.expr.CommonTypes;
import io.halite.engine.expr.Comparison;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.IntervalFunction;
import io.halite.engine.expr.Logic;
import io.halite.engine.expr.MathFunction;
import io.halite.engine.expr.PatternFunction;
import io.halite.engine.expr.TextFunction;
import io.halite.engine.expr.TimeFunction;
import io.halite.engine.expr.value.TimeField;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.List;

/** Conditional, numeric, text and array functions that are other functions by another name. */
final class OtherSpellings {
  private OtherSpellings() {}

  static List<Overload> all() {
    return List.of(
        spelling("nvl2", OtherSpellings::byPresence, ANY, ANY, ANY),
        spelling("greatest", call -> ArrayFunction.GREATEST.call(call.unified()), ANY).repeating(),
        spelling("least", call -> ArrayFunction.LEAST.call(call.unified()), ANY).repeating(),
        spelling("typeof", call -> Exprs.literal(call.get(0).type().toString()), ANY),
        spelling("pi", call -> Exprs.literal(Math.PI, DataType.DOUBLE)),
        spelling("floor", call -> whole(MathFunction.FLOOR, call.get(0)), NUMBER),
        spelling("ceil ceiling", call -> whole(MathFunction.CEIL, call.get(0)), NUMBER),
        spelling("mod", call -> modulo(call.unified()), NUMBER, NUMBER),
        spelling("pmod", OtherSpellings::positiveModulo, NUMBER, NUMBER),
        spelling("div", OtherSpellings::divide, NUMBER, NUMBER),
        spelling(HaliteOperators.OPERATOR + "//", OtherSpellings::divideInKind, NUMBER, NUMBER),
        spelling(HaliteOperators.OPERATOR + "any", OtherSpellings::equalsAny, ARRAY, ANY),
        spelling("try_divide safe_divide", OtherSpellings::tryDivide, NUMBER, NUMBER),
        spelling(
                "locate charindex",
                call -> TextFunction.STRPOS.call(call.get(1), call.get(0), call.get(2)),
                TEXT,
                TEXT,
                INTEGER)
            .orElse(Exprs.literal(1)),
        spelling(
            "regexp_count",
            call ->
                ArrayFunction.CARDINALITY.call(
                    PatternFunction.REGEXP_EXTRACT_ALL.call(
                        call.get(0), call.get(1), Exprs.literal(0), Exprs.literal(""))),
            TEXT,
            TEXT),
        spelling("concat", OtherSpellings::concat, ANY).repeating(),
        spelling("concat_ws", OtherSpellings::separated, TEXT, ANY).repeating(),
        spelling(
            "array_to_string array_join",
            call -> joined(call, call.get(0), call.get(1)),
            ARRAY,
            TEXT),
        spelling("regexp_substr", OtherSpellings::firstMatch, TEXT, TEXT),
        spelling("overlay", OtherSpellings::overlay, TEXT, TEXT, INTEGER),
        spelling(
            "insert",
            call -> TextFunction.OVERLAY.call(call.get(0), call.get(3), call.get(1), call.get(2)),
            TEXT,
            INTEGER,
            INTEGER,
            TEXT),
        spelling(
            "space", call -> TextFunction.REPEAT.call(Exprs.literal(" "), call.get(0)), INTEGER),
        spelling(
            "bit_length",
            call ->
                TimeArithmetic.times(
                    TextFunction.OCTET_LENGTH.call(call.all()), 8, DataType.BIGINT),
            BINARY),
        spelling(ESCAPED + "log", call -> MathFunction.LN.call(call.all()), DOUBLE),
        spelling(
            ESCAPED + "length",
            call ->
                TextFunction.LENGTH.call(TextFunction.RTRIM.call(call.get(0), Exprs.literal(" "))),
            TEXT),
        spelling(
            ESCAPED + "dayofweek",
            call ->
                Arithmetic.ADD.call(
                    DataType.BIGINT,
                    TimeFunction.extract(TimeField.DOW, call.get(0)),
                    Exprs.literal(1)),
            TIMESTAMP),
        spelling(
            "array_contains list_contains array_has list_has contains",
            call -> search(ArrayFunction.ARRAY_CONTAINS, call),
            ARRAY,
            ANY),
        spelling(
            "array_position list_position",
            call -> search(ArrayFunction.ARRAY_POSITION, call),
            ARRAY,
            ANY),
        spelling(
                "array_concat list_concat array_cat",
                call -> ArrayFunction.ARRAY_CONCAT.call(call.unified()),
                ARRAY)
            .repeating(),
        spelling("array_append list_append", OtherSpellings::append, ARRAY, ANY));
  }

  private static Expr byPresence(Arguments call) {
    List<Expr> results = call.unify(call.all().subList(1, 3));
    return Exprs.when(Exprs.isNotNull(call.get(0)), results.get(0), results.get(1));
  }

  /** As in DuckDB, an integer gives a DOUBLE. */
  private static Expr whole(MathFunction rounding, Expr number) {
    return number.type().isInteger()
        ? Exprs.cast(number, DataType.DOUBLE)
        : rounding.call(number, Exprs.literal(0));
  }

  private static Expr modulo(List<Expr> operands) {
    return new Expr.Call(Arithmetic.MODULO, operands, operands.get(0).type());
  }

  private static Expr positiveModulo(Arguments call) {
    List<Expr> operands = call.unified();
    Expr remainder = modulo(operands);
    Expr raised =
        Arithmetic.ADD.call(remainder.type(), remainder, MathFunction.ABS.call(operands.get(1)));
    return Exprs.when(
        Exprs.compare(Comparison.LESS, remainder, Exprs.literal(0)), raised, remainder);
  }

  private static Expr divide(Arguments call) {
    DataType type = CommonTypes.of(call.get(0).type(), call.get(1).type());
    return type.isFloating()
        ? MathFunction.TRUNC.call(
            Arithmetic.DIVIDE.call(type, call.get(0), call.get(1)), Exprs.literal(0))
        : Arithmetic.INTEGER_DIVIDE.call(
            type.isInteger() ? type : DataType.decimal(DataType.MAX_PRECISION, 0),
            call.get(0),
            call.get(1));
  }

  /** As in DuckDB, only a quotient of integers is truncated. */
  private static Expr divideInKind(Arguments call) {
    DataType type = CommonTypes.of(call.get(0).type(), call.get(1).type());
    return type.isExact() && type.scale() == 0
        ? divide(call)
        : Arithmetic.DIVIDE.call(
            type.isFloating() ? type : DataType.DOUBLE, call.get(0), call.get(1));
  }

  /** Like IN, it is NULL if a NULL might have been the match. */
  private static Expr equalsAny(Arguments call) {
    Expr array = call.get(0);
    Expr nothing = Exprs.nullOf(array.type().members().get(0).type());
    Expr unknown =
        Exprs.or(
            Exprs.isNotNull(ArrayFunction.ARRAY_POSITION.call(array, nothing)),
            Exprs.and(
                Exprs.isNull(call.get(1)),
                Exprs.compare(
                    Comparison.GREATER, ArrayFunction.CARDINALITY.call(array), Exprs.literal(0))));
    return Exprs.test(
        Logic.CASE,
        search(ArrayFunction.ARRAY_CONTAINS, call),
        Exprs.TRUE,
        unknown,
        Exprs.nullOf(DataType.BOOLEAN),
        Exprs.FALSE);
  }

  private static Expr tryDivide(Arguments call) {
    return Exprs.when(
        Exprs.equal(call.get(1), Exprs.literal(0)),
        Exprs.nullOf(DataType.DOUBLE),
        Arithmetic.DIVIDE.call(DataType.DOUBLE, call.get(0), call.get(1)));
  }

  /** Lists give a list, and anything else gives text. */
  private static Expr concat(Arguments call) {
    List<Expr> values = call.all().stream().filter(value -> !Overload.isNull(value)).toList();
    return !values.isEmpty() && values.stream().allMatch(OtherSpellings::isList)
        ? ArrayFunction.ARRAY_CONCAT.call(call.unified())
        : TextFunction.CONCAT.call(
            call.all().stream().map(value -> call.cast(value, DataType.VARCHAR)).toList());
  }

  /** A list stands for its elements. */
  private static Expr separated(Arguments call) {
    List<Expr> texts = new ArrayList<>();
    for (Expr value : call.all()) {
      texts.add(
          isList(value)
              ? Exprs.when(
                  Exprs.equal(ArrayFunction.CARDINALITY.call(value), Exprs.literal(0)),
                  Exprs.nullOf(DataType.VARCHAR),
                  joined(call, value, call.get(0)))
              : call.cast(value, DataType.VARCHAR));
    }
    return TextFunction.CONCAT_WS.call(texts);
  }

  private static boolean isList(Expr value) {
    return value.type().kind() == TypeKind.ARRAY;
  }

  private static Expr joined(Arguments call, Expr list, Expr separator) {
    return ArrayFunction.ARRAY_TO_STRING.call(
        ZonedCasts.withInstantsAsText(list, call.zone()), separator);
  }

  private static Expr firstMatch(Arguments call) {
    Expr none = Exprs.literal("");
    return Exprs.when(
        PatternFunction.REGEXP_MATCHES.call(call.get(0), call.get(1), none),
        PatternFunction.REGEXP_EXTRACT.call(call.get(0), call.get(1), Exprs.literal(0), none),
        Exprs.nullOf(DataType.VARCHAR));
  }

  private static Expr overlay(Arguments call) {
    List<Expr> arguments = new ArrayList<>(call.all());
    arguments.add(TextFunction.LENGTH.call(call.get(1)));
    return TextFunction.OVERLAY.call(arguments);
  }

  /** The type in which an array's elements meet the second argument. */
  private static DataType elementType(Arguments call) {
    DataType element = call.get(0).type().members().get(0).type();
    return Overload.isNull(call.get(1)) ? element : CommonTypes.of(element, call.get(1).type());
  }

  static Expr search(ArrayFunction function, Arguments call) {
    DataType type = elementType(call);
    return function.call(
        IntervalFunction.comparable(call.cast(call.get(0), DataType.array(type))),
        IntervalFunction.comparable(call.cast(call.get(1), type)));
  }

  private static Expr append(Arguments call) {
    DataType type = elementType(call);
    Arguments.unrounded(ArrayFunction.ELEMENT.call(call.get(0), Exprs.literal(1)), type);
    Expr last =
        ArrayFunction.MAKE_ARRAY.call(call.cast(Arguments.unrounded(call.get(1), type), type));
    return ArrayFunction.ARRAY_CONCAT.call(call.cast(call.get(0), last.type()), last);
  }
}
