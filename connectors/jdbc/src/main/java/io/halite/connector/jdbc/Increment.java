package io.halite.connector.jdbc;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.halite.engine.expr.Constraints;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.memory.Reservation;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Footprint;
import io.halite.segment.KeptRows;
import io.halite.segment.KeptRows.Part;
import io.halite.storage.ingest.Compactor;
import io.halite.storage.ingest.KeptStore;
import io.halite.storage.ingest.KeptWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the rows from a watermark on, and changes as few files as it can: rows that are held
 * already stay where they are, so that a table which only grows leaves every cube fresh.
 */
final class Increment {
  private static final long BYTES_PER_ENTRY = 64;

  /** Removing rows leaves gaps that compaction cannot cross, so past this many it takes them in. */
  private static final int MOST_SMALL_FILES = 32;

  /** Fetching everything needs no memory. */
  private static final class TooLarge extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final KeptStore store;
  private final KeptRows held;
  private final Watermark watermark;
  private final ValueSet fetched;
  private final List<Integer> columns;
  private final Reservation memory;

  /** The held rows that are fetched again, less those that have come back unchanged. */
  private final Multiset<List<@Nullable Object>> missing = HashMultiset.create();

  private final Set<List<@Nullable Object>> changedKeys = new HashSet<>();
  private long bytes;

  private Increment(
      KeptStore store, KeptRows held, Watermark watermark, Object start, Reservation memory) {
    this.store = store;
    this.held = held;
    this.watermark = watermark;
    this.memory = memory;
    fetched = ValueSet.range(start, true, null, false).withNull(true);
    columns = IntStream.range(0, store.table().columns().size()).boxed().toList();
  }

  /** Null if everything has to be fetched. */
  static @Nullable KeptRows apply(
      RemoteTable source, KeptStore store, KeptRows held, Watermark watermark) {
    Object start = watermark.start(held);
    if (start == null) {
      return null;
    }
    try (Reservation memory = store.execution().newReservation();
        KeptWriter writer = store.newWriter(held)) {
      Increment increment = new Increment(store, held, watermark, start, memory);
      increment.loadOverlap();
      source.read(
          store.table().columns(),
          watermark.condition(start, source),
          batch -> writer.write(keeping(batch, row -> increment.isNew(batch, row))));
      List<Part> rewritten = increment.rewrite(writer);
      return held.without(rewritten).appending(writer.finish());
    } catch (TooLarge e) {
      return null;
    }
  }

  private void loadOverlap() {
    for (Part part : held.parts()) {
      store.read(
          held,
          part,
          columns,
          overlap(),
          batch -> {
            for (int row = 0; row < batch.size(); row++) {
              missing.add(counted(values(batch, row, columns)));
            }
          });
    }
  }

  private List<Expr> overlap() {
    return List.of(
        Constraints.toExpr(Exprs.column(watermark.index(), watermark.column().type()), fetched));
  }

  private boolean isNew(Batch batch, int row) {
    if (missing.remove(values(batch, row, columns))) {
      return false;
    }
    if (!watermark.key().isEmpty()) {
      changedKeys.add(counted(values(batch, row, watermark.key())));
    }
    return true;
  }

  /** Writes what is left of each file that has a row which was changed or deleted. */
  private List<Part> rewrite(KeptWriter writer) {
    Set<Part> affected = new HashSet<>();
    held.parts().forEach(part -> findOutdated(part, affected));
    List<Part> small = held.parts().stream().filter(Compactor::isSmall).toList();
    if (!affected.isEmpty() && small.size() > MOST_SMALL_FILES) {
      affected.addAll(small);
    }
    List<Part> parts = held.parts().stream().filter(affected::contains).toList();
    for (Part part : parts) {
      store.read(
          held,
          part,
          columns,
          List.of(),
          batch -> writer.write(keeping(batch, row -> !takeIfOutdated(batch, row))));
    }
    return parts;
  }

  private void findOutdated(Part part, Set<Part> affected) {
    if (!missing.isEmpty()) {
      findRows(part, columns, overlap(), missing.elementSet(), affected);
    }
    if (!changedKeys.isEmpty() && !affected.contains(part)) {
      findRows(part, watermark.key(), List.of(), changedKeys, affected);
    }
  }

  private void findRows(
      Part part,
      List<Integer> read,
      List<Expr> conjuncts,
      Set<List<@Nullable Object>> wanted,
      Set<Part> affected) {
    List<Integer> positions = columns.subList(0, read.size());
    store.read(
        held,
        part,
        read,
        conjuncts,
        batch -> {
          if (IntStream.range(0, batch.size())
              .anyMatch(row -> wanted.contains(values(batch, row, positions)))) {
            affected.add(part);
          }
        });
  }

  private boolean takeIfOutdated(Batch batch, int row) {
    return fetched.contains(batch.column(watermark.index()).get(row))
        ? missing.remove(values(batch, row, columns))
        : changedKeys.contains(values(batch, row, watermark.key()));
  }

  private List<@Nullable Object> counted(List<@Nullable Object> values) {
    bytes += BYTES_PER_ENTRY + Footprint.ofValue(values);
    if (!memory.tryKeep(bytes)) {
      throw new TooLarge();
    }
    return values;
  }

  private static List<@Nullable Object> values(Batch batch, int row, List<Integer> columns) {
    List<@Nullable Object> values = new ArrayList<>(columns.size());
    for (int column : columns) {
      values.add(batch.column(column).get(row));
    }
    return values;
  }

  private static Batch keeping(Batch batch, IntPredicate wanted) {
    int[] rows = IntStream.range(0, batch.size()).filter(wanted).toArray();
    return batch.gather(rows, rows.length);
  }
}
