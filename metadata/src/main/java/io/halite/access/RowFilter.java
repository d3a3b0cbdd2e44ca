package io.halite.access;

import io.halite.table.Names;
import io.halite.table.TableName;
import java.util.List;

/**
 * The rows of a table that some users see.
 *
 * @param grantees folded names of users and groups. With none left, it still closes the table
 * @param condition SQL over the table's columns, as it was written
 */
public record RowFilter(String name, TableName table, List<String> grantees, String condition) {
  public RowFilter {
    grantees = grantees.stream().map(Names::fold).distinct().sorted().toList();
  }

  public boolean is(String otherName, TableName otherTable) {
    return Names.same(name, otherName) && table.equals(otherTable);
  }
}
