package io.halite.connector.jdbc;

import static java.util.stream.Collectors.joining;

import io.halite.engine.exec.Execution;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Footprint;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.error.NearMiss;
import io.halite.table.Names;
import io.halite.type.Column;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A table or a query of another database, as one transaction sees it. */
final class RemoteTable {
  /** The driver's rows and the batch being made each stay near this size. */
  private static final long BATCH_BYTES = 2 << 20;

  private static final int MOST_FETCHED = 2 * Execution.DEFAULT_BATCH_SIZE;

  private final Remote remote;
  private final String from;
  private final List<RemoteColumn> columns;

  RemoteTable(Remote remote, String from) {
    this.remote = remote;
    this.from = from;
    columns = remote.query("SELECT * FROM " + from + " WHERE 1 = 0", RemoteTable::columnsOf);
  }

  boolean isPostgres() {
    return remote.isPostgres();
  }

  /** All its columns, each in the type that holds it exactly. */
  List<Column> naturalColumns() {
    List<Column> all = new ArrayList<>();
    for (RemoteColumn column : columns) {
      if (column.natural() == null) {
        throw ErrorCode.NOT_SUPPORTED.error(
            describe(column)
                + ", which no type here holds exactly; declare the table's columns, with this one as"
                + " VARCHAR, as a DECIMAL if it is a number, or left out");
      }
      if (all.stream().anyMatch(other -> Names.same(other.name(), column.name()))) {
        throw ambiguous(column.name());
      }
      all.add(new Column(column.name(), column.natural()));
    }
    if (all.isEmpty()) {
      throw ErrorCode.NOT_SUPPORTED.error("the table in " + remote.url() + " has no columns");
    }
    return all;
  }

  /** One of the kept table's columns, as the source's SQL names it. */
  String sql(Column column) {
    return remote.quoted(find(column).name());
  }

  /** Reads the one row of some aggregates. */
  <T> T aggregate(String calls, Remote.Reader<T> reader) {
    return remote.query(
        "SELECT " + calls + " FROM " + from,
        result -> {
          result.next();
          return reader.read(result);
        });
  }

  /** Streams the rows that meet a condition, or all if it is empty. */
  void read(List<Column> wanted, String condition, Consumer<Batch> consumer) {
    List<RemoteColumn> found = wanted.stream().map(this::find).toList();
    String sql =
        wanted.stream().map(this::sql).collect(joining(", ", "SELECT ", " FROM " + from))
            + (condition.isEmpty() ? "" : " WHERE " + condition);
    remote.query(
        sql,
        result -> {
          int most = result.getFetchSize();
          for (Batch batch = next(result, wanted, found, most);
              batch.size() > 0;
              batch = next(result, wanted, found, most)) {
            remote.noteProgress();
            consumer.accept(batch);
            long fitting = BATCH_BYTES * batch.size() / Footprint.of(batch);
            most = (int) Math.max(1, Math.min(fitting, Math.min(MOST_FETCHED, 4L * most)));
            result.setFetchSize(most);
          }
          return sql;
        });
  }

  private Batch next(ResultSet result, List<Column> wanted, List<RemoteColumn> found, int most)
      throws SQLException {
    VectorBuilder[] values = new VectorBuilder[wanted.size()];
    Arrays.setAll(values, i -> new VectorBuilder(wanted.get(i).type(), most));
    int rows = 0;
    for (; rows < Math.max(1, most) && result.next(); rows++) {
      for (int i = 0; i < values.length; i++) {
        values[i].add(value(result, i + 1, wanted.get(i), found.get(i)));
      }
    }
    return new Batch(Arrays.stream(values).map(VectorBuilder::build).toArray(Vector[]::new), rows);
  }

  private @Nullable Object value(ResultSet result, int index, Column wanted, RemoteColumn column) {
    try {
      return RemoteValues.read(result, index, column.jdbcType(), wanted.type());
    } catch (HaliteException e) {
      throw e.at(place(column.name()));
    } catch (SQLException e) {
      throw ErrorCode.INVALID_TEXT.error(
          place(column.name()) + ": a value is no " + wanted.type() + ": " + e.getMessage());
    }
  }

  /** Its own spelling comes first, since the source may tell cases apart. */
  private RemoteColumn find(Column wanted) {
    List<RemoteColumn> named =
        columns.stream().filter(c -> c.name().equals(wanted.name())).toList();
    if (named.isEmpty()) {
      named = columns.stream().filter(c -> Names.same(c.name(), wanted.name())).toList();
    }
    if (named.isEmpty()) {
      throw ErrorCode.UNDEFINED_COLUMN.error(
          place(wanted.name())
              + " does not exist"
              + NearMiss.hint(wanted.name(), columns.stream().map(RemoteColumn::name).toList()));
    }
    if (named.size() > 1) {
      throw ambiguous(wanted.name());
    }
    if (!named.get(0).canBe(wanted.type())) {
      throw ErrorCode.TYPE_MISMATCH.error(
          describe(named.get(0)) + ", which cannot be read as " + wanted.type());
    }
    return named.get(0);
  }

  private HaliteException ambiguous(String name) {
    return ErrorCode.DUPLICATE_COLUMN.error(
        place(name) + " is one of two with that name; give them others in a query");
  }

  private String describe(RemoteColumn column) {
    return place(column.name()) + " has the type " + column.typeName();
  }

  private String place(String column) {
    return "column " + Names.quote(column) + " in " + remote.url();
  }

  private static List<RemoteColumn> columnsOf(ResultSet result) throws SQLException {
    ResultSetMetaData description = result.getMetaData();
    List<RemoteColumn> columns = new ArrayList<>();
    for (int i = 1; i <= description.getColumnCount(); i++) {
      columns.add(RemoteColumn.of(description, i));
    }
    return columns;
  }
}
