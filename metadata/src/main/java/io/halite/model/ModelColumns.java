package io.halite.model;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.error.NearMiss;
import io.halite.model.ExpressionResolver.Resolved;
import io.halite.table.Names;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Numbers the dimensions and measures of a definition, keeping the ids of the one it replaces. */
final class ModelColumns {
  private static final String ROW_COUNT = "COUNT(*)";

  private final ModelDefinition definition;
  private final ExpressionResolver resolver;
  private final Map<String, Dimension> dimensionsBySql = new HashMap<>();
  private final Map<Object, Dimension> dimensions = new LinkedHashMap<>();
  private final Map<Object, Measure> measures = new LinkedHashMap<>();
  private final Map<String, List<Integer>> measuresByName = new HashMap<>();
  private final Map<Object, Integer> oldDimensionIds = new HashMap<>();
  private final Map<Object, Integer> oldMeasureIds = new HashMap<>();
  private final Map<String, List<Integer>> measuresBySql = new HashMap<>();
  private final List<Integer> namedMeasureIds;
  private final int rowCountId;
  private int nextDimensionId;
  private int nextMeasureId;

  ModelColumns(ModelDefinition definition, ExpressionResolver resolver, @Nullable DataModel old) {
    this.definition = definition;
    this.resolver = resolver;
    if (old != null) {
      nextDimensionId = old.nextDimensionId();
      nextMeasureId = old.nextMeasureId();
      for (Dimension dimension : old.dimensions()) {
        recall(oldDimensionIds, dimension.id(), () -> List.of(resolver.dimension(dimension.sql())));
      }
      for (Measure measure : old.measures()) {
        recall(oldMeasureIds, measure.id(), () -> resolver.measure(measure.sql()));
      }
    }
    rowCountId = store("row_count", resolver.measure(ROW_COUNT).get(0));
    definition
        .measures()
        .forEach((name, sql) -> measuresByName.put(Names.fold(name), addMeasure(name, sql)));
    namedMeasureIds = measures.values().stream().map(Measure::id).sorted().toList();
  }

  /** The ids of some dimensions, in order and without repeats. */
  List<Integer> dimensionIds(List<String> texts) {
    return texts.stream().map(text -> dimension(text).id()).distinct().toList();
  }

  DataType typeOf(String text) {
    return dimension(text).type();
  }

  /** The ids of dimensions that must be among those that {@code scope} describes. */
  List<Integer> dimensionIds(List<String> texts, String place, List<Integer> among, String scope) {
    for (int i = 0; i < texts.size(); i++) {
      String text = texts.get(i);
      String at = place + "[" + i + "]";
      if (!among.contains(dimension(text).id())) {
        List<String> names =
            dimensions.values().stream()
                .filter(dimension -> among.contains(dimension.id()))
                .map(Dimension::name)
                .toList();
        throw ErrorCode.INVALID_DEFINITION
            .error(Names.quote(text) + " is not in " + scope + NearMiss.hint(text, names))
            .at(at);
      }
    }
    return dimensionIds(texts);
  }

  /**
   * The stored measures behind some names or aggregates, or all names for null, in ascending order.
   */
  List<Integer> measureIds(@Nullable List<String> names, String place) {
    if (names == null) {
      return namedMeasureIds;
    }
    Set<Integer> ids = new TreeSet<>(List.of(rowCountId));
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      List<Integer> stored = measuresByName.get(Names.fold(name));
      if (stored == null && name.contains("(")) {
        stored = measuresBySql.computeIfAbsent(name, sql -> addMeasure(sql, sql));
      }
      if (stored == null) {
        String hint = NearMiss.hint(name, definition.measures().keySet());
        throw ErrorCode.UNDEFINED_OBJECT
            .error("the model has no measure named " + Names.quote(name) + hint)
            .at(place + "[" + i + "]");
      }
      ids.addAll(stored);
    }
    return List.copyOf(ids);
  }

  DataModel toModel(String id, IndexPlan plan) {
    return new DataModel(
        id,
        definition,
        List.copyOf(dimensions.values()),
        List.copyOf(measures.values()),
        plan,
        nextDimensionId,
        nextMeasureId);
  }

  private Dimension dimension(String sql) {
    Dimension dimension = dimensionsBySql.get(sql);
    if (dimension == null) {
      Resolved resolved = HaliteException.within("dimension " + sql, () -> resolver.dimension(sql));
      dimension = dimensions.get(resolved.key());
      if (dimension == null) {
        Integer old = oldDimensionIds.get(resolved.key());
        int id = old == null ? nextDimensionId++ : old;
        dimension = new Dimension(id, sql, resolved.sql(), resolved.type());
        dimensions.put(resolved.key(), dimension);
      }
      dimensionsBySql.put(sql, dimension);
    }
    return dimension;
  }

  private List<Integer> addMeasure(String name, String sql) {
    List<Resolved> parts = HaliteException.within("measure " + name, () -> resolver.measure(sql));
    List<Integer> ids = new ArrayList<>();
    for (Resolved part : parts) {
      ids.add(store(parts.size() == 1 ? name : part.sql(), part));
    }
    return ids;
  }

  private int store(String name, Resolved resolved) {
    Measure measure = measures.get(resolved.key());
    if (measure == null) {
      Integer old = oldMeasureIds.get(resolved.key());
      measure =
          new Measure(old == null ? nextMeasureId++ : old, name, resolved.sql(), resolved.type());
      measures.put(resolved.key(), measure);
    }
    return measure.id();
  }

  private static void recall(Map<Object, Integer> ids, int id, Supplier<List<Resolved>> meaning) {
    try {
      List<Resolved> parts = meaning.get();
      if (parts.size() == 1) {
        ids.putIfAbsent(parts.get(0).key(), id);
      }
    } catch (HaliteException meaningless) {
      // The edit took away something that the old text named, so its id retires.
    }
  }
}
