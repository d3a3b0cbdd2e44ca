package io.halite.verify;

import static java.util.stream.Collectors.joining;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.PlanRunner;
import io.halite.engine.expr.TextForms;
import io.halite.engine.plan.MemorySource;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.SortKey;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import io.halite.type.Values;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A whole answer, held as columns. */
record Table(List<DataType> types, Batch rows) {
  private static final double DOUBLE_TOLERANCE = 1e-9;
  private static final double FLOAT_TOLERANCE = 1e-6;

  /** A sum that cancels to nearly nothing keeps the rounding errors of its terms. */
  private static final double NEARLY_NOTHING = 1e-9;

  static Table of(Plan plan, Execution execution) {
    List<DataType> types = plan.types();
    List<Batch> batches = PlanRunner.collect(plan, execution);
    int size = Math.toIntExact(batches.stream().mapToLong(Batch::size).sum());
    Vector[] columns = new Vector[types.size()];
    for (int i = 0; i < columns.length; i++) {
      VectorBuilder column = new VectorBuilder(types.get(i), size);
      for (Batch batch : batches) {
        column.addAll(batch.column(i));
      }
      columns[i] = column.build();
    }
    return new Table(types, new Batch(columns, size));
  }

  int size() {
    return rows.size();
  }

  @Nullable Object at(int row, int column) {
    return rows.column(column).get(row);
  }

  /** Whether the row before or after has the same values in some columns. */
  boolean tiesWithNeighbour(int row, List<Integer> columns) {
    return IntStream.of(row - 1, row + 1)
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
    return sorted(columns, execution).differenceInOrder(source.sorted(columns, execution), columns);
  }

  Table sorted(List<Integer> columns, Execution execution) {
    List<SortKey> keys = columns.stream().map(SortKey::ascending).toList();
    Plan scan = new MemorySource(types, List.of(rows)).scan();
    return keys.isEmpty() ? this : of(new Plan.Sort(scan, keys, Long.MAX_VALUE), execution);
  }

  /** The first row at which some of the columns differ. The tables are of one size. */
  Optional<String> differenceInOrder(Table source, List<Integer> columns) {
    for (int row = 0; row < size(); row++) {
      for (int column : columns) {
        Object mine = rows.column(column).get(row);
        if (!agree(mine, source.rows.column(column).get(row), types.get(column))) {
          return Optional.of(
              "indexes give " + print(row) + " where the sources give " + source.print(row));
        }
      }
    }
    return Optional.empty();
  }

  private static boolean agree(@Nullable Object left, @Nullable Object right, DataType type) {
    if (Values.compare(left, right) == 0) {
      return true;
    }
    if (left instanceof Double a && right instanceof Double b && Double.isFinite(a - b)) {
      double tolerance = type.kind() == TypeKind.FLOAT ? FLOAT_TOLERANCE : DOUBLE_TOLERANCE;
      return Math.abs(a - b) <= Math.max(NEARLY_NOTHING, tolerance * Math.abs(b));
    }
    return false;
  }

  String print(int row) {
    return IntStream.range(0, types.size())
        .mapToObj(
            column -> {
              Object value = rows.column(column).get(row);
              return value == null
                  ? "NULL"
                  : TextForms.format(value, types.get(column), ZoneOffset.UTC);
            })
        .collect(joining(", ", "(", ")"));
  }
}
