package io.halite.build;

import io.halite.model.ModelDefinition;
import io.halite.model.Policies;
import io.halite.model.Span;
import io.halite.segment.SegmentRange;
import java.io.Serializable;
import java.time.Clock;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What a statement and the model's policies ask of each range, at one moment. */
final class Scope implements Serializable {
  private static final long serialVersionUID = 1;

  /** Each brings its range up to date first. */
  enum Action {
    BUILD,
    MERGE,
    FREEZE
  }

  final Action action;
  final BuildRequest request;
  final SegmentRange range;
  final Policies policies;
  private final Chosen chosen;
  private final ModelDefinition model;
  private final LocalDateTime now;

  Scope(Action action, BuildRequest request, Chosen chosen, ModelDefinition model, Clock clock) {
    this.chosen = chosen;
    this.model = model;
    this.action = action;
    this.request = request;
    range = request.range();
    policies = model.policies();
    now = LocalDateTime.ofInstant(clock.instant(), model.timeZone());
  }

  boolean isForced() {
    return request.force() && action == Action.BUILD;
  }

  boolean builds(SegmentRange segment) {
    return action == Action.BUILD ? chosen.overlaps(segment) : chosen.encloses(segment);
  }

  boolean expires(SegmentRange segment) {
    return isOlder(segment, policies.retention());
  }

  boolean freezes(SegmentRange segment) {
    return builds(segment) && (action == Action.FREEZE || isOlder(segment, policies.freezeAfter()));
  }

  /** The periods that are frozen even if they have no rows: those that FREEZE names, if over. */
  List<SegmentRange> periodsToFreeze() {
    ModelDefinition.Partition partition = model.partition();
    if (action != Action.FREEZE || partition == null) {
      return List.of();
    }
    long present = partition.segment().rangeOf(micros(now)).start();
    return chosen.wholePeriods(model).stream()
        .flatMap(named -> named.minus(List.of(SegmentRange.of(present, Long.MAX_VALUE))).stream())
        .toList();
  }

  /** Whether a period is past, and past the range in which late rows are still expected. */
  boolean hasSettled(SegmentRange period) {
    Span recent = policies.volatileRange();
    return period.end() <= micros(recent == null ? now : recent.before(now));
  }

  private boolean isOlder(SegmentRange segment, @Nullable Span age) {
    return age != null
        && segment.kind() == SegmentRange.Kind.TIME
        && segment.end() <= micros(age.before(now));
  }

  private static long micros(LocalDateTime time) {
    return TimeUnit.SECONDS.toMicros(time.toEpochSecond(ZoneOffset.UTC));
  }
}
