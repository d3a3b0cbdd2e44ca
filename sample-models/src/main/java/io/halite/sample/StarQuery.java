package io.halite.sample;

import com.google.common.collect.Lists;
import io.halite.sample.Star.Lookup;
import io.halite.sample.Star.Measure;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An aggregate query over a star, in parts, so that it can be written against the source tables or
 * against a summary table.
 *
 * @param order what follows ORDER BY, or nothing
 */
public record StarQuery(
    Star star, List<String> groups, List<Measure> measures, List<String> filters, String order) {
  private static final Pattern TEXT_OR_COLUMN = Pattern.compile("'[^']*'|\\b[a-z]\\w*\\b(?!\\.)");

  /** The columns that a piece of SQL names, in order and without their tables. */
  public static List<String> columnsIn(String sql) {
    return TEXT_OR_COLUMN
        .matcher(sql)
        .results()
        .map(MatchResult::group)
        .filter(word -> !word.startsWith("'"))
        .toList();
  }

  /** The dimensions that the query groups or filters by. */
  public Set<String> dimensions() {
    Set<String> dimensions = new TreeSet<>(groups);
    filters.forEach(filter -> dimensions.addAll(columnsIn(filter)));
    return dimensions;
  }

  /** As a user writes it: against the source tables. */
  public String sql() {
    List<String> needed = new ArrayList<>(columnsIn(expand(String.join(" ", dimensions()))));
    List<String> tables = new ArrayList<>();
    List<String> conditions = new ArrayList<>(Lists.transform(filters, this::expand));
    for (Lookup lookup : Lists.reverse(star.lookups())) {
      if (needed.stream().anyMatch(column -> column.startsWith(lookup.prefix()))) {
        tables.add(0, lookup.table());
        conditions.add(0, lookup.condition());
        needed.addAll(columnsIn(lookup.condition()));
      }
    }
    tables.add(0, star.fact());
    return select(this::expand, Measure::sql, tables, conditions);
  }

  /** As rewritten by hand, against a table with these dimensions and a column for each measure. */
  public String sqlOver(String summaryTable) {
    return select(UnaryOperator.identity(), Measure::rollUp, List.of(summaryTable), filters);
  }

  private String expand(String sql) {
    return TEXT_OR_COLUMN
        .matcher(sql)
        .replaceAll(
            word ->
                Matcher.quoteReplacement(star.computed().getOrDefault(word.group(), word.group())));
  }

  private String select(
      UnaryOperator<String> key,
      Function<Measure, String> aggregate,
      List<String> tables,
      List<String> conditions) {
    List<String> keys = groups.stream().map(key).toList();
    List<String> outputs = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      outputs.add(keys.get(i) + (keys.get(i).equals(groups.get(i)) ? "" : " AS " + groups.get(i)));
    }
    measures.forEach(measure -> outputs.add(aggregate.apply(measure) + " AS " + measure.column()));
    return "SELECT "
        + String.join(", ", outputs)
        + clause("FROM", String.join(", ", tables))
        + clause("WHERE", String.join(" AND ", conditions))
        + clause("GROUP BY", String.join(", ", keys))
        + clause("ORDER BY", order);
  }

  private static String clause(String keyword, String text) {
    return text.isEmpty() ? "" : " " + keyword + " " + text;
  }
}
