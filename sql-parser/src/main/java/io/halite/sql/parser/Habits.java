package io.halite.sql.parser;

import io.halite.sql.parser.generated.GrammarConstants;
import io.halite.sql.parser.generated.Token;
import java.util.List;

/** Refuses the statements that people bring from other systems, and says what to write instead. */
final class Habits {
  static final String FILE_AS_TABLE =
      "to query a file, first CREATE EXTERNAL TABLE name STORED AS format LOCATION 'file'";

  private static final String MODEL = "to precompute a query, write CREATE MODEL name AS SELECT …";
  private static final String BUILD = "BUILD MODEL brings a model up to date";

  private static final List<String> BEFORE_COLUMN = List.of(".", "*", "NOT", "LIKE", "ILIKE");

  private record Habit(String first, String second, String remedy) {}

  private static final List<Habit> HABITS =
      List.of(
          new Habit("CREATE", "CUBE", MODEL),
          new Habit("CREATE", "MATERIALIZED", MODEL),
          new Habit("REFRESH", "MODEL", BUILD),
          new Habit("REFRESH", "MATERIALIZED", BUILD),
          new Habit(
              "ALTER",
              "TABLE",
              "CREATE OR REPLACE EXTERNAL TABLE changes a table, or infers its columns again"),
          new Habit("SHOW", "COLUMNS", "DESCRIBE lists a table's columns"),
          new Habit("SHOW", "SEGMENTS", "write SELECT * FROM sys.segments"),
          new Habit("SHOW", "LAYOUTS", "write SELECT * FROM sys.layouts"),
          new Habit("SHOW", "JOBS", "write SELECT * FROM sys.jobs"),
          new Habit("ADVISE", "SELECT", "write ADVISE FOR before a query"));

  private Habits() {}

  static void refuse(Tokens tokens) {
    for (Habit habit : HABITS) {
      if (tokens.accept(habit.first, habit.second)) {
        Token second = tokens.grammar().token;
        throw Tokens.syntaxError(second, ": " + habit.remedy);
      }
    }
  }

  /**
   * ADVISE's options come last in its other forms. After a query, which has been read from the
   * token after {@code start}, they may have been taken for an alias.
   */
  static void refuseOptionsAfterQuery(Tokens tokens, Token start) {
    Token previous = start;
    Token last = start.next;
    while (!last.equals(tokens.grammar().token)) {
      previous = last;
      last = last.next;
    }
    String remedy = ": APPLY and BUDGET go before FOR, as in ADVISE APPLY FOR SELECT …";
    if (tokens.at("APPLY") || tokens.at("BUDGET")) {
      throw Tokens.syntaxError(tokens.next(), remedy);
    }
    boolean needsName =
        Tokens.isBeforeName(previous)
            || BEFORE_COLUMN.stream().anyMatch(previous.image::equalsIgnoreCase);
    if (last.image.equalsIgnoreCase("APPLY")
        ? !needsName
        : last.image.equalsIgnoreCase("BUDGET")
            && tokens.next().kind == GrammarConstants.QUOTED_STRING) {
      throw Tokens.syntaxError(last, remedy);
    }
  }
}
