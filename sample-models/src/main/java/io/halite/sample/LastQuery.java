package io.halite.sample;

import java.sql.Connection;
import java.sql.SQLException;

/** What {@code sys.last_query} says of a connection's latest query. */
public record LastQuery(String answeredBy, long rowsScanned) {
  public static LastQuery of(Connection halite) throws SQLException {
    Answer row = Answer.of(halite, "SELECT answered_by, rows_scanned FROM sys.last_query");
    return new LastQuery(row.text(0), row.number(1));
  }

  public boolean usedOnlyIndexes() {
    return answeredBy.equals("index");
  }
}
