package io.halite.sample;

import java.util.List;
import java.util.Map;

/**
 * A star schema, as far as writing queries over it needs. Columns are in lower case, and all other
 * words in upper case.
 *
 * @param lookups each after the table that it is joined to
 * @param computed the expression of each dimension that is not a column
 */
public record Star(
    String fact, List<Lookup> lookups, Map<String, String> computed, List<Measure> measures) {
  /** A table whose columns all start with {@code prefix}. */
  public record Lookup(String table, String prefix, String condition) {}

  /**
   * A SUM or a COUNT.
   *
   * @param column its name in a summary table
   * @param type the narrowest type that a summary table can keep it in
   */
  public record Measure(String column, String sql, String type) {
    public static final Measure FACTS = new Measure("facts", "COUNT(*)", "BIGINT");

    String rollUp() {
      String sum = "SUM(" + column + ")";
      return sql.startsWith("COUNT") ? "COALESCE(" + sum + ", 0)" : sum;
    }
  }

  /** A query with the given parts, where {@code order} is what follows ORDER BY, or nothing. */
  public StarQuery query(
      List<String> groups, List<Measure> outputs, List<String> filters, String order) {
    return new StarQuery(this, groups, outputs, filters, order);
  }
}
