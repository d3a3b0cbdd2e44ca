package io.halite.engine.expr;

import static io.halite.engine.expr.Argument.ANY;
import static io.halite.engine.expr.Argument.ARRAY;
import static io.halite.engine.expr.Argument.MAP;
import static io.halite.engine.expr.Argument.TEXT;
import static io.halite.engine.expr.Definition.define;
import static java.util.Objects.requireNonNull;

import io.halite.engine.expr.kernel.NestedKernel;
import io.halite.engine.expr.kernel.NestedKernels;
import io.halite.engine.vector.ListVector;
import io.halite.engine.vector.StructVector;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import io.halite.type.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Functions of structs and maps, and those that change how values are nested. */
public enum NestedFunction implements LibraryFunction {
  /** Of a struct, or of lists of structs, and the literal name of a field as the type spells it. */
  FIELD(
      define("", arguments -> fieldType(arguments.get(0).type(), fieldName(arguments)), ANY, TEXT)
          .kernel(call -> field(call.argument(0).type(), fieldName(call.arguments())))),
  /** Of a map and a value of its keys' type. */
  MAP_VALUE(
      define("", arguments -> arguments.get(0).type().value(), MAP, ANY)
          .kernel(call -> NestedKernels.lookup(call.argument(0).type()))),
  MAP_ENTRIES(
      define("map_entries", arguments -> DataType.array(arguments.get(0).type().element()), MAP)
          .kernel(call -> NestedKernels.unchanged())),
  MAP_FROM_ENTRIES(
      define("map_from_entries", NestedFunction::typeOfEntries, ARRAY)
          .rows(row -> checked((List<?>) row[0]))
          .failing()),
  MAP_FROM_ARRAYS(
      define(
              "map map_from_arrays",
              arguments ->
                  DataType.map(
                      arguments.get(0).type().element(), arguments.get(1).type().element()),
              ARRAY,
              ARRAY)
          .rows(NestedFunction::pair)
          .failing()),
  /** Tuples of the lists' elements, as many as the longest has. */
  ARRAY_ZIP(
      define("list_zip array_zip arrays_zip", NestedFunction::zipType, ARRAY)
          .repeating()
          .rowsWithNulls(NestedFunction::zip)),
  FLATTEN(
      define("flatten", NestedFunction::innerListType, ARRAY)
          .rows(row -> ArrayFunction.concat(((List<?>) row[0]).toArray())));

  @SuppressWarnings("ImmutableEnumChecker") // A definition holds only pure functions.
  private final Definition definition;

  NestedFunction(Definition definition) {
    this.definition = definition;
  }

  @Override
  public Definition definition() {
    return definition;
  }

  /** A field that the value's type has. That of a struct which is written out is its argument. */
  public static Expr field(Expr value, String name) {
    return value instanceof Expr.Call call && call.function() == ArrayFunction.MAKE_ROW
        ? call.argument(NestedTypes.indexOf(value.type(), name))
        : FIELD.call(value, Exprs.literal(name));
  }

  /** The field that the arguments of {@link #FIELD} name. */
  public static String fieldName(List<Expr> arguments) {
    return (String) requireNonNull(Exprs.valueOf(arguments.get(1)));
  }

  /** A list as it is, and a map as the list of its entries. */
  public static Expr asList(Expr value) {
    return value.type().kind() == TypeKind.MAP ? MAP_ENTRIES.call(value) : value;
  }

  private static DataType fieldType(DataType type, String name) {
    return type.isRepeated()
        ? DataType.array(fieldType(type.element(), name))
        : type.members().get(NestedTypes.indexOf(type, name)).type();
  }

  private static DataType typeOfEntries(List<Expr> arguments) {
    DataType entry = arguments.get(0).type().element();
    if (arguments.get(0).equals(Exprs.nullOf(ARRAY.usualType()))
        || entry.equals(NestedTypes.UNTYPED)) {
      return MAP.usualType();
    }
    if (entry.kind() != TypeKind.STRUCT || entry.members().size() != 2) {
      throw ErrorCode.TYPE_MISMATCH.error("a map's entry is a key and a value, not " + entry);
    }
    return DataType.map(entry.members().get(0).type(), entry.members().get(1).type());
  }

  private static DataType zipType(List<Expr> lists) {
    return DataType.array(
        NestedTypes.tuple(lists.stream().map(list -> list.type().element()).toList()));
  }

  private static DataType innerListType(List<Expr> arguments) {
    DataType type = arguments.get(0).type();
    if (arguments.get(0).equals(Exprs.nullOf(ARRAY.usualType()))
        || type.element().equals(NestedTypes.UNTYPED)) {
      return type;
    }
    if (type.element().kind() != TypeKind.ARRAY) {
      throw ErrorCode.TYPE_MISMATCH.error("FLATTEN takes a list of lists, not " + type);
    }
    return type.element();
  }

  private static List<?> zip(@Nullable Object[] lists) {
    int longest = 0;
    for (Object list : lists) {
      longest = Math.max(longest, list == null ? 0 : ((List<?>) list).size());
    }
    List<List<?>> tuples = new ArrayList<>(longest);
    for (int i = 0; i < longest; i++) {
      @Nullable Object[] tuple = new Object[lists.length];
      for (int field = 0; field < tuple.length; field++) {
        tuple[field] = lists[field] instanceof List<?> list && i < list.size() ? list.get(i) : null;
      }
      tuples.add(Arrays.asList(tuple));
    }
    return tuples;
  }

  private static List<?> pair(Object[] lists) {
    int keys = ((List<?>) lists[0]).size();
    int values = ((List<?>) lists[1]).size();
    if (keys != values) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "a map needs a value for each key, but has " + keys + " keys and " + values + " values");
    }
    return checked(zip(lists));
  }

  private static List<?> checked(List<?> entries) {
    Set<Object> keys = new TreeSet<>(Values::compareByLength);
    for (Object entry : entries) {
      Object key = entry == null ? null : ((List<?>) entry).get(0);
      if (key == null || !keys.add(key)) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            key == null ? "a map's key cannot be NULL" : "a map cannot have the same key twice");
      }
    }
    return entries;
  }

  /** A field of a struct, or of each struct in a list of any depth. */
  private static NestedKernel field(DataType type, String name) {
    if (type.isRepeated()) {
      NestedKernel inner = field(type.element(), name);
      return (arguments, size) -> {
        ListVector lists = ListVector.of(type, arguments[0]);
        return lists.withElements(
            inner.apply(new Vector[] {lists.elements()}, lists.offsets()[size]));
      };
    }
    int index = NestedTypes.indexOf(type, name);
    return (arguments, size) -> StructVector.of(type, arguments[0]).field(index);
  }
}
