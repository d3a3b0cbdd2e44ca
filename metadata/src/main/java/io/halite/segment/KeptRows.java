package io.halite.segment;

import com.google.common.collect.ImmutableSortedMap;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table that the database itself keeps, and how far they reach in their source. Rows
 * are numbered as they arrive, and no number is used twice.
 *
 * @param id new whenever the numbers start again
 * @param pages the files in order of their rows, grouped so that a commit writes only one group
 * @param position a watermark or offsets, in the words of whatever reads the source
 * @param refreshedAt when rows last arrived or were asked for, in microseconds since 1970
 * @param failure an SQLSTATE, and why ingestion has stopped
 */
public record KeptRows(
    String id,
    long nextRow,
    List<Page> pages,
    Map<String, String> position,
    long refreshedAt,
    @Nullable String failure) {
  /** How a source tells of events that it has lost, rewritten or damaged. */
  public static final ErrorCode LOSS = ErrorCode.WRONG_STATE;

  private static final int PARTS_PER_PAGE = 64;

  /**
   * A Parquet file of consecutive rows.
   *
   * @param arrivedAt when its latest row did, in microseconds since 1970
   */
  public record Part(DataFile file, long firstRow, long arrivedAt) {
    public long endRow() {
      return firstRow + file.rows();
    }
  }

  /** Some consecutive parts, stored as one object. */
  public record Page(List<Part> parts) {
    public Page {
      parts = List.copyOf(parts);
    }
  }

  public KeptRows {
    pages = List.copyOf(pages);
    position = ImmutableSortedMap.copyOf(position);
  }

  public static KeptRows empty() {
    return new KeptRows(UUID.randomUUID().toString(), 0, List.of(), Map.of(), 0, null);
  }

  public List<Part> parts() {
    return pages.stream().flatMap(page -> page.parts.stream()).toList();
  }

  public long rowCount() {
    return parts().stream().mapToLong(part -> part.file.rows()).sum();
  }

  /** With parts whose rows start at {@link #nextRow}. */
  public KeptRows appending(List<Part> added) {
    List<Page> longer = new ArrayList<>(pages);
    long next = nextRow;
    for (Part part : added) {
      if (part.firstRow != next) {
        throw new IllegalArgumentException("Row " + part.firstRow + " cannot follow " + next);
      }
      List<Part> last = new ArrayList<>();
      if (!longer.isEmpty() && longer.get(longer.size() - 1).parts.size() < PARTS_PER_PAGE) {
        last.addAll(longer.remove(longer.size() - 1).parts);
      }
      last.add(part);
      longer.add(new Page(last));
      next = part.endRow();
    }
    return new KeptRows(id, next, longer, position, refreshedAt, failure);
  }

  /** With one part in the place of some that have the same rows. */
  public KeptRows replacing(Collection<Part> old, Part whole) {
    return edited(Set.copyOf(old), whole);
  }

  public KeptRows without(Collection<Part> removed) {
    return edited(Set.copyOf(removed), null);
  }

  /** As of a moment at which the source was read without a failure. */
  public KeptRows reaching(Map<String, String> reached, long now) {
    return new KeptRows(id, nextRow, pages, reached, now, null);
  }

  public KeptRows withFailure(HaliteException stop) {
    String message = stop.code().sqlState() + ": " + stop.getMessage();
    return new KeptRows(id, nextRow, pages, position, refreshedAt, message);
  }

  /** Whether ingestion has stopped at events that are lost, which no waiting puts right. */
  public boolean hasLoss() {
    return failure != null && failure.startsWith(LOSS.sqlState());
  }

  private KeptRows edited(Set<Part> removed, @Nullable Part added) {
    List<Page> left = new ArrayList<>();
    for (Page page : pages) {
      List<Part> parts = new ArrayList<>();
      for (Part part : page.parts) {
        if (!removed.contains(part)) {
          parts.add(part);
        } else if (added != null && added.firstRow == part.firstRow) {
          parts.add(added);
        }
      }
      if (!parts.isEmpty()) {
        left.add(parts.equals(page.parts) ? page : new Page(parts));
      }
    }
    return new KeptRows(id, nextRow, left, position, refreshedAt, failure);
  }
}
