package io.halite.connector.jdbc;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.halite.error.ErrorCode;
import io.halite.storage.scan.Options;
import io.halite.table.ExternalTable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The options of a JDBC table.
 *
 * @param from what follows FROM in the source's own SQL
 * @param passwordVariable the name of an environment variable
 */
record JdbcOptions(
    String from,
    @Nullable String user,
    @Nullable String passwordVariable,
    Duration timeout,
    @Nullable String watermark,
    @Nullable String lookback,
    List<String> key) {
  private static final List<String> NAMES =
      List.of("table", "query", "user", "password_env", "timeout", "watermark", "lookback", "key");

  static JdbcOptions of(ExternalTable table) {
    if (table.options().containsKey("password")) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "options are stored and shown, so none may hold a password; put it in an environment"
              + " variable, and name that with password_env");
    }
    Options options = new Options("JDBC", table.options(), NAMES);
    if (options.has("table") == options.has("query")) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "a JDBC table takes one of the options table and query");
    }
    if (!options.has("watermark") && (options.has("lookback") || options.has("key"))) {
      throw ErrorCode.INVALID_ARGUMENT.error("the options lookback and key need a watermark");
    }
    String query =
        CharMatcher.whitespace()
            .or(CharMatcher.is(';'))
            .trimTrailingFrom(options.text("query", ""));
    return new JdbcOptions(
        // The line break ends any comment.
        options.text("table", "(" + query + "\n) halite_source"),
        table.options().get("user"),
        table.options().get("password_env"),
        options.timeout(),
        table.options().get("watermark"),
        table.options().get("lookback"),
        Splitter.on(',').trimResults().omitEmptyStrings().splitToList(options.text("key", "")));
  }
}
