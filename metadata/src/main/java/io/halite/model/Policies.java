package io.halite.model;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What builds do to a model's segments as they age. A segment's age counts from its end to now, on
 * the model's clock.
 *
 * @param autoMerge the periods whose segments become one, shortest first
 * @param volatileRange a period is not merged until it is this old
 * @param retention segments this old are dropped, and not built
 * @param retentionDropsFrozen otherwise a frozen segment that is too old fails the build
 * @param freezeAfter segments this old are frozen
 * @param refreshEvery how often the model is built without being asked
 */
public record Policies(
    List<Period> autoMerge,
    @Nullable Span volatileRange,
    @Nullable Span retention,
    boolean retentionDropsFrozen,
    @Nullable Span freezeAfter,
    @Nullable Span refreshEvery)
    implements Serializable {

  public static final Policies NONE = new Policies(List.of(), null, null, false, null, null);

  /** A stretch of the calendar. Weeks start on Monday. */
  public enum Period {
    DAY,
    WEEK,
    MONTH,
    YEAR
  }

  public Policies {
    autoMerge = autoMerge.stream().distinct().sorted().toList();
  }

  /** The time between automatic builds; null if there are none. */
  public @Nullable Duration refreshInterval() {
    return refreshEvery == null ? null : refreshEvery.length();
  }
}
