package io.halite.benchmark;

import com.google.common.base.Splitter;
import io.halite.sample.Star;
import io.halite.sample.Star.Measure;
import io.halite.sample.StarQuery;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Named queries in whose filters each {@code ?} stands for a value of the filter's dimension. */
final class Dashboard {
  private static final Pattern PLACE = Pattern.compile("\\?");
  private static final Splitter COMMAS = Splitter.on(',').trimResults().omitEmptyStrings();

  private final Star star;
  private final Map<String, StarQuery> templates = new LinkedHashMap<>();

  Dashboard(Star star) {
    this.star = star;
  }

  /** Every group, in order. Groups and measures are names between commas. */
  Dashboard all(String name, String groups, String measures, String... filters) {
    return add(name, groups, measures, groups, filters);
  }

  /** The twenty groups with the most of one measure. */
  Dashboard top(String name, String groups, String measure, String... filters) {
    return add(name, groups, measure, measure + " DESC, " + groups + " LIMIT 20", filters);
  }

  private Dashboard add(
      String name, String groups, String measures, String order, String... filters) {
    List<String> names = COMMAS.splitToList(measures);
    List<Measure> outputs =
        star.measures().stream().filter(each -> names.contains(each.column())).toList();
    templates.put(
        name, star.query(COMMAS.splitToList(groups), outputs, Arrays.asList(filters), order));
    return this;
  }

  Map<String, StarQuery> draw(Literals literals, Random random) {
    Map<String, StarQuery> queries = new LinkedHashMap<>();
    templates.forEach(
        (name, template) -> {
          List<String> filters = new ArrayList<>();
          for (String filter : template.filters()) {
            int places = (int) PLACE.matcher(filter).results().count();
            Iterator<String> values =
                literals.draw(StarQuery.columnsIn(filter).get(0), places, random).iterator();
            filters.add(
                PLACE.matcher(filter).replaceAll(place -> Matcher.quoteReplacement(values.next())));
          }
          queries.put(
              name, star.query(template.groups(), template.measures(), filters, template.order()));
        });
    return queries;
  }
}
