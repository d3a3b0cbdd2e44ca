package io.halite.jdbc;

import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.error.NearMiss;
import io.halite.session.result.Partial;
import io.halite.session.result.Result;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Moves through a result, holding one batch at a time. */
abstract class StreamedResult extends ResultGetters implements ResultBatches {
  private final @Nullable HaliteStatement statement;
  private final Result result;
  private final ZoneId zone;
  private final StatementRunner.@Nullable Run run;
  private final long maxRows;
  private final DataType[] types;
  private final Vector[] vectors;
  private int size;
  private int position = -1;
  private long rowsBefore;
  private boolean onRow;
  private boolean exhausted;

  private boolean released;
  private int fetchSize;
  private boolean warningsCleared;

  StreamedResult(
      @Nullable HaliteStatement statement,
      Result result,
      ZoneId zone,
      StatementRunner.@Nullable Run run,
      long maxRows) {
    this.statement = statement;
    this.result = result;
    this.zone = zone;
    this.run = run;
    this.maxRows = maxRows == 0 ? Long.MAX_VALUE : maxRows;
    types = new DataType[result.columns().size()];
    vectors = new Vector[types.length];
    for (int i = 0; i < types.length; i++) {
      types[i] = result.columns().get(i).type();
    }
  }

  @Override
  public ResultSetMetaData getMetaData() throws SQLException {
    return ifOpen(new HaliteResultSetMetaData(result.columns()));
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return warningsCleared ? null : warning();
  }

  @Nullable SQLWarning warning() {
    Partial partial = result.partial();
    return partial == null ? null : new SQLWarning(partial.message(), Partial.SQL_STATE);
  }

  @Override
  public void clearWarnings() throws SQLException {
    checkOpen();
    warningsCleared = true;
  }

  @Override
  public @Nullable Statement getStatement() throws SQLException {
    checkOpen();
    return statement;
  }

  @Override
  public int getHoldability() throws SQLException {
    checkOpen();
    return statement == null ? HOLD_CURSORS_OVER_COMMIT : statement.getResultSetHoldability();
  }

  @Override
  public boolean next() throws SQLException {
    checkOpen();
    onRow = false;
    if (run != null && !exhausted) {
      run.checkCancelled();
    }
    if (position + 1 < size || load()) {
      position++;
      onRow = true;
    }
    return onRow;
  }

  @Override
  public List<Column> columns() {
    return result.columns();
  }

  @Override
  public ZoneId zone() {
    return zone;
  }

  @Override
  public @Nullable Batch nextBatch() throws SQLException {
    if (position >= 0) {
      position = size - 1;
    }
    return next() ? new Batch(vectors.clone(), vectors[0].size()).slice(0, size) : null;
  }

  /** Replaces the batch with the next one that has rows, and stands before its first. */
  private boolean load() throws SQLException {
    rowsBefore += size;
    size = 0;
    position = -1;
    while (size == 0 && !exhausted) {
      Batch batch = rowsBefore == maxRows ? null : fetch();
      if (batch == null) {
        // Another thread's closing must not pass for the end of the rows.
        checkOpen();
        exhausted = true;
        result.close();
      } else {
        size = (int) Math.min(batch.size(), maxRows - rowsBefore);
        for (int i = 0; i < vectors.length; i++) {
          vectors[i] = batch.column(i).flatten();
        }
      }
    }
    return !exhausted;
  }

  private @Nullable Batch fetch() throws SQLException {
    return run == null ? result.batches().next() : run.next(result);
  }

  final Vector vector(int column) throws SQLException {
    if (!onRow || column < 1 || column > vectors.length) {
      checkOpen();
      SqlErrors.checkNumber("column", column, vectors.length);
      throw SqlErrors.of(
          ErrorCode.INVALID_CURSOR_STATE,
          exhausted ? "The result has no more rows" : "There is no current row: call next() first");
    }
    return vectors[column - 1];
  }

  /** The current row's place in the vectors. */
  final int position() {
    return position;
  }

  final DataType type(int column) {
    return types[column - 1];
  }

  @Override
  public int findColumn(String label) throws SQLException {
    checkOpen();
    List<Column> columns = result.columns();
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).name().equalsIgnoreCase(label)) {
        return i + 1;
      }
    }
    throw SqlErrors.of(
        ErrorCode.UNDEFINED_COLUMN,
        "The result has no column \""
            + label
            + "\""
            + NearMiss.hint(String.valueOf(label), columns.stream().map(Column::name).toList()));
  }

  @Override
  public int getRow() throws SQLException {
    checkOpen();
    return onRow ? (int) Math.min(Integer.MAX_VALUE, rowsBefore + position + 1) : 0;
  }

  @Override
  public boolean isBeforeFirst() throws SQLException {
    checkOpen();
    // False for a result with no rows, which only a look ahead can tell.
    return rowsBefore == 0 && position < 0 && (size > 0 || load());
  }

  @Override
  public boolean isFirst() throws SQLException {
    return getRow() == 1;
  }

  @Override
  public boolean isAfterLast() throws SQLException {
    checkOpen();
    return exhausted && rowsBefore > 0;
  }

  @Override
  public void setFetchSize(int rows) throws SQLException {
    SqlErrors.checkNotNegative("fetch size", rows);
    checkOpen();
    fetchSize = rows;
    if (run != null) {
      run.setFetchSize(rows);
    }
  }

  @Override
  public int getFetchSize() throws SQLException {
    return ifOpen(fetchSize);
  }

  @Override
  void checkOpen() throws SQLException {
    if (released) {
      throw SqlErrors.of(ErrorCode.INVALID_CURSOR_STATE, "The result set is closed");
    }
  }

  @Override
  public boolean isClosed() {
    return released;
  }

  /** Closes without telling the statement, which is about to run again. */
  void release() {
    released = true;
    onRow = false;
    result.close();
  }

  @Override
  public void close() {
    if (!released) {
      release();
      if (statement != null) {
        statement.resultClosed();
      }
    }
  }
}
