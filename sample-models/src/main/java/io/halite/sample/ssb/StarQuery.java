package io.halite.sample.ssb;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An aggregate query over the star, in parts, so that it can be written against the source tables
 * or against a summary table.
 *
 * @param order what follows ORDER BY, or nothing
 */
public record StarQuery(
    List<String> groups, List<Measure> measures, List<String> filters, String order) {
  private static final Pattern COLUMN = Pattern.compile("\\b(?:lo|[dcsp])_[a-z]+\\b");

  /** The measures of the model. */
  public enum Measure {
    REVENUE("SUM(lo_revenue)"),
    DISCOUNTED("SUM(lo_extendedprice * lo_discount)"),
    PROFIT("SUM(lo_revenue - lo_supplycost)"),
    FACTS("COUNT(*)");

    private final String sql;

    Measure(String sql) {
      this.sql = sql;
    }

    public String column() {
      return name().toLowerCase(Locale.ROOT);
    }

    private String rollUp() {
      String sum = "SUM(" + column() + ")";
      return this == FACTS ? "COALESCE(" + sum + ", 0)" : sum;
    }
  }

  private record Lookup(String table, String prefix, String condition) {}

  private static final List<Lookup> LOOKUPS =
      List.of(
          new Lookup("dates", "d_", "lo_orderdate = d_datekey"),
          new Lookup("customer", "c_", "lo_custkey = c_custkey"),
          new Lookup("supplier", "s_", "lo_suppkey = s_suppkey"),
          new Lookup("part", "p_", "lo_partkey = p_partkey"));

  /** The SSB columns that a piece of SQL names, in order. */
  public static List<String> columnsIn(String sql) {
    List<String> columns = new ArrayList<>();
    for (Matcher matcher = COLUMN.matcher(sql); matcher.find(); ) {
      columns.add(matcher.group());
    }
    return columns;
  }

  /** The columns that the query groups or filters by. */
  public Set<String> dimensions() {
    Set<String> dimensions = new TreeSet<>(groups);
    filters.forEach(filter -> dimensions.addAll(columnsIn(filter)));
    return dimensions;
  }

  /** As a user writes it: against the source tables. */
  public String sql() {
    Set<String> dimensions = dimensions();
    List<String> tables = new ArrayList<>(List.of("lineorder"));
    List<String> conditions = new ArrayList<>();
    for (Lookup lookup : LOOKUPS) {
      if (dimensions.stream().anyMatch(column -> column.startsWith(lookup.prefix))) {
        tables.add(lookup.table);
        conditions.add(lookup.condition);
      }
    }
    conditions.addAll(filters);
    return select(measure -> measure.sql, tables, conditions);
  }

  /** As rewritten by hand, against a table with these dimensions and a column for each measure. */
  public String sqlOver(String summaryTable) {
    return select(Measure::rollUp, List.of(summaryTable), filters);
  }

  private String select(
      Function<Measure, String> aggregate, List<String> tables, List<String> conditions) {
    List<String> outputs = new ArrayList<>(groups);
    measures.forEach(measure -> outputs.add(aggregate.apply(measure) + " AS " + measure.column()));
    return "SELECT "
        + String.join(", ", outputs)
        + clause("FROM", String.join(", ", tables))
        + clause("WHERE", String.join(" AND ", conditions))
        + clause("GROUP BY", String.join(", ", groups))
        + clause("ORDER BY", order);
  }

  private static String clause(String keyword, String text) {
    return text.isEmpty() ? "" : " " + keyword + " " + text;
  }
}
