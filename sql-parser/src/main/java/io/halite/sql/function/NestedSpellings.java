package io.halite.sql.function;

import static io.halite.engine.expr.Argument.ANY;
import static io.halite.engine.expr.Argument.ARRAY;
import static io.halite.engine.expr.Argument.INTEGER;
import static io.halite.engine.expr.Argument.MAP;
import static io.halite.engine.expr.Argument.TEXT;
import static io.halite.sql.function.HaliteOperators.OPERATOR;
import static io.halite.sql.function.Overload.spelling;
import static java.util.Objects.requireNonNull;

import io.halite.engine.aggregate.Count;
import io.halite.engine.aggregate.Extreme;
import io.halite.engine.aggregate.ListAggregate;
import io.halite.engine.aggregate.Sum;
import io.halite.engine.expr.Arithmetic;
import io.halite.engine.expr.ArrayFunction;
import io.halite.engine.expr.CommonTypes;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Logic;
import io.halite.engine.expr.NestedCast;
import io.halite.engine.expr.NestedFunction;
import io.halite.engine.expr.NestedTypes;
import io.halite.engine.expr.TimeFunction;
import io.halite.error.ErrorCode;
import io.halite.table.Names;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/** The calls that make lists, structs and maps, take them apart, and aggregate within them. */
final class NestedSpellings {
  private static final List<String> AGGREGATES = List.of("sum", "avg", "count", "min", "max");

  private NestedSpellings() {}

  static List<Overload> all() {
    String list = "list_value list_pack " + OPERATOR + "list";
    List<Overload> all =
        new ArrayList<>(
            List.of(
                spelling(list, call -> list(call, List.of())),
                spelling(list, call -> list(call, call.all()), ANY).repeating(),
                spelling("named_struct", NestedSpellings::struct, TEXT, ANY).repeating(),
                spelling("map " + OPERATOR + "map", NestedSpellings::map),
                spelling("map " + OPERATOR + "map", NestedSpellings::map, ANY, ANY).repeating(),
                spelling(OPERATOR + ".", Members::field, ANY, TEXT),
                spelling(OPERATOR + "[] struct_extract", Members::subscript, ANY, ANY),
                spelling(OPERATOR + "[:]", Members::slice, ANY, INTEGER, INTEGER),
                spelling(OPERATOR + "round_times", NestedSpellings::rounded, ANY, ANY).repeating(),
                spelling("element_at map_extract_value", Members::subscript, MAP, ANY),
                spelling("map_extract", NestedSpellings::valueAsList, MAP, ANY),
                spelling("map_keys", call -> part(call, "key"), MAP),
                spelling("map_values", call -> part(call, "value"), MAP),
                spelling("map_contains map_contains_key", NestedSpellings::hasKey, MAP, ANY),
                spelling(
                    "cardinality size",
                    call -> ArrayFunction.CARDINALITY.call(NestedFunction.asList(call.get(0))),
                    MAP),
                spelling("list_prepend array_prepend", NestedSpellings::prepend, ANY, ARRAY),
                spelling(
                    "list_has_any array_has_any arrays_overlap",
                    call -> ArrayFunction.ARRAY_HAS_ANY.call(call.unified()),
                    ARRAY,
                    ARRAY),
                spelling(
                    "list_has_all array_has_all",
                    call -> ArrayFunction.ARRAY_HAS_ALL.call(call.unified()),
                    ARRAY,
                    ARRAY),
                spelling(
                    "list_unique array_unique",
                    call ->
                        ArrayFunction.CARDINALITY.call(
                            ArrayFunction.ARRAY_DISTINCT.call(call.all())),
                    ARRAY),
                spelling(
                    "list_aggregate list_aggr array_aggregate array_aggr",
                    call ->
                        Overload.isNull(call.get(1))
                            ? call.get(1)
                            : aggregate(String.valueOf(call.text(1)), call.get(0)),
                    ARRAY,
                    TEXT)));
    for (String name : AGGREGATES) {
      all.add(
          spelling("array_" + name + " list_" + name, call -> aggregate(name, call.get(0)), ARRAY));
    }
    all.add(spelling("array_average", call -> aggregate("avg", call.get(0)), ARRAY));
    return all;
  }

  /** A bare NULL comes as an INTEGER, but as a member it must still fit any type. */
  private static Expr member(Expr value) {
    return value.equals(Exprs.nullOf(DataType.INTEGER)) ? Exprs.nullOf(NestedTypes.UNTYPED) : value;
  }

  private static Expr list(Arguments call, List<Expr> elements) {
    return elements.isEmpty()
        ? Exprs.literal(List.of(), DataType.array(NestedTypes.UNTYPED))
        : ArrayFunction.MAKE_ARRAY.call(
            call.unify(elements.stream().map(NestedSpellings::member).toList()));
  }

  /** Every other argument, from the first or the second. */
  private static List<Expr> alternate(Arguments call, int first) {
    if (call.all().size() % 2 != 0) {
      throw ErrorCode.UNDEFINED_FUNCTION.error("each key or name needs a value after it");
    }
    return IntStream.range(0, call.all().size() / 2)
        .mapToObj(i -> call.get(2 * i + first))
        .toList();
  }

  private static Expr map(Arguments call) {
    if (call.all().size() == 2 && Overload.isNull(call.get(0))) {
      // This is MAP(keys, values) with no list of keys.
      return Exprs.nullOf(MAP.usualType());
    }
    return NestedFunction.MAP_FROM_ARRAYS.call(
        list(call, alternate(call, 0)), list(call, alternate(call, 1)));
  }

  private static Expr struct(Arguments call) {
    List<Expr> values = alternate(call, 1).stream().map(NestedSpellings::member).toList();
    List<Column> fields = new ArrayList<>();
    for (Expr value : values) {
      String name = call.text(2 * fields.size());
      if (name == null) {
        throw ErrorCode.INVALID_ARGUMENT.error("a field's name must be written out as text");
      }
      fields.add(new Column(name, value.type()));
    }
    return new Expr.Call(ArrayFunction.MAKE_ROW, values, NestedTypes.struct(fields));
  }

  private static Expr part(Arguments call, String field) {
    return NestedFunction.field(NestedFunction.asList(call.get(0)), field);
  }

  private static Expr hasKey(Arguments call) {
    return OtherSpellings.search(
        ArrayFunction.ARRAY_CONTAINS,
        new Arguments(List.of(part(call, "key"), call.get(1)), call.zone()));
  }

  private static Expr valueAsList(Arguments call) {
    Expr found = ArrayFunction.MAKE_ARRAY.call(Members.subscript(call));
    Expr none = Exprs.literal(List.of(), found.type());
    Expr hasKey = hasKey(call);
    return Exprs.call(
        Logic.CASE,
        found.type(),
        hasKey,
        found,
        Exprs.not(hasKey),
        none,
        Exprs.nullOf(found.type()));
  }

  private static Expr prepend(Arguments call) {
    return ArrayFunction.ARRAY_CONCAT.call(
        call.unify(List.of(list(call, List.of(call.get(0))), call.get(1))));
  }

  private static Expr aggregate(String name, Expr list) {
    DataType element = list.type().element();
    return switch (Names.fold(name)) {
      case "min" -> ListAggregate.of(Extreme.min(element), list);
      case "max" -> ListAggregate.of(Extreme.max(element), list);
      case "count" -> ListAggregate.of(new Count(), list);
      case "sum" -> sum(list);
      case "avg", "mean" ->
          Arithmetic.DIVIDE.call(DataType.DOUBLE, sum(list), ListAggregate.of(new Count(), list));
      default ->
          throw ErrorCode.UNDEFINED_FUNCTION.error(
              "the aggregate of a list is written out as one of " + String.join(", ", AGGREGATES));
    };
  }

  private static Expr sum(Expr list) {
    DataType element = list.type().element();
    if (!CommonTypes.isNumber(element)) {
      throw ErrorCode.UNDEFINED_FUNCTION.error(
          "a sum or an average needs a list of numbers, not "
              + list.type()
              + (element.kind() == TypeKind.ARRAY ? "; use FLATTEN first" : ""));
    }
    return ListAggregate.of(new Sum(element), list);
  }

  /** Of a value, and for each scalar in its type the microseconds to round to. */
  private static Expr rounded(Arguments call) {
    return rounded(call.get(0), call.all().listIterator(1));
  }

  private static Expr rounded(Expr value, Iterator<Expr> units) {
    if (!value.type().isNested()) {
      long unit = (Long) requireNonNull(Exprs.valueOf(units.next()));
      return unit == 1 ? value : TimeFunction.ROUND_TIME.call(value, Exprs.literal(unit));
    }
    List<Expr> members = new ArrayList<>();
    for (Column member : value.type().members()) {
      members.add(rounded(Exprs.column(members.size(), member.type()), units));
    }
    return Exprs.call(new NestedCast(members), value.type(), value);
  }
}
