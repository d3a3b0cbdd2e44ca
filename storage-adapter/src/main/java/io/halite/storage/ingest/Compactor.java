package io.halite.storage.ingest;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import com.google.common.collect.Iterables;
import io.halite.catalog.Catalog;
import io.halite.catalog.Lease;
import io.halite.catalog.Workspace;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.value.Times;
import io.halite.model.Span;
import io.halite.segment.KeptRows;
import io.halite.segment.KeptRows.Part;
import io.halite.storage.Storage;
import io.halite.table.ExternalTable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Joins a kept table's small files, and drops those past its retention. It cleans nothing up. */
public final class Compactor {
  private static final int FEWEST_FILES = 8;
  private static final long MOST_BYTES = 128L << 20;

  /** A file goes when its latest row is old enough, so it spans only this part of the retention. */
  private static final int FILES_PER_RETENTION = 10;

  private final Catalog catalog;
  private final Storage storage;
  private final ExternalTable table;
  private final @Nullable Span retention;

  /** These stay as they are, since a backup may bring them back. */
  private final Set<Part> damaged = new HashSet<>();

  public Compactor(
      Catalog catalog, Storage storage, ExternalTable table, @Nullable Span retention) {
    this.catalog = catalog;
    this.storage = storage;
    this.table = table;
    this.retention = retention;
  }

  /** Whether compaction would take the part in, had it neighbours. */
  public static boolean isSmall(Part part) {
    return part.file().rows() < KeptWriter.MOST_ROWS / 2 && part.file().bytes() < MOST_BYTES / 2;
  }

  /** Does what is due at this time, in microseconds, unless the table has been replaced. */
  public void run(long now, Execution execution) {
    try (Lease lease = catalog.lease()) {
      if (!lease.version().has(table)) {
        return;
      }
      KeptRows rows = lease.version().requireKept(table.name());
      long oldest =
          retention == null
              ? Long.MIN_VALUE
              : Times.micros(retention.before(Times.toDateTime(now)));
      List<Part> parts = rows.parts();
      List<Part> expired = parts.stream().takeWhile(part -> part.arrivedAt() < oldest).toList();
      if (!expired.isEmpty()) {
        commit(expired, latest -> latest.without(expired));
      }
      for (List<Part> group : groups(parts.subList(expired.size(), parts.size()), now)) {
        join(rows, group, execution);
      }
    }
  }

  private void join(KeptRows rows, List<Part> group, Execution execution) {
    // A copy would give altered bytes a valid checksum.
    if (damaged.addAll(
        group.stream().filter(part -> !storage.writtenFiles().isIntact(part.file())).toList())) {
      return;
    }
    Workspace workspace = catalog.newWorkspace(table.name().name());
    try {
      Part whole =
          execution.scoped(
              scope -> new KeptStore(table, storage, workspace, scope).join(rows, group));
      commit(group, latest -> latest.replacing(group, whole));
    } finally {
      workspace.release();
    }
  }

  private void commit(List<Part> needed, UnaryOperator<KeptRows> edit) {
    catalog.commitWithoutCleanUp(
        version -> {
          KeptRows latest = version.kept().get(table.name());
          return latest != null
                  && version.has(table)
                  && Set.copyOf(latest.parts()).containsAll(needed)
              ? version.withKept(table.name(), edit.apply(latest))
              : version;
        });
  }

  /** Each stretch that can grow no more becomes one file. The last is joined by tiers. */
  private List<List<Part>> groups(List<Part> parts, long now) {
    List<List<Part>> groups = new ArrayList<>();
    List<Part> open = new ArrayList<>();
    long rows = 0;
    long bytes = 0;
    for (Part part : parts) {
      boolean joinable = isSmall(part) && !damaged.contains(part);
      rows += part.file().rows();
      bytes += part.file().bytes();
      if (!joinable || !follows(part, open) || rows > KeptWriter.MOST_ROWS || bytes > MOST_BYTES) {
        groups.add(open);
        open = new ArrayList<>();
        rows = part.file().rows();
        bytes = part.file().bytes();
      }
      if (joinable) {
        open.add(part);
      }
    }
    boolean over = !open.isEmpty() && period(open.get(0).arrivedAt()) < period(now);
    groups.add(over ? open : SizeTiers.tail(open, part -> part.file().rows(), FEWEST_FILES));
    groups.removeIf(group -> group.size() < 2);
    return groups;
  }

  /** Across a gap, a file would seem to have the rows that were removed from it. */
  private boolean follows(Part part, List<Part> earlier) {
    Part last = Iterables.getLast(earlier, null);
    return last != null
        && last.endRow() == part.firstRow()
        && period(last.arrivedAt()) == period(part.arrivedAt());
  }

  private long period(long time) {
    long length =
        retention == null
            ? Times.DAY
            : Math.min(Times.DAY, MICROSECONDS.convert(retention.length()) / FILES_PER_RETENTION);
    return Math.floorDiv(time, Math.max(1, length));
  }
}
