package io.halite.session;

import static java.util.Objects.requireNonNull;

import io.halite.catalog.CatalogVersion;
import io.halite.engine.expr.TextForms;
import io.halite.error.HaliteException;
import io.halite.sql.parser.SqlExpressions;
import io.halite.sql.validate.QueryAnalyzer;
import io.halite.storage.kept.Meeting;
import io.halite.table.ExternalTable;
import io.halite.table.Names;
import io.halite.table.TableName;
import io.halite.type.Column;
import java.util.ArrayList;
import java.util.List;

/** Carries the row filters of a stream's history over to the stream's table, which has its rows. */
final class HistoryFilters {
  private HistoryFilters() {}

  /**
   * SQL over the stream's table, for the log's rows and those of the history that pass any of its
   * conditions. A row with no time is the history's, and so has to pass one.
   */
  static String condition(TableName stream, List<String> conditions, CatalogVersion version) {
    ExternalTable table = version.table(stream).orElseThrow();
    Meeting meeting = requireNonNull(Meeting.of(table, version));
    Column time = table.columns().get(meeting.after().column());
    List<String> passing = new ArrayList<>();
    passing.add(
        "%s >= CAST('%s' AS %s)"
            .formatted(
                Names.quote(time.name()),
                TextForms.format(meeting.after().least(), time.type()),
                time.type()));
    for (String condition : conditions) {
      if (meansTheSame(condition, meeting.history().name(), stream, version)) {
        passing.add(condition);
      }
    }
    return String.join(" OR ", passing);
  }

  /** From another schema, the names in a subquery could find other tables. */
  private static boolean meansTheSame(
      String condition, TableName history, TableName stream, CatalogVersion version) {
    return isValid(condition, history, version)
        && isValid(condition, stream, version)
        && (Names.same(history.schema(), stream.schema())
            || !SqlExpressions.hasSubquery(condition));
  }

  private static boolean isValid(String condition, TableName table, CatalogVersion version) {
    try {
      new QueryAnalyzer(new Namespace(version).unrestricted(table.schema()))
          .analyze("SELECT 1 FROM " + table.toSql() + " WHERE " + condition);
      return true;
    } catch (HaliteException invalid) {
      return false;
    }
  }
}
