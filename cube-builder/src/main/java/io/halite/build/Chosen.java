package io.halite.build;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.halite.catalog.CatalogVersion;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.TextForms;
import io.halite.engine.expr.value.NumberText;
import io.halite.error.ErrorCode;
import io.halite.error.NearMiss;
import io.halite.model.DataModel;
import io.halite.model.ModelDefinition;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.ModelResolver;
import io.halite.segment.Granularity;
import io.halite.segment.SegmentRange;
import io.halite.table.Names;
import io.halite.type.DataType;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The segments that a request names.
 *
 * @param values for some columns of the second partition level, by position, the wanted values
 */
record Chosen(SegmentRange range, Map<Integer, Set<@Nullable String>> values)
    implements Serializable {
  /** Fails if the request names what its model lacks. */
  static Chosen of(BuildRequest request, CatalogVersion version) {
    DataModel model = version.requireModel(request.model());
    ModelDefinition.Partition partition = model.definition().partition();
    Map<Integer, Set<@Nullable String>> values = new HashMap<>();
    if (partition == null) {
      if (!request.range().equals(SegmentRange.ALL) || !request.only().values().isEmpty()) {
        throw ErrorCode.WRONG_OBJECT_TYPE.error(
            "model "
                + Names.quote(model.name())
                + " has no partition column; leave out FROM and TO, UNDATED and WHERE");
      }
    } else if (!request.only().values().isEmpty()) {
      List<Expr> thenBy =
          requireNonNull(ModelResolver.resolve(model, version).partitioning()).thenBy();
      request
          .only()
          .values()
          .forEach(
              (name, texts) -> {
                int level = levelOf(name, partition.thenBy(), model);
                values.merge(
                    level,
                    inStoredForm(texts, thenBy.get(level).type()),
                    (some, others) -> new HashSet<>(Sets.intersection(some, others)));
              });
    }
    return new Chosen(request.range(), values);
  }

  private static int levelOf(String name, List<String> thenBy, DataModel model) {
    List<String> named = Lists.filter(thenBy, sql -> Names.same(name, sql));
    if (named.isEmpty()) {
      named = Lists.filter(thenBy, sql -> Names.same(name, lastName(sql)));
    }
    if (named.size() > 1 && !named.contains(name)) {
      throw ErrorCode.AMBIGUOUS_COLUMN.error(
          Names.quote(name) + " could be " + String.join(" or ", Lists.map(named, Names::quote)));
    }
    if (!named.isEmpty()) {
      return thenBy.indexOf(named.size() == 1 ? named.get(0) : name);
    }
    throw ErrorCode.UNDEFINED_COLUMN.error(
        Names.quote(name)
            + " is not in the then_by of model "
            + Names.quote(model.name())
            + (thenBy.isEmpty() ? ", which has none" : NearMiss.hint(name, thenBy)));
  }

  private static String lastName(String sql) {
    return sql.substring(sql.lastIndexOf('.') + 1).replace("\"", "");
  }

  private static Set<@Nullable String> inStoredForm(List<@Nullable String> texts, DataType type) {
    Set<@Nullable String> stored = new HashSet<>();
    for (String text : texts) {
      String form = text == null ? null : TextForms.format(TextForms.parse(text, type), type);
      // Rounding a number would name the segments of another.
      if (text != null && type.isExact() && !isSameNumber(text, requireNonNull(form))) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            TextForms.excerpt(text) + " has more decimal places than a value of " + type);
      }
      stored.add(form);
    }
    return stored;
  }

  private static boolean isSameNumber(String text, String stored) {
    BigDecimal written = NumberText.decimal(text);
    return written == null || written.compareTo(new BigDecimal(stored)) == 0;
  }

  /** The words that make a statement name some ranges, and as little else as can be. */
  static String words(List<SegmentRange> ranges, ModelDefinition model) {
    ModelDefinition.Partition partition = model.partition();
    if (partition == null) {
      return "";
    }
    List<SegmentRange> dated = Lists.filter(ranges, r -> r.kind() == SegmentRange.Kind.TIME);
    StringBuilder words = new StringBuilder(dated.isEmpty() ? " UNDATED" : "");
    if (!dated.isEmpty()) {
      LocalDate from = Collections.min(Lists.map(dated, SegmentRange::firstDay));
      LocalDate to = Collections.max(Lists.map(dated, SegmentRange::endDay));
      words.append(" FROM '").append(from).append("' TO '").append(to).append('\'');
    }
    for (int level = 0; level < partition.thenBy().size(); level++) {
      Set<String> literals = new LinkedHashSet<>();
      for (SegmentRange range : dated.isEmpty() ? ranges : dated) {
        String value = range.values().get(level);
        literals.add(value == null ? "NULL" : TextForms.literal(value));
      }
      words.append(level == 0 ? " WHERE " : " AND ");
      words.append(Names.quote(partition.thenBy().get(level)));
      words.append(" IN (").append(String.join(", ", literals)).append(')');
    }
    return words.toString();
  }

  boolean overlaps(SegmentRange segment) {
    return range.overlaps(segment) && hasValues(segment);
  }

  boolean encloses(SegmentRange segment) {
    return range.encloses(segment) && hasValues(segment);
  }

  /** The whole days, months or years that are named with all their rows; none or one range. */
  List<SegmentRange> wholePeriods(ModelDefinition model) {
    ModelDefinition.Partition partition = model.partition();
    if (partition == null || !values.isEmpty() || range.kind() == SegmentRange.Kind.NULLS) {
      return List.of();
    }
    Granularity unit = partition.segment();
    long start =
        range.start() == Long.MIN_VALUE ? range.start() : unit.rangeOf(range.start() - 1).end();
    long end = range.end() == Long.MAX_VALUE ? range.end() : unit.rangeOf(range.end()).start();
    return start < end ? List.of(SegmentRange.of(start, end)) : List.of();
  }

  private boolean hasValues(SegmentRange segment) {
    for (Map.Entry<Integer, Set<@Nullable String>> level : values.entrySet()) {
      // A segment of an earlier definition may have fewer.
      if (level.getKey() >= segment.values().size()
          || !level.getValue().contains(segment.values().get(level.getKey()))) {
        return false;
      }
    }
    return true;
  }
}
