package io.halite.engine.expr;

import static io.halite.engine.expr.Argument.ANY;
import static io.halite.engine.expr.Argument.ARRAY;
import static io.halite.engine.expr.Argument.BOOLEAN;
import static io.halite.engine.expr.Argument.INTEGER;
import static io.halite.engine.expr.Argument.TEXT;
import static io.halite.engine.expr.Definition.define;
import static io.halite.engine.expr.TextFunction.flag;

import io.halite.engine.expr.kernel.ExtremeKernel;
import io.halite.engine.expr.kernel.Kernel;
import io.halite.engine.expr.kernel.Kernels;
import io.halite.engine.expr.kernel.NestedKernels;
import io.halite.engine.expr.value.ListSearch;
import io.halite.engine.expr.value.Progression;
import io.halite.engine.expr.value.Times;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions of arrays, rows and lists of values. Positions count from 1, or back from -1. */
public enum ArrayFunction implements LibraryFunction {
  /** Of elements of one type. */
  MAKE_ARRAY(
      define("", arguments -> DataType.array(Definition.ofFirst(arguments)), ANY)
          .repeating()
          .rowsWithNulls(row -> Arrays.asList(row.clone()))),
  MAKE_ROW(
      define("", ArrayFunction::rowType, ANY)
          .repeating()
          .kernel(call -> NestedKernels.struct())
          .withNulls()),

  ELEMENT(
      define(
              "element_at list_extract list_element array_extract",
              ArrayFunction::elementType,
              ARRAY,
              INTEGER)
          .kernel(call -> NestedKernels.element(call.argument(0).type()))),
  /** Of one of a subquery's values, and the count of its rows. */
  ONLY_ROW(
      define("", Definition::ofFirst, ANY, INTEGER)
          .rowsWithNulls(ArrayFunction::onlyRow)
          .failing()),
  CARDINALITY(
      define("cardinality array_length size array_size len length", DataType.BIGINT, ARRAY)
          .kernel(call -> NestedKernels.cardinality())),
  /** Of an array and a value of its elements' type. */
  ARRAY_CONTAINS(define("", DataType.BOOLEAN, ARRAY, ANY).kernel(call -> NestedKernels.contains())),
  ARRAY_POSITION(define("", DataType.INTEGER, ARRAY, ANY).kernel(call -> position()).withNulls()),
  /** Of arrays of one type, skipping any that is NULL. */
  ARRAY_CONCAT(
      define("", Definition::ofFirst, ARRAY).repeating().rowsWithNulls(ArrayFunction::concat)),
  ARRAY_SLICE(
      define("array_slice list_slice", Definition::ofFirst, ARRAY, INTEGER, INTEGER)
          .rows(row -> slice(list(row), (Long) row[1], (Long) row[2]))),
  ARRAY_SORT(
      define("array_sort list_sort", Definition::ofFirst, ARRAY)
          .rows(row -> list(row).stream().sorted(Values::compare).toList())),
  ARRAY_REVERSE(
      define("array_reverse list_reverse reverse", Definition::ofFirst, ARRAY)
          .rows(row -> reversed(list(row)))),
  ARRAY_DISTINCT(
      define("array_distinct list_distinct", Definition::ofFirst, ARRAY)
          .rows(row -> distinct(list(row)))),
  /** Of two arrays of one type. Neither counts a NULL element. */
  ARRAY_HAS_ANY(define("", DataType.BOOLEAN, ARRAY, ARRAY).kernel(call -> overlap())),
  ARRAY_HAS_ALL(define("", DataType.BOOLEAN, ARRAY, ARRAY).kernel(call -> inclusion())),
  ARRAY_TO_STRING(
      define("", DataType.VARCHAR, ARRAY, TEXT)
          .kernel(
              call ->
                  Kernels.rows(
                      call.type(),
                      row -> join(list(row), elementType(call.arguments()), (String) row[1])))),
  /** The integers from a start to a stop, in steps. */
  SERIES(
      define("", DataType.array(DataType.BIGINT), INTEGER, INTEGER, INTEGER)
          .rows(row -> series(DataType.BIGINT, row, true, ZoneOffset.UTC))
          .failing()),
  /** The same of integers or timestamps, then whether the stop counts, and a zone. */
  STEPS(
      define(
              "",
              arguments -> DataType.array(Definition.ofFirst(arguments)),
              ANY,
              ANY,
              ANY,
              BOOLEAN,
              TEXT)
          .prepared(3, 5, ArrayFunction::steps)
          .failing()),
  /** Of values of one type, skipping NULL. */
  GREATEST(extremeArgument(1)),
  LEAST(extremeArgument(-1));

  private static final int LONGEST_SERIES = 1_000_000;

  @SuppressWarnings("ImmutableEnumChecker") // A definition holds only pure functions.
  private final Definition definition;

  ArrayFunction(Definition definition) {
    this.definition = definition;
  }

  @Override
  public Definition definition() {
    return definition;
  }

  /** The error of {@link #ONLY_ROW}, and of the aggregate that does its job over a join. */
  public static HaliteException tooManyRows() {
    return ErrorCode.TOO_MANY_ROWS.error(
        "A subquery used as a value returned more than one row; aggregate it or add LIMIT 1");
  }

  private static @Nullable Object onlyRow(@Nullable Object[] row) {
    if (row[1] instanceof Long count && count > 1) {
      throw tooManyRows();
    }
    return row[0];
  }

  private static DataType elementType(List<Expr> arguments) {
    return arguments.get(0).type().members().get(0).type();
  }

  private static DataType rowType(List<Expr> arguments) {
    return NestedTypes.tuple(arguments.stream().map(Expr::type).toList());
  }

  private static List<?> list(Object[] row) {
    return (List<?>) row[0];
  }

  private static long index(List<?> list, long position) {
    return position < 0 ? list.size() + position : position - 1;
  }

  private static Kernel overlap() {
    ListSearch search = ListSearch.ofElements();
    return Kernels.rows(
        DataType.BOOLEAN,
        row -> {
          int longer = list(row).size() < ((List<?>) row[1]).size() ? 1 : 0;
          return flag(
              present(row[1 - longer])
                  .anyMatch(value -> search.find((List<?>) row[longer], value) >= 0));
        });
  }

  private static Kernel inclusion() {
    ListSearch search = ListSearch.ofElements();
    return Kernels.rows(
        DataType.BOOLEAN,
        row -> flag(present(row[1]).allMatch(value -> search.find(list(row), value) >= 0)));
  }

  private static Stream<?> present(Object list) {
    return ((List<?>) list).stream().filter(Objects::nonNull);
  }

  private static Kernel position() {
    ListSearch search = ListSearch.ofElements();
    return Kernels.rowsWithNulls(
        DataType.INTEGER,
        row -> {
          int index = row[0] == null ? -1 : search.find(list(row), row[1]);
          return index < 0 ? null : (Long) (index + 1L);
        });
  }

  private static List<?> slice(List<?> list, long first, long last) {
    long from = Math.max(0, index(list, first));
    long to = Math.min(list.size(), index(list, last) + 1);
    return from < to ? new ArrayList<>(list.subList((int) from, (int) to)) : List.of();
  }

  static List<?> concat(Object[] arrays) {
    List<@Nullable Object> all = new ArrayList<>();
    for (Object array : arrays) {
      all.addAll(array == null ? List.of() : (List<?>) array);
    }
    return all;
  }

  private static List<Long> series(DataType type, Object[] row, boolean withStop, ZoneId zone) {
    List<Long> values =
        new Progression(type, (Long) row[0], (Long) row[1], withStop, row[2], zone)
            .first(LONGEST_SERIES + 1);
    if (values.size() > LONGEST_SERIES) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "a series whose arguments use a column has at most " + LONGEST_SERIES + " values");
    }
    return values;
  }

  private static Kernel steps(Expr.Call call, List<Object> settings) {
    boolean withStop = (Long) settings.get(0) != 0;
    ZoneId zone = Times.zone((String) settings.get(1));
    return Kernels.rows(call.type(), row -> series(call.type().element(), row, withStop, zone));
  }

  private static List<?> reversed(List<?> list) {
    List<?> reversed = new ArrayList<>(list);
    Collections.reverse(reversed);
    return reversed;
  }

  private static List<?> distinct(List<?> list) {
    Set<Object> seen = new TreeSet<>(Values::compareByLength);
    return list.stream().filter(Objects::nonNull).filter(seen::add).toList();
  }

  private static Definition extremeArgument(int direction) {
    return define("", Definition::ofFirst, ANY)
        .repeating()
        .kernel(
            call ->
                new ExtremeKernel(
                    direction,
                    Kernels.rowsWithNulls(
                        call.type(), row -> extreme(Arrays.asList(row), direction))))
        .withNulls();
  }

  private static @Nullable Object extreme(List<?> values, int direction) {
    Object best = null;
    for (Object value : values) {
      if (value != null
          && (best == null || Integer.signum(Values.compare(value, best)) == direction)) {
        best = value;
      }
    }
    return best;
  }

  private static @Nullable String join(List<?> list, DataType type, String separator) {
    if (!list.isEmpty() && list.stream().allMatch(Objects::isNull)) {
      return null;
    }
    StringJoiner joined = new StringJoiner(separator);
    for (Object element : list) {
      if (element != null) {
        joined.add(TextForms.format(element, type));
      }
    }
    return joined.toString();
  }
}
