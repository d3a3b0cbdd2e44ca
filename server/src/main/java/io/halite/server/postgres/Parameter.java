package io.halite.server.postgres;

import io.halite.engine.expr.TextForms;
import io.halite.error.ErrorCode;
import io.halite.pgcatalog.Client;
import io.halite.table.Names;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One of PostgreSQL's usual parameters.
 *
 * @param takes a pattern of the values that SET accepts
 * @param keeps false if those are all spellings of the one value that it can have
 */
record Parameter(String name, String usual, String takes, boolean keeps) {
  static final String TIME_ZONE = "TimeZone";
  static final String ISOLATION = "transaction_isolation";
  static final String READ_ONLY = "transaction_read_only";

  /** Those that last only as long as a transaction block. */
  static final Set<String> OF_BLOCK = Set.of(ISOLATION, READ_ONLY);

  /** Before either of those two, it names what each transaction starts with. */
  static final String DEFAULT = "default_";

  private static final String READ_COMMITTED = "read committed";

  static final String APPLICATION = "application_name";
  static final String TIMEOUT = "statement_timeout";
  private static final String ON = "(?i)on|true|yes|1";
  private static final String TRUTH = ON + "|off|false|no|0";
  private static final String LEVELS = "(?i)read (un)?committed|repeatable read|serializable";
  private static final Pattern DURATION = Pattern.compile("(\\d{1,10}) *(ms|s|min|h|d|)");

  private static final Map<String, Parameter> BY_NAME =
      Stream.of(
              fixed("server_version", Client.SERVER_VERSION),
              fixed("server_version_num", "150000"),
              fixed("server_encoding", "UTF8"),
              fixed("integer_datetimes", "on"),
              fixed("in_hot_standby", "off"),
              fixed("lc_collate", "C"),
              fixed("lc_ctype", "C"),
              fixed("max_identifier_length", "1024"),
              fixed("max_index_keys", "32"),
              fixed("IntervalStyle", "postgres"),
              fixed("bytea_output", "hex"),
              fixed("role", "none"),
              new Parameter("client_encoding", "UTF8", "(?i)'?(utf-?8|unicode|sql_ascii)'?", false),
              new Parameter("DateStyle", "ISO, MDY", "(?i)((iso|mdy|dmy|ymd)[, ]*){1,2}", false),
              new Parameter("standard_conforming_strings", "on", ON, false),
              new Parameter(TIMEOUT, "0", DURATION.pattern(), true),
              new Parameter(DEFAULT + ISOLATION, READ_COMMITTED, LEVELS, true),
              new Parameter(DEFAULT + READ_ONLY, "off", TRUTH, true),
              new Parameter(ISOLATION, "", LEVELS + "|", true),
              new Parameter(READ_ONLY, "", TRUTH + "|", true),
              free(APPLICATION, ""),
              // These change nothing here, but clients set them unasked.
              free("client_min_messages", "notice"),
              free("extra_float_digits", "1"),
              free("idle_in_transaction_session_timeout", "0"),
              free("jit", "off"),
              free("lc_messages", "C"),
              free("lc_monetary", "C"),
              free("lc_numeric", "C"),
              free("lc_time", "C"),
              free("lock_timeout", "0"),
              free("synchronous_commit", "on"),
              free("work_mem", "4MB"))
          .collect(Collectors.toUnmodifiableMap(each -> Names.fold(each.name), each -> each));

  private static Parameter fixed(String name, String value) {
    return new Parameter(name, value, "(?i)" + Pattern.quote(value), false);
  }

  private static Parameter free(String name, String usual) {
    return new Parameter(name, usual, "(?s).*", true);
  }

  static Collection<Parameter> all() {
    return BY_NAME.values();
  }

  static @Nullable Parameter find(String name) {
    return BY_NAME.get(Names.fold(name));
  }

  /** The value to keep for a text that SET gives. */
  String checked(String text) {
    if (!text.matches(takes)) {
      String only = keeps ? "" : "; here it is always " + TextForms.excerpt(usual);
      throw ErrorCode.INVALID_ARGUMENT.error(name + " cannot be " + TextForms.excerpt(text) + only);
    }
    if (name.endsWith(READ_ONLY) && !text.isEmpty()) {
      return text.matches(ON) ? "on" : "off";
    }
    return keeps ? text : usual;
  }

  static long millis(String duration) {
    Matcher parts = DURATION.matcher(duration);
    Map<String, Long> units = Map.of("s", 1000L, "min", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
    return parts.matches()
        ? Long.parseLong(parts.group(1)) * units.getOrDefault(parts.group(2), 1L)
        : 0;
  }
}
