package io.halite.server.postgres;

import static java.util.Objects.requireNonNull;

import io.halite.error.HaliteException;
import io.halite.session.result.Result;
import io.halite.sql.parser.StatementParser;
import io.halite.table.Names;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.StringJoiner;

/** SET, RESET and SHOW. */
record ParameterCommands(
    SessionParameters parameters, Transaction transaction, EngineStatements engine) {
  /** A transaction's modes, as parameters. */
  static Map<String, String> modes(CommandWords words) {
    Map<String, String> modes = new HashMap<>();
    while (!words.atEnd()) {
      String mode =
          words.expect(
              "ISOLATION LEVEL", "READ ONLY", "READ WRITE", "DEFERRABLE", "NOT DEFERRABLE");
      if (mode.startsWith("ISOLATION")) {
        String level =
            words.expect("READ COMMITTED", "READ UNCOMMITTED", "REPEATABLE READ", "SERIALIZABLE");
        modes.put(Parameter.ISOLATION, Names.fold(level));
      } else if (mode.startsWith("READ")) {
        modes.put(Parameter.READ_ONLY, mode.endsWith("ONLY") ? "on" : "off");
      }
      words.accept(",");
    }
    return modes;
  }

  void set(CommandWords words) {
    if (words.accept("SESSION", "CHARACTERISTICS", "AS", "TRANSACTION")) {
      modes(words)
          .forEach((name, value) -> transaction.set(Parameter.DEFAULT + name, value, false));
      return;
    }
    if (words.accept("SESSION", "AUTHORIZATION")) {
      words.expect("DEFAULT");
      words.end();
      return;
    }
    boolean local = "LOCAL".equals(words.acceptAny("SESSION", "LOCAL"));
    if (words.accept("TRANSACTION")) {
      modes(words).forEach((name, value) -> transaction.set(name, value, true));
      return;
    }
    String name = parameter(words);
    words.acceptAny("=", "TO");
    String value = null;
    if (words.acceptAny("DEFAULT", "LOCAL") == null) {
      StringJoiner items = new StringJoiner(", ");
      do {
        items.add(words.value(name.equals("search_path")));
      } while (words.accept(","));
      value = items.toString();
    }
    words.end();
    transaction.set(name, value, local);
  }

  private static String parameter(CommandWords words) {
    if (words.accept("TIME", "ZONE")) {
      return Parameter.TIME_ZONE;
    } else if (words.accept("TRANSACTION", "ISOLATION", "LEVEL")) {
      return Parameter.ISOLATION;
    } else if (words.accept("SESSION", "AUTHORIZATION")) {
      return "session_authorization";
    }
    return words.accept("NAMES") ? "client_encoding" : words.dottedName();
  }

  void reset(CommandWords words) {
    String name = parameter(words);
    words.end();
    if (name.equals("all")) {
      transaction.resetAll();
    } else if (!name.equals("session_authorization")) {
      transaction.set(name, null, false);
    }
  }

  Portal.Run show(ClientSql statement, CommandWords words) {
    String name = parameter(words);
    NavigableMap<String, String> all = parameters.all();
    Result result;
    if (name.equals("all") && words.atEnd()) {
      result =
          Result.of(
              List.of(text("name"), text("setting")),
              all.entrySet().stream()
                  .map(each -> List.of(each.getKey(), each.getValue()))
                  .toList());
    } else if (!words.atEnd() || isHalites(statement)) {
      return engine.start(statement, List.of());
    } else if (all.containsKey(name)) {
      result =
          Result.of(
              List.of(text(requireNonNull(all.ceilingKey(name)))),
              List.of(List.of(requireNonNull(all.get(name)))));
    } else {
      throw parameters.unknown(name);
    }
    return new Portal.Run(result, rows -> "SHOW", null);
  }

  /** Such as SHOW TABLES. */
  private static boolean isHalites(ClientSql statement) {
    try {
      StatementParser.parse(statement.sql());
      return true;
    } catch (HaliteException notOne) {
      return false;
    }
  }

  private static Column text(String name) {
    return new Column(name, DataType.VARCHAR);
  }
}
