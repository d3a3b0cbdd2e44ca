package io.halite.jdbc;

import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.expr.JavaValues;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.session.Backend;
import io.halite.type.DataType;
import java.sql.Timestamp;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The values that are bound to a statement's parameters. A Timestamp is both a wall-clock time and
 * an instant, and its place in the statement decides which of them is meant.
 */
public final class Arguments {
  /** {@code instant} is null unless it came from a Timestamp. */
  private record Argument(@Nullable Literal value, @Nullable Literal instant) {
    /** Whether a CAST of its wall-clock time would give another instant than its own. */
    boolean isAmbiguous(ZoneId zone) {
      if (value == null || instant == null) {
        return false;
      }
      Object local = Objects.requireNonNull(value.value());
      return !Cells.cast(local, value.type(), instant.type(), zone).equals(instant.value());
    }
  }

  private final Backend backend;
  private final String sql;
  private final @Nullable Argument[] arguments;

  Arguments(Backend backend, String sql, int count) {
    this.backend = backend;
    this.sql = sql;
    arguments = new Argument[count];
  }

  /** As if each were bound by {@code setObject}. */
  public static List<@Nullable Literal> of(Backend backend, String sql, @Nullable Object[] values) {
    Arguments arguments = new Arguments(backend, sql, values.length);
    for (int i = 0; i < values.length; i++) {
      arguments.setObject(i, values[i]);
    }
    return arguments.all();
  }

  int count() {
    return arguments.length;
  }

  void set(int index, @Nullable Literal value) {
    arguments[index] = new Argument(value, null);
  }

  void setObject(int index, @Nullable Object value) {
    if (value instanceof Timestamp stamp) {
      setTimestamp(index, stamp, null);
    } else {
      set(index, Parameters.literal(value));
    }
  }

  void setTimestamp(int index, Timestamp value, @Nullable Calendar calendar) {
    arguments[index] =
        new Argument(
            JavaValues.literal(LegacyTimes.local(value, calendar)),
            JavaValues.literal(value.toInstant()));
  }

  void clear() {
    Arrays.fill(arguments, null);
  }

  List<@Nullable Literal> all() {
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] == null) {
        throw ErrorCode.UNDEFINED_PARAMETER.error("Parameter " + (i + 1) + " has no value");
      }
    }
    return soFar();
  }

  /** With a NULL of no type for each parameter that is not bound yet. */
  List<@Nullable Literal> soFar() {
    List<@Nullable Literal> values = new ArrayList<>(arguments.length);
    boolean ambiguous = false;
    for (Argument argument : arguments) {
      values.add(argument == null ? null : argument.value());
      ambiguous |= argument != null && argument.isAmbiguous(backend.timeZone());
    }
    List<DataType> places = ambiguous ? places() : List.of();
    for (int i = 0; i < places.size(); i++) {
      Argument argument = arguments[i];
      if (argument != null
          && argument.instant() != null
          && places.get(i).equals(DataType.TIMESTAMP_TZ)) {
        values.set(i, argument.instant());
      }
    }
    return values;
  }

  /** The types that the Timestamps' places imply; none if the statement needs their own. */
  private List<DataType> places() {
    List<@Nullable Literal> others = new ArrayList<>(arguments.length);
    for (Argument argument : arguments) {
      others.add(argument == null || argument.instant() != null ? null : argument.value());
    }
    try {
      return backend.describe(sql, others).parameters();
    } catch (HaliteException failure) {
      if (!failure.code().sqlState().startsWith("42")) {
        throw failure;
      }
      return List.of();
    }
  }
}
