package io.halite.jdbc;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * What is the same of every result. Avatica's class is not the base, since it makes a calendar for
 * each result, which takes a twentieth of a cube query's time.
 */
abstract class ResultProperties extends ReadOnlyResultSet {
  abstract void checkOpen() throws SQLException;

  final <T extends @Nullable Object> T ifOpen(T answer) throws SQLException {
    checkOpen();
    return answer;
  }

  @Override
  public int getType() throws SQLException {
    return ifOpen(TYPE_FORWARD_ONLY);
  }

  @Override
  public int getConcurrency() throws SQLException {
    return ifOpen(CONCUR_READ_ONLY);
  }

  @Override
  public int getFetchDirection() throws SQLException {
    return ifOpen(FETCH_FORWARD);
  }

  /** Only a hint, and rows come forwards whatever it is. */
  @Override
  public void setFetchDirection(int direction) throws SQLException {
    checkOpen();
  }

  @Override
  public boolean rowDeleted() throws SQLException {
    return ifOpen(false);
  }

  @Override
  public boolean rowInserted() throws SQLException {
    return ifOpen(false);
  }

  @Override
  public boolean rowUpdated() throws SQLException {
    return ifOpen(false);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }
}
