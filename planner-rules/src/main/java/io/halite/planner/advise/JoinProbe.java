package io.halite.planner.advise;

import io.halite.engine.expr.Exprs;
import io.halite.planner.logical.Lists;
import io.halite.table.Names;
import io.halite.table.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;

/** Counts, over all the data, whether a join drops or repeats rows of its fact table. */
final class JoinProbe {
  private record Counts(long rows, long matched) {}

  private record Path(TableName fact, Set<String> links) {}

  private final Site site;
  private final Map<Path, Counts> known = new HashMap<>();

  JoinProbe(Site site) {
    this.site = site;
  }

  /** Whether a query without this join has the same rows as one with it. */
  boolean isLossless(Shape shape, Star.Link link) {
    Counts with = count(shape, Lists.concat(link.parents(), List.of(link)));
    return with.rows == count(shape, link.parents()).rows
        && (with.matched == with.rows || !link.input().isInner());
  }

  /** Of the fact table and some left joins, the last of which is the one that is matched or not. */
  private Counts count(Shape shape, List<Star.Link> links) {
    Star star = shape.star;
    return known.computeIfAbsent(
        new Path(star.fact().name(), Set.copyOf(Lists.map(links, Star.Link::key))),
        absent -> {
          List<String> keys = Lists.map(links, Star.Link::key);
          IntFunction<String> names =
              id ->
                  star.column(
                      id, (key, name) -> "t" + (keys.indexOf(key) + 1) + "." + Names.quote(name));
          StringBuilder from = new StringBuilder(star.fact().name().toSql() + " AS t0");
          String matched = "*";
          for (Star.Link link : links) {
            from.append(
                " LEFT JOIN "
                    + link.table().name().toSql()
                    + " AS t"
                    + (keys.indexOf(link.key()) + 1));
            from.append(" ON " + SqlText.spellings(Exprs.and(link.on()), names).get(0));
            matched = SqlText.spellings(link.matched(), names).get(0);
          }
          long[] counts =
              site.count(
                  "SELECT COUNT(*), COUNT(" + matched + ") FROM " + from, shape.query.zone());
          return new Counts(counts[0], counts[1]);
        });
  }
}
