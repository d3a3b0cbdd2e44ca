package io.halite.server.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import io.halite.engine.expr.TextForms;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.error.NearMiss;
import io.halite.pgcatalog.Client;
import io.halite.pgcatalog.Quoting;
import io.halite.session.Session;
import io.halite.session.Setting;
import io.halite.session.Settings;
import io.halite.table.Names;
import io.halite.table.TableName;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What SET and SHOW work on: PostgreSQL's usual parameters, and Halite's own settings. */
final class SessionParameters {
  static final String TIME_ZONE = "TimeZone";
  static final String ISOLATION = "transaction_isolation";
  static final String READ_ONLY = "transaction_read_only";

  /** Before either of those two, it names what each transaction starts with. */
  static final String DEFAULT = "default_";

  static final String READ_COMMITTED = "read committed";

  private static final String SEARCH_PATH = "search_path";
  private static final String APPLICATION = "application_name";
  private static final String TIMEOUT = "statement_timeout";
  private static final int MOST_PARAMETERS = 200;
  private static final int LONGEST_VALUE = 4096;
  private static final String ON = "(?i)on|true|yes|1";
  private static final String TRUTH = ON + "|off|false|no|0";
  private static final String LEVELS = "(?i)read (un)?committed|repeatable read|serializable";
  private static final Pattern DURATION = Pattern.compile("(\\d{1,10}) *(ms|s|min|h|d|)");

  /** As in POSIX, these count westwards. */
  private static final Pattern WESTWARD = Pattern.compile("(?i)(?:GMT|UTC)([-+])(\\d.*)");

  /** So does this in TimeZone, though a number of hours counts eastwards. */
  private static final Pattern BARE_OFFSET = Pattern.compile("([-+])(\\d\\d:.*)");

  private static final List<String> REPORTED =
      List.of(
          "server_version",
          "server_encoding",
          "client_encoding",
          APPLICATION,
          "DateStyle",
          "IntervalStyle",
          TIME_ZONE,
          "integer_datetimes",
          "standard_conforming_strings",
          "is_superuser",
          "session_authorization",
          DEFAULT + READ_ONLY,
          "in_hot_standby");

  /**
   * @param takes a pattern of the values that SET accepts
   * @param keeps false if those are all spellings of the one value that it can have
   */
  private record Definition(String name, String usual, String takes, boolean keeps) {}

  private static final Map<String, Definition> DEFINITIONS =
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
              new Definition(
                  "client_encoding", "UTF8", "(?i)'?(utf-?8|unicode|sql_ascii)'?", false),
              new Definition("DateStyle", "ISO, MDY", "(?i)((iso|mdy|dmy|ymd)[, ]*){1,2}", false),
              new Definition("standard_conforming_strings", "on", ON, false),
              new Definition(TIMEOUT, "0", DURATION.pattern(), true),
              new Definition(DEFAULT + ISOLATION, READ_COMMITTED, LEVELS, true),
              new Definition(DEFAULT + READ_ONLY, "off", TRUTH, true),
              new Definition(ISOLATION, "", LEVELS + "|", true),
              new Definition(READ_ONLY, "", TRUTH + "|", true),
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

  private final Session session;
  private final Map<String, String> values = new ConcurrentHashMap<>();
  private final Map<String, String> reported = new HashMap<>();
  private Map<String, String> initial = Map.of();
  private boolean changed = true;
  private long timeoutMillis;

  SessionParameters(Session session) {
    this.session = session;
    DEFINITIONS.values().forEach(each -> values.put(each.name, each.usual));
  }

  private static Definition fixed(String name, String value) {
    return new Definition(name, value, "(?i)" + Pattern.quote(value), false);
  }

  private static Definition free(String name, String usual) {
    return new Definition(name, usual, "(?s).*", true);
  }

  /** From the start-up message, whose {@code options} is a list of {@code -c name=value}. */
  void start(Map<String, String> given) {
    initial = snapshot();
    given.forEach(
        (name, value) -> {
          if (name.equals("options")) {
            setOptions(value);
          } else {
            set(name, value);
          }
        });
    initial = snapshot();
  }

  private void setOptions(String options) {
    for (String word : Splitter.onPattern("(?<!\\\\)\\s+").omitEmptyStrings().split(options)) {
      List<String> parts = Splitter.on('=').limit(2).splitToList(word.replaceFirst("^(-c|--)", ""));
      if (parts.size() == 2) {
        set(parts.get(0).replace('-', '_'), parts.get(1).replaceAll("\\\\(.)", "$1"));
      } else if (!word.equals("-c")) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "options takes -c name=value, not " + TextForms.excerpt(word));
      }
    }
  }

  /** The key under which a snapshot has a parameter. */
  static String key(String name) {
    String folded = Names.fold(name);
    Definition definition = DEFINITIONS.get(folded);
    if (definition != null) {
      return definition.name;
    }
    return folded.equals(SEARCH_PATH)
        ? Setting.SCHEMA.key()
        : Setting.find(name).map(Setting::key).orElse(folded);
  }

  /**
   * @param value null for the one that the connection started with
   */
  void set(String name, @Nullable String value) {
    changed = true;
    String key = key(name);
    Setting setting = Setting.find(key).orElse(null);
    Definition definition = DEFINITIONS.get(Names.fold(name));
    String text = value == null ? initial.get(key) : value;
    if (setting != null) {
      boolean isPath = value != null && Names.same(name, SEARCH_PATH);
      session.set(
          setting,
          value == null ? text : isPath ? schemaOf(value) : eastward(setting, name, value));
    } else if (definition == null && !key.contains(".")) {
      throw unknown(name);
    } else if (text == null) {
      values.remove(key);
    } else if (key.length() + text.length() > LONGEST_VALUE
        || (values.size() >= MOST_PARAMETERS && !values.containsKey(key))) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "A connection has at most "
              + MOST_PARAMETERS
              + " parameters, of "
              + LONGEST_VALUE
              + " characters each");
    } else {
      values.put(key, definition == null ? text : checked(definition, text));
      timeoutMillis = millis(requireNonNull(values.get(TIMEOUT)));
    }
  }

  private static String checked(Definition definition, String text) {
    if (!text.matches(definition.takes)) {
      String only =
          definition.keeps ? "" : "; here it is always " + TextForms.excerpt(definition.usual);
      throw ErrorCode.INVALID_ARGUMENT.error(
          definition.name + " cannot be " + TextForms.excerpt(text) + only);
    }
    if (definition.name.endsWith(READ_ONLY) && !text.isEmpty()) {
      return text.matches(ON) ? "on" : "off";
    }
    return definition.keeps ? text : definition.usual;
  }

  private static long millis(String duration) {
    Matcher parts = DURATION.matcher(duration);
    Map<String, Long> units = Map.of("s", 1000L, "min", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
    return parts.matches()
        ? Long.parseLong(parts.group(1)) * units.getOrDefault(parts.group(2), 1L)
        : 0;
  }

  private static String eastward(Setting setting, String name, String value) {
    boolean isBare = Names.same(name, TIME_ZONE) && BARE_OFFSET.matcher(value.strip()).matches();
    Matcher offset = (isBare ? BARE_OFFSET : WESTWARD).matcher(value.strip());
    return setting == Setting.TIME_ZONE && offset.matches()
        ? opposite(offset.group(1) + offset.group(2))
        : value;
  }

  private static String opposite(String offset) {
    return (offset.startsWith("-") ? "+" : "-") + offset.substring(1);
  }

  /** A path is one schema and then main. Clients name PostgreSQL's own schemas out of habit. */
  private String schemaOf(String path) {
    List<String> schemas = new ArrayList<>();
    for (String item : Splitter.on(',').trimResults().omitEmptyStrings().split(path)) {
      String name = item.startsWith("\"") ? Quoting.parts(item).get(0) : item;
      boolean habitual = name.matches("(?i)\\$user|public|pg_catalog|pg_temp|information_schema");
      if (!habitual || session.schemas().stream().anyMatch(name::equalsIgnoreCase)) {
        schemas.add(name);
      }
    }
    if (schemas.stream().skip(1).anyMatch(name -> !Names.same(name, TableName.DEFAULT_SCHEMA))) {
      throw ErrorCode.NOT_SUPPORTED.error(
          "search_path takes one schema, after which main is searched");
    }
    return schemas.isEmpty() ? TableName.DEFAULT_SCHEMA : schemas.get(0);
  }

  HaliteException unknown(String name) {
    return ErrorCode.UNDEFINED_OBJECT.error(
        "There is no setting " + Names.quote(name) + NearMiss.hint(name, all().keySet()));
  }

  /** By name, in any case. Any thread may ask. */
  NavigableMap<String, String> all() {
    NavigableMap<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all.putAll(snapshot());
    Settings settings = session.settings();
    ZoneId zone = settings.timeZone();
    all.put(
        TIME_ZONE,
        zone.equals(ZoneOffset.UTC)
            ? "UTC"
            : zone instanceof ZoneOffset ? "GMT" + opposite(zone.getId()) : zone.getId());
    all.put(
        SEARCH_PATH,
        Stream.of(settings.schema(), TableName.DEFAULT_SCHEMA)
            .distinct()
            .map(Quoting::name)
            .collect(joining(", ")));
    all.put(ISOLATION, ofTransaction(ISOLATION));
    all.put(READ_ONLY, ofTransaction(READ_ONLY));
    all.put("is_superuser", session.isAdmin() ? "on" : "off");
    all.put("session_authorization", requireNonNull(session.user()).name());
    return all;
  }

  String ofTransaction(String name) {
    String own = requireNonNull(values.get(name));
    return own.isEmpty() ? requireNonNull(values.get(DEFAULT + name)) : own;
  }

  String application() {
    return requireNonNull(values.get(APPLICATION));
  }

  long timeoutMillis() {
    return timeoutMillis;
  }

  Map<String, String> snapshot() {
    Map<String, String> snapshot = new HashMap<>(values);
    snapshot.putAll(session.settings().texts());
    return snapshot;
  }

  void restore(Map<String, String> snapshot) {
    values.keySet().retainAll(snapshot.keySet());
    Map<String, String> now = snapshot();
    snapshot.forEach(
        (key, value) -> {
          // A schema that has been dropped since cannot be gone back to.
          boolean gone =
              key.equals(Setting.SCHEMA.key())
                  && !value.equals(now.get(key))
                  && !session.schemas().contains(value);
          if (!value.equals(now.get(key))) {
            set(key, gone ? TableName.DEFAULT_SCHEMA : value);
          }
        });
  }

  void resetAll() {
    restore(initial);
  }

  /** Tells the client of those that it follows, if they have changed. */
  void report(Outbox out) {
    if (!changed) {
      return;
    }
    changed = false;
    Map<String, String> all = all();
    for (String name : REPORTED) {
      String value = requireNonNull(all.get(name));
      if (!value.equals(reported.put(name, value))) {
        out.begin('S').text(name).text(value).end();
      }
    }
  }
}
