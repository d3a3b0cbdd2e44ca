package io.halite.session.result;

import io.halite.engine.plan.MemorySource;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.Vector;
import io.halite.type.Column;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a statement gives: a stream of batches, or no columns at all. Closing twice is harmless.
 *
 * @param partial null unless tablets were left out, which whoever passes the rows on must say
 */
public record Result(List<Column> columns, Cursor<Batch> batches, @Nullable Partial partial)
    implements AutoCloseable {
  public static final Result NONE = new Result(List.of(), () -> null);

  public Result(List<Column> columns, Cursor<Batch> batches) {
    this(columns, batches, null);
  }

  /** The same result, read through another cursor. */
  public Result through(Cursor<Batch> cursor) {
    return new Result(columns, cursor, partial);
  }

  /** Rows of values in the form that {@link TypeKind} gives. */
  public static Result of(List<Column> columns, List<? extends List<?>> rows) {
    Iterator<Batch> batches = source(columns, rows).batches().iterator();
    return new Result(columns, () -> batches.hasNext() ? batches.next() : null);
  }

  public static MemorySource source(List<Column> columns, List<? extends List<?>> rows) {
    return MemorySource.ofRows(columns.stream().map(Column::type).toList(), rows);
  }

  /** A row of text, booleans, whole numbers and doubles. */
  public static List<@Nullable Object> row(@Nullable Object... values) {
    @Nullable Object[] boxed = values.clone();
    for (int i = 0; i < boxed.length; i++) {
      if (boxed[i] instanceof Boolean truth) {
        boxed[i] = truth ? 1L : 0L;
      } else if (boxed[i] instanceof Number number && !(number instanceof Double)) {
        boxed[i] = number.longValue();
      }
    }
    return Arrays.asList(boxed);
  }

  /** The same rows, with NULL in the columns whose names fail a test. It reads them all. */
  public Result keeping(Predicate<String> shown) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    try (batches) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        for (int row = 0; row < batch.size(); row++) {
          List<@Nullable Object> values = new ArrayList<>();
          for (Vector column : batch.columns()) {
            values.add(column.get(row));
          }
          rows.add(keeping(columns, values, shown));
        }
      }
    }
    return hasRows() ? of(columns, rows) : this;
  }

  public static List<@Nullable Object> keeping(
      List<Column> columns, List<@Nullable Object> row, Predicate<String> shown) {
    List<@Nullable Object> kept = new ArrayList<>(row);
    for (int i = 0; i < kept.size(); i++) {
      if (!shown.test(columns.get(i).name())) {
        kept.set(i, null);
      }
    }
    return kept;
  }

  public boolean hasRows() {
    return !columns.isEmpty();
  }

  @Override
  public void close() {
    batches.close();
  }
}
