package io.halite.server.postgres;

import static io.halite.server.postgres.Parameter.APPLICATION;
import static io.halite.server.postgres.Parameter.DEFAULT;
import static io.halite.server.postgres.Parameter.ISOLATION;
import static io.halite.server.postgres.Parameter.OF_BLOCK;
import static io.halite.server.postgres.Parameter.READ_ONLY;
import static io.halite.server.postgres.Parameter.TIMEOUT;
import static io.halite.server.postgres.Parameter.TIME_ZONE;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import io.halite.cluster.ClusterSettings;
import io.halite.engine.expr.TextForms;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.error.NearMiss;
import io.halite.pgcatalog.Quoting;
import io.halite.session.Session;
import io.halite.session.settings.Setting;
import io.halite.session.settings.Settings;
import io.halite.table.Names;
import io.halite.table.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What SET and SHOW work on: PostgreSQL's usual parameters, and Halite's own settings. */
final class SessionParameters {
  private static final String SEARCH_PATH = "search_path";
  private static final int MOST_PARAMETERS = 200;
  private static final int LONGEST_VALUE = 4096;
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

  private final Session session;
  private final Map<String, String> values = new ConcurrentHashMap<>();
  private final Map<String, String> reported = new HashMap<>();
  private Map<String, String> initial = Map.of();
  private boolean changed = true;
  private long timeoutMillis;

  SessionParameters(Session session) {
    this.session = session;
    Parameter.all().forEach(each -> values.put(each.name(), each.usual()));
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
    Parameter parameter = Parameter.find(name);
    if (parameter != null) {
      return parameter.name();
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
    Parameter parameter = Parameter.find(name);
    String text = value == null ? initial.get(key) : value;
    if (setting != null) {
      session.set(setting, value == null ? text : inHalitesTerms(setting, name, value));
    } else if (ClusterSettings.isKey(key)) {
      throw ErrorCode.NOT_SUPPORTED.error(
          "Spark's properties are the database's; change one with a plain SET "
              + key
              + " = value or DEFAULT");
    } else if (parameter == null && !key.contains(".")) {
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
      values.put(key, parameter == null ? text : parameter.checked(text));
      timeoutMillis = Parameter.millis(requireNonNull(values.get(TIMEOUT)));
    }
  }

  private String inHalitesTerms(Setting setting, String name, String value) {
    if (Names.same(name, SEARCH_PATH)) {
      return schemaOf(value);
    }
    return setting == Setting.TIME_ZONE ? PosixZones.eastward(name, value) : value;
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
    all.put(TIME_ZONE, PosixZones.westward(settings.timeZone()));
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

  /** Except the modes of a block that is open. */
  void resetAll() {
    Map<String, String> wanted = new HashMap<>(initial);
    OF_BLOCK.forEach(key -> wanted.put(key, requireNonNull(values.get(key))));
    restore(wanted);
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
