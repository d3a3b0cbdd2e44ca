package io.halite.verify;

import static java.util.stream.Collectors.joining;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.TextForms;
import io.halite.engine.pipeline.PlanRunner;
import io.halite.engine.plan.Plan;
import io.halite.engine.sort.SortKey;
import io.halite.engine.sort.SpillingSort;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import io.halite.type.Values;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A whole answer, in memory or on disk until the execution's scope ends. It is read in order. */
final class Table {
  private static final double DOUBLE_TOLERANCE = 1e-9;
  private static final double FLOAT_TOLERANCE = 1e-6;

  /** A sum that cancels to nearly nothing keeps the rounding errors of its terms. */
  private static final double NEARLY_NOTHING = 1e-9;

  /** Beside values below this, that much is more than last digits. */
  private static final double TINY = 1e-3;

  private final List<DataType> types;
  private final Rows rows;
  private final long size;
  private final double noise;

  /** The batch that was read last, with its number and that of its first row. */
  private Batch batch = Batch.EMPTY;

  private int number = -1;
  private long start;

  private Table(List<DataType> types, Rows rows, double noise) {
    this.noise = noise;
    this.types = types;
    this.rows = rows;
    size = rows.rowCount();
  }

  static Table of(Plan plan, Execution execution) {
    Rows rows = new Rows(execution);
    PlanRunner.forEach(plan, execution, rows::add);
    return new Table(plan.types(), rows, NEARLY_NOTHING);
  }

  List<DataType> types() {
    return types;
  }

  long size() {
    return size;
  }

  @Nullable Object at(long row, int column) {
    while (row >= start + batch.size()) {
      start += batch.size();
      batch = rows.batch(++number);
    }
    while (row < start) {
      batch = rows.batch(--number);
      start -= batch.size();
    }
    return batch.column(column).get((int) (row - start));
  }

  /** Whether the row before or after has the same values in some columns. */
  boolean tiesWithNeighbour(long row, List<Integer> columns) {
    return LongStream.of(row - 1, row + 1)
        .filter(other -> other >= 0 && other < size())
        .anyMatch(
            other -> columns.stream().allMatch(i -> Values.compare(at(row, i), at(other, i)) == 0));
  }

  Optional<String> differenceInAnyOrder(Table source, Execution execution) {
    return differenceInAnyOrder(
        source, IntStream.range(0, types.size()).boxed().toList(), execution);
  }

  Optional<String> differenceInAnyOrder(Table source, List<Integer> compared, Execution execution) {
    if (size() != source.size()) {
      return Optional.of("indexes give " + size() + " rows; the sources give " + source.size());
    }
    // Floating columns go last, so that their last digits disturb the order least.
    List<Integer> columns =
        compared.stream()
            .sorted(Comparator.comparing(column -> types.get(column).isFloating()))
            .toList();
    return execution.scoped(
        scope -> sorted(columns, scope).differenceInOrder(source.sorted(columns, scope), columns));
  }

  /** What the allowance for sums that cancel has hidden, if a column has only tiny numbers. */
  Optional<String> differenceInTinyNumbers(Table source, Execution execution) {
    return IntStream.range(0, types.size()).anyMatch(source::isTiny)
        ? new Table(types, rows, 0).differenceInAnyOrder(source, execution)
        : Optional.empty();
  }

  private boolean isTiny(int column) {
    return types.get(column).isFloating()
        && LongStream.range(0, size)
            .noneMatch(row -> at(row, column) instanceof Double value && Math.abs(value) >= TINY);
  }

  Table sorted(List<Integer> columns, Execution execution) {
    List<SortKey> keys = columns.stream().map(SortKey::ascending).toList();
    return keys.isEmpty()
        ? this
        : new Table(types, SpillingSort.sort(types, rows, keys, Long.MAX_VALUE, execution), noise);
  }

  /** The first row at which some of the columns differ. The tables are of one size. */
  Optional<String> differenceInOrder(Table source, List<Integer> columns) {
    for (long row = 0; row < size && !columns.isEmpty(); row++) {
      for (int column : columns) {
        if (!agree(at(row, column), source.at(row, column), types.get(column))) {
          return Optional.of(
              "indexes give " + print(row) + " where the sources give " + source.print(row));
        }
      }
    }
    return Optional.empty();
  }

  private boolean agree(@Nullable Object left, @Nullable Object right, DataType type) {
    if (Values.compare(left, right) == 0) {
      return true;
    }
    if (left instanceof Double a && right instanceof Double b && Double.isFinite(a - b)) {
      double tolerance = type.kind() == TypeKind.FLOAT ? FLOAT_TOLERANCE : DOUBLE_TOLERANCE;
      return Math.abs(a - b) <= Math.max(noise, tolerance * Math.abs(b));
    }
    return false;
  }

  String print(long row) {
    return IntStream.range(0, types.size())
        .mapToObj(
            column -> {
              Object value = at(row, column);
              return value == null
                  ? "NULL"
                  : TextForms.format(value, types.get(column), ZoneOffset.UTC);
            })
        .collect(joining(", ", "(", ")"));
  }
}
