package io.halite.storage.kept;

import com.google.common.collect.Maps;
import io.halite.catalog.CatalogVersion;
import io.halite.engine.expr.CommonTypes;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.storage.text.Spelling;
import io.halite.table.ExternalTable;
import io.halite.table.Names;
import io.halite.table.TableName;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a stream's table takes its earlier rows from another table. A row counts on its own side of
 * the time alone, so that one which both have counts once.
 *
 * @param before the history's rows that count, by its own column
 * @param after the log's rows that count
 */
public record Meeting(ExternalTable history, Window before, Window after) {
  private static final String HISTORY = "history";
  private static final String COLUMN = "time_column";
  private static final String TIME = "live_from";
  public static final List<String> OPTIONS = List.of(HISTORY, COLUMN, TIME);

  /** The options of a kept table that decide which rows it has. */
  public static Map<String, String> optionsOf(ExternalTable table) {
    return Maps.filterKeys(table.options(), OPTIONS::contains);
  }

  /** The index of the column that places a row on one side, or -1 if the table has no history. */
  public static int timeColumnOf(ExternalTable table) {
    String name = table.options().get(COLUMN);
    return name == null ? -1 : table.requireColumn(name);
  }

  /** Null if the table has no history. It fails if the two tables do not fit. */
  public static @Nullable Meeting of(ExternalTable table, CatalogVersion version) {
    Map<String, String> options = optionsOf(table);
    if (options.isEmpty()) {
      return null;
    }
    String name = options.get(HISTORY);
    String columnName = options.get(COLUMN);
    String text = options.get(TIME);
    if (name == null || columnName == null || text == null) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "the options " + String.join(", ", OPTIONS) + " go together");
    }
    ExternalTable history = history(name, version);
    checkTypes(table, history);
    int column = table.requireColumn(columnName);
    long time = time(text, table.columns().get(column));
    return new Meeting(
        history,
        new Window(history.requireColumn(columnName), Long.MIN_VALUE, time - 1),
        new Window(column, time, Long.MAX_VALUE));
  }

  /** The table that has this one's earlier rows, if any. It never fails. */
  public static Optional<ExternalTable> historyOf(TableName name, CatalogVersion version) {
    return version
        .table(name)
        .filter(table -> table.format().isStream())
        .map(table -> table.options().get(HISTORY))
        .flatMap(text -> version.table(named(text)));
  }

  private static TableName named(String text) {
    return TableName.parse(text).orElse(TableName.of(text));
  }

  private static ExternalTable history(String text, CatalogVersion version) {
    TableName name = named(text);
    if (version.requireRelation(name) instanceof ExternalTable table && !table.format().isKept()) {
      return table;
    }
    throw ErrorCode.WRONG_OBJECT_TYPE.error(
        "the history " + Names.quote(name.toString()) + " must be a table of files");
  }

  private static void checkTypes(ExternalTable table, ExternalTable history) {
    for (Column own : table.columns()) {
      for (Column other : history.columns()) {
        if (Names.same(own.name(), other.name()) && !own.type().equals(other.type())) {
          throw ErrorCode.TYPE_MISMATCH.error(
              "column %s is %s in %s, but %s in its history %s"
                  .formatted(
                      Names.quote(own.name()),
                      own.type(),
                      table.name(),
                      other.type(),
                      history.name()));
        }
      }
    }
  }

  private static long time(String text, Column column) {
    DataType type = column.type();
    if (!type.isInteger() && !CommonTypes.isOnTimeLine(type)) {
      throw ErrorCode.TYPE_MISMATCH.error(
          COLUMN
              + " must be a date, a timestamp or an integer, but "
              + column.name()
              + " is "
              + type);
    }
    try {
      if (Spelling.STANDARD.parse(text, type) instanceof Long time && time != Long.MIN_VALUE) {
        return time;
      }
    } catch (HaliteException e) {
      throw e.at("the option " + TIME);
    }
    throw ErrorCode.INVALID_ARGUMENT.error("the option " + TIME + " names no time");
  }
}
