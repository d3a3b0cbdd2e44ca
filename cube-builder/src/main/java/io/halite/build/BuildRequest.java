package io.halite.build;

import io.halite.error.ErrorCode;
import io.halite.segment.SegmentChoice;
import io.halite.segment.SegmentRange;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Which of a model's segments to work on. A build takes each that has a moment between the limits,
 * and the other operations each that lies wholly between them.
 *
 * @param from microseconds on the model's clock, inclusive; null for no limit
 * @param to exclusive; null for no limit
 * @param force build again even what is current; or drop even what is frozen
 * @param job a name that is the same each time that the work is taken up. With one, finished
 *     segments are committed along the way and not made again; without, there is one commit
 */
public record BuildRequest(
    String model,
    @Nullable Long from,
    @Nullable Long to,
    SegmentChoice only,
    boolean force,
    @Nullable String job)
    implements Serializable {
  public BuildRequest {
    if (from != null && to != null && from >= to) {
      throw ErrorCode.INVALID_ARGUMENT.error("FROM must be before TO, which is exclusive");
    }
  }

  public BuildRequest(String model, @Nullable Long from, @Nullable Long to, boolean force) {
    this(model, from, to, force, null);
  }

  public BuildRequest(
      String model, @Nullable Long from, @Nullable Long to, boolean force, @Nullable String job) {
    this(model, from, to, SegmentChoice.ANY, force, job);
  }

  /** Whatever is missing or stale, in every range. */
  public static BuildRequest of(String model) {
    return new BuildRequest(model, null, null, false);
  }

  /** The limits as a range. With neither, it takes in the rows that have no date too. */
  SegmentRange range() {
    if (only.undated()) {
      return SegmentRange.NULLS;
    }
    return from == null && to == null
        ? SegmentRange.ALL
        : SegmentRange.of(from == null ? Long.MIN_VALUE : from, to == null ? Long.MAX_VALUE : to);
  }
}
