package io.halite.planner.advise;

import static java.util.Objects.requireNonNull;

import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.value.TimeFormat;
import io.halite.engine.expr.value.Times;
import io.halite.model.ModelDefinition;
import io.halite.model.ModelDefinition.Join;
import io.halite.model.ModelDefinition.JoinType;
import io.halite.model.ModelDefinition.Partition;
import io.halite.model.ShortForm;
import io.halite.planner.logical.Relation;
import io.halite.planner.model.ModelResolver;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.Granularity;
import io.halite.sql.parser.Tokens;
import io.halite.storage.scan.TableStatistics;
import io.halite.table.Names;
import io.halite.type.Bounds;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Makes a model with no index yet from the joins of some shapes of one fact table. */
final class InferredModel {
  /** Smaller segments would cost each query more than they save a build. */
  private static final long LEAST_SEGMENT_ROWS = 250_000;

  private static final int LEAST_YEARS = 3;

  /** A longer span has dates that stand for "never" or "unknown". */
  private static final int MOST_YEARS = 40;

  private static final String INTEGER_DATES = "yyyyMMdd";

  private record Use(Star star, Star.Link link) {}

  private InferredModel() {}

  /** Its name is added to the folded {@code names}. */
  static ResolvedModel of(List<Shape> shapes, Set<String> names, Site site) {
    Relation.Table fact = shapes.get(0).star.fact();
    Set<String> taken = new HashSet<>();
    Map<String, String> aliases =
        new HashMap<>(Map.of("", Names.unique(fact.name().name(), taken)));
    Map<String, Use> uses = new LinkedHashMap<>();
    for (Shape shape : shapes) {
      for (Star.Link link : shape.star.links()) {
        // The kinds differ only where every row matches, and then a left join serves for longer.
        uses.merge(
            link.key(),
            new Use(shape.star, link),
            (first, next) ->
                first.link.input().isInner() && !next.link.input().isInner() ? next : first);
        aliases.computeIfAbsent(link.key(), key -> Names.unique(link.table().name().name(), taken));
      }
    }
    ShortForm form =
        new ShortForm(
            Names.unique("advised_" + Names.slug(fact.name().name()), names),
            fact.name(),
            aliases.get(""));
    uses.forEach(
        (key, use) -> {
          IntFunction<String> columns =
              id ->
                  use.star.column(
                      id,
                      (path, name) ->
                          Tokens.quoteIfNeeded(requireNonNull(aliases.get(path)))
                              + "."
                              + Tokens.quoteIfNeeded(name));
          form.join(
              new Join(
                  use.link.table().name(),
                  requireNonNull(aliases.get(key)),
                  use.link.input().isInner() ? JoinType.INNER : JoinType.LEFT,
                  SqlText.spellings(Exprs.and(use.link.on()), columns).get(0)));
        });
    ZoneId zone = shapes.get(0).query.zone();
    ModelDefinition definition =
        form.build(
                null,
                partition(shapes, site),
                zone.equals(ZoneOffset.UTC) ? ModelDefinition.DEFAULT_ZONE : zone)
            .asAdvised(List.of());
    return ModelResolver.resolve(ModelResolver.compile(definition, site.version), site.version);
  }

  /** By the date of the fact table's that most of the queries use, if at least half of them do. */
  private static @Nullable Partition partition(List<Shape> shapes, Site site) {
    Relation.Table fact = shapes.get(0).star.fact();
    TableStatistics statistics = site.statistics(fact);
    Partition best = null;
    long mostRuns = (shapes.stream().mapToLong(shape -> shape.query.runs()).sum() - 1) / 2;
    int width = Math.min(site.definition(fact).columns().size(), statistics.columns().size());
    for (int i = 0; i < width; i++) {
      int position = i;
      DataType type = fact.columns().get(i).type();
      Granularity granularity =
          granularity(type, statistics.columns().get(i).bounds(), statistics.rows());
      long runs =
          granularity == null
              ? 0
              : shapes.stream()
                  .filter(
                      shape ->
                          Exprs.columns(shape.expressions())
                              .get(shape.star.fact().columns().get(position).index()))
                  .mapToLong(shape -> shape.query.runs())
                  .sum();
      if (granularity != null && runs > mostRuns) {
        mostRuns = runs;
        String column =
            Tokens.quoteIfNeeded(fact.name().name())
                + "."
                + Tokens.quoteIfNeeded(fact.columnNames().get(i));
        best = new Partition(column, type.isInteger() ? INTEGER_DATES : null, granularity);
      }
    }
    return best;
  }

  private static @Nullable Granularity granularity(DataType type, Bounds bounds, long rows) {
    Long first = day(type, bounds.min());
    Long last = day(type, bounds.max());
    if (first == null || last == null) {
      return null;
    }
    double years = (double) (last - first) / 365;
    double segments = years >= LEAST_YEARS ? years : years * 12;
    if (years > MOST_YEARS
        || segments < 2
        || (double) rows / segments < (double) LEAST_SEGMENT_ROWS) {
      return null;
    }
    return years >= LEAST_YEARS ? Granularity.YEAR : Granularity.MONTH;
  }

  /** Null unless the value is a time, or a whole number that reads as a date of this age. */
  private static @Nullable Long day(DataType type, @Nullable Object bound) {
    if (!(bound instanceof Long value)) {
      return null;
    }
    if (type.isInteger() && value >= 1900_01_01 && value <= 2100_01_01) {
      Object time =
          TimeFormat.forReading(INTEGER_DATES, TimeFormat.Dialect.JAVA).parse(value.toString());
      return time instanceof Long micros ? (Long) Times.day(micros) : null;
    }
    if (type.kind() == TypeKind.TIMESTAMP || type.kind() == TypeKind.TIMESTAMP_TZ) {
      return Times.day(value);
    }
    return type.kind() == TypeKind.DATE ? value : null;
  }
}
