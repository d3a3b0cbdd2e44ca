package io.halite.planner.match;

import com.google.common.collect.Comparators;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.TimeFunction;
import io.halite.engine.expr.value.Times;
import io.halite.type.Bounds;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A dimension that cuts a time into buckets, and the other times that it cuts thereby. Hours of UTC
 * are hours in New York too, and quarters of an hour are quarters in every zone of today.
 *
 * @param zone the clock on which the bucket's start was turned back into an instant, if it was
 */
public record TimeDimension(ColumnRef column, TimeGrain own, @Nullable ZoneId zone) {
  /** Zones repeat one year's rules from long before this on. */
  private static final Instant SETTLED = Instant.parse("2100-01-01T00:00:00Z");

  /** A stored value may be a clock's time, and it is only its bucket's start. */
  private static final Duration MARGIN = Duration.ofDays(2);

  /** Null unless the dimension is such a one. */
  static @Nullable TimeDimension of(Expr dimension, ColumnRef column) {
    ZoneId zone = zoneOf(dimension, TimeFunction.FROM_LOCAL);
    TimeGrain grain =
        zone == null
            ? grain(dimension, column)
            : grain(((Call) dimension).argument(0), TimeFunction.toLocal(column, zone));
    return grain == null ? null : new TimeDimension(column, grain, zone);
  }

  private static @Nullable TimeGrain grain(Expr expression, Expr stored) {
    if (!(expression instanceof Call call) || call.arguments().isEmpty()) {
      return null;
    }
    Buckets buckets = Buckets.cutBy(call);
    if (buckets == null) {
      return null;
    }
    Expr time = call.argument(call.arguments().size() - 1);
    Expr start = Exprs.cast(stored, DataType.TIMESTAMP);
    // The date of a month's start still cuts months.
    TimeGrain inner = call.type().kind() == TypeKind.DATE ? grain(time, start) : null;
    return inner != null && inner.buckets().areWholeDays()
        ? inner
        : new TimeGrain(buckets, time, start);
  }

  private static @Nullable ZoneId zoneOf(Expr expression, TimeFunction conversion) {
    return Exprs.isCall(expression, conversion)
            && Exprs.valueOf(((Call) expression).argument(1)) instanceof String name
        ? Times.zone(name)
        : null;
  }

  /**
   * How this dimension cuts a time of the query's, if it does. {@code stored} bounds its values.
   */
  public @Nullable TimeGrain grainOf(Expr time, Supplier<Bounds> stored) {
    Buckets buckets = own.buckets();
    if (time.equals(own.time())) {
      if (zone == null || zone.getRules().isFixedOffset()) {
        return own;
      }
      if (buckets.areWholeDays()) {
        // A bucket may start at a midnight that clocks skipped, and is then stored as later that
        // day.
        return new TimeGrain(buckets, time, buckets.floor(own.start()));
      }
      return keepsBuckets(zone.getRules(), zone.getRules().getStandardOffset(SETTLED), stored.get())
          ? own
          : null;
    }
    ZoneId cutIn = zoneOf(own.time(), TimeFunction.TO_LOCAL);
    ZoneId wanted = zoneOf(time, TimeFunction.TO_LOCAL);
    if (cutIn == null
        || wanted == null
        || !(cutIn.normalized() instanceof ZoneOffset offset)
        || buckets.areWholeDays()
        || !((Call) time).argument(0).equals(((Call) own.time()).argument(0))
        || !keepsBuckets(wanted.getRules(), offset, stored.get())) {
      return null;
    }
    return new TimeGrain(
        buckets, time, TimeFunction.toLocal(TimeFunction.fromLocal(own.start(), cutIn), wanted));
  }

  /**
   * Whether, around the stored values, a zone is whole buckets from an offset and changes only
   * between buckets.
   */
  private boolean keepsBuckets(ZoneRules rules, ZoneOffset offset, Bounds stored) {
    if (!stored.mayHaveValue()) {
      return true;
    }
    if (!(stored.min() instanceof Long min) || !(stored.max() instanceof Long max)) {
      return false;
    }
    Instant first = Times.toInstant(min).minus(MARGIN);
    Instant settled = Comparators.max(first, SETTLED).plus(Duration.ofDays(366));
    Instant last = Comparators.min(Times.toInstant(max).plus(MARGIN), settled);
    boolean keeps =
        isWhole((long) rules.getOffset(first).getTotalSeconds() - offset.getTotalSeconds());
    ZoneOffsetTransition change = rules.nextTransition(first);
    while (keeps && change != null && change.getInstant().isBefore(last)) {
      keeps =
          isWhole(change.getDuration().toSeconds())
              && isWhole(change.toEpochSecond() + offset.getTotalSeconds());
      change = rules.nextTransition(change.getInstant());
    }
    return keeps;
  }

  private boolean isWhole(long seconds) {
    return seconds * Times.SECOND % own.buckets().micros() == 0;
  }
}
