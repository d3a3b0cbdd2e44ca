package io.halite.jdbc;

import com.google.common.primitives.Ints;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.session.Failures;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTransactionRollbackException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns every failure into the SQLException that JDBC assigns to its SQLSTATE. */
public final class SqlErrors {
  private SqlErrors() {}

  public static <T extends @Nullable Object> T call(Supplier<T> action) throws SQLException {
    try {
      return action.get();
    } catch (RuntimeException | Error failure) {
      throw of(failure);
    }
  }

  static void run(Runnable action) throws SQLException {
    try {
      action.run();
    } catch (RuntimeException | Error failure) {
      throw of(failure);
    }
  }

  static SQLException of(ErrorCode code, String message) {
    return of(code.error(message));
  }

  public static SQLException of(Throwable failure) {
    HaliteException error = Failures.explain(failure);
    String message = error.getMessage();
    String state = error.code().sqlState();
    return switch (state.substring(0, 2)) {
      case "08" -> new SQLNonTransientConnectionException(message, state, error);
      case "0A" -> new SQLFeatureNotSupportedException(message, state, error);
      case "22" -> new SQLDataException(message, state, error);
      case "40" -> new SQLTransactionRollbackException(message, state, error);
      case "42" -> new SQLSyntaxErrorException(message, state, error);
      default -> new SQLException(message, state, error);
    };
  }

  public static SQLException unsupported(String what) {
    return of(ErrorCode.NOT_SUPPORTED, "Halite does not support " + what);
  }

  static void checkNotNegative(String what, long value) throws SQLException {
    if (value < 0) {
      throw of(ErrorCode.INVALID_ARGUMENT, "The " + what + " cannot be negative: " + value);
    }
  }

  static void checkOneOf(String what, int value, int... allowed) throws SQLException {
    if (!Ints.contains(allowed, value)) {
      throw of(ErrorCode.INVALID_ARGUMENT, "There is no " + what + " with the code " + value);
    }
  }

  /** Refuses the number of a column or a parameter that does not exist. */
  static void checkNumber(String what, int number, int count) throws SQLException {
    if (number < 1 || number > count) {
      throw of(
          ErrorCode.INVALID_ARGUMENT,
          "There is no " + what + " " + number + ": numbers start at 1, and there are " + count);
    }
  }

  public static <T> T unwrap(Object wrapper, Class<T> type) throws SQLException {
    if (!type.isInstance(wrapper)) {
      throw of(
          ErrorCode.INVALID_ARGUMENT,
          wrapper.getClass().getSimpleName() + " is not a " + type.getName());
    }
    return type.cast(wrapper);
  }
}
