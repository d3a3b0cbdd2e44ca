package io.halite.model;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.error.NearMiss;
import io.halite.model.IndexPlanBuilder.Origin;
import io.halite.model.ModelDefinition.AggregateIndex;
import io.halite.model.ModelDefinition.Arrangement;
import io.halite.model.ModelDefinition.Index;
import io.halite.table.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Edits a model so that each layout which no edit names keeps its id, and with that its files. An
 * index that stored "all measures", or the base index, is spelled out where it would change.
 */
public final class ModelEditor {
  private final DataModel model;
  private final ModelDefinition old;
  private final ExpressionResolver resolver;
  private final Map<String, String> measures;
  private final List<AggregationGroup> groups;
  private final List<List<String>> exclude;
  private final List<Index> indexes;

  /** The ids of the layouts that are meant to go. */
  private final Set<Long> dropped = new TreeSet<>();

  private boolean dropsMeasure;

  private ModelEditor(DataModel model, ExpressionResolver resolver) {
    this.model = model;
    this.old = model.definition();
    this.resolver = resolver;
    measures = new LinkedHashMap<>(old.measures());
    groups = new ArrayList<>(old.aggregationGroups());
    exclude = new ArrayList<>(old.exclude());
    indexes = new ArrayList<>(old.indexes());
  }

  /** {@code resolver} is the model's own. Layouts are dropped first, and the rest is in order. */
  public static DataModel edit(
      DataModel model, List<ModelEdit> edits, ExpressionResolver resolver) {
    ModelEditor editor = new ModelEditor(model, resolver);
    try {
      editor.dropLayouts(edits);
      edits.forEach(editor::apply);
    } catch (HaliteException e) {
      throw e.at("model " + Names.quote(model.name()));
    }
    return editor.compile();
  }

  private void dropLayouts(List<ModelEdit> edits) {
    for (ModelEdit edit : edits) {
      if (edit instanceof ModelEdit.DropLayout drop) {
        if (!model.indexPlan().layoutIds().contains(drop.id())) {
          throw ErrorCode.UNDEFINED_OBJECT.error(
              "there is no layout " + drop.id() + "; sys.layouts lists them");
        }
        dropped.add(drop.id());
      }
    }
    if (dropped.isEmpty()) {
      return;
    }
    IndexPlanBuilder plan = ModelCompiler.replay(model, resolver);
    NavigableSet<Integer> entries = new TreeSet<>();
    for (LayoutEntity layout : model.indexPlan().layouts()) {
      if (dropped.contains(layout.id())) {
        for (Origin origin : plan.originsOf(model.indexPlan().indexOf(layout), layout)) {
          if (origin.entry() >= 0) {
            entries.add(origin.entry());
          } else if (!origin.advised()) {
            exclude(layout);
          }
        }
      }
    }
    entries.descendingSet().forEach(position -> indexes.remove((int) position));
  }

  /** A group has no other way to leave out one of its sets. */
  private void exclude(LayoutEntity generated) {
    List<Integer> dimensions = model.indexPlan().indexOf(generated).dimensions();
    for (LayoutEntity other : model.indexPlan().layouts()) {
      if (!other.isTable()
          && !dropped.contains(other.id())
          && model.indexPlan().indexOf(other).dimensions().equals(dimensions)) {
        throw ErrorCode.DEPENDENT_OBJECTS.error(
            "layout "
                + generated.id()
                + " is generated, and can be left out only together with layout "
                + other.id()
                + ", which has the same dimensions");
      }
    }
    List<String> texts = texts(dimensions);
    if (!exclude.contains(texts)) {
      exclude.add(texts);
    }
  }

  private void apply(ModelEdit edit) {
    if (edit instanceof ModelEdit.AddIndex add) {
      addIndex(add.index());
    } else if (edit instanceof ModelEdit.AddMeasure add) {
      if (measures.keySet().stream().anyMatch(name -> Names.same(name, add.name()))) {
        throw ErrorCode.DUPLICATE_OBJECT.error(
            "a measure named " + Names.quote(add.name()) + " exists already");
      }
      List<String> all = List.copyOf(measures.keySet());
      replaceMeasureLists(names -> names == null ? all : names);
      measures.put(add.name(), add.sql());
    } else if (edit instanceof ModelEdit.DropMeasure drop) {
      if (!measures.keySet().removeIf(name -> Names.same(name, drop.name()))) {
        throw ErrorCode.UNDEFINED_OBJECT.error(
            "the model has no measure named "
                + Names.quote(drop.name())
                + NearMiss.hint(drop.name(), measures.keySet()));
      }
      dropsMeasure = true;
      replaceMeasureLists(
          names ->
              names == null
                  ? null
                  : names.stream().filter(name -> !Names.same(name, drop.name())).toList());
    }
  }

  private void addIndex(Index index) {
    if (index instanceof AggregateIndex aggregate && !exclude.isEmpty()) {
      Set<Object> keys = keys(aggregate.dimensions());
      if (exclude.removeIf(texts -> keys(texts).equals(keys)) && index.advised()) {
        throw ErrorCode.INVALID_DEFINITION.error(
            "its \"exclude\" rules out an index of these dimensions");
      }
    }
    if (!indexes.contains(index)) {
      indexes.add(index);
    }
  }

  private Set<Object> keys(List<String> dimensions) {
    Set<Object> keys = new HashSet<>();
    dimensions.forEach(text -> keys.add(resolver.dimension(text).key()));
    if (old.partition() != null) {
      old.partition().thenBy().forEach(text -> keys.add(resolver.dimension(text).key()));
    }
    return keys;
  }

  private void replaceMeasureLists(
      Function<@Nullable List<String>, @Nullable List<String>> change) {
    groups.replaceAll(
        group ->
            new AggregationGroup(
                group.includes(),
                change.apply(group.measures()),
                group.mandatory(),
                group.hierarchies(),
                group.joints(),
                group.dimCap(),
                group.arrangement()));
    indexes.replaceAll(
        index ->
            index instanceof AggregateIndex each
                ? new AggregateIndex(
                    each.dimensions(),
                    change.apply(each.measures()),
                    each.arrangement(),
                    each.advised())
                : index);
  }

  private DataModel compile() {
    DataModel edited = compile(old.baseIndex());
    List<LayoutEntity> lost = lost(edited);
    if (lost.isEmpty() || dropsMeasure) {
      return edited;
    }
    // Only the base index, or the grand total that stands in for it, depends on the others.
    for (LayoutEntity layout : lost) {
      List<String> stored =
          model.indexPlan().indexOf(layout).measures().stream()
              .filter(id -> id != model.rowCount().id())
              .map(model::measure)
              .map(measure -> measures.containsKey(measure.name()) ? measure.name() : measure.sql())
              .toList();
      indexes.add(new AggregateIndex(texts(layout.dimensions()), stored, Arrangement.DEFAULT));
    }
    return compile(/* base= */ false);
  }

  private DataModel compile(boolean base) {
    ModelDefinition edited =
        DefinitionBuilder.copyOf(old)
            .measures(measures)
            .aggregationGroups(groups)
            .baseIndex(base)
            .exclude(exclude)
            .indexes(indexes)
            .build();
    return ModelCompiler.compile(edited, resolver, model);
  }

  private List<LayoutEntity> lost(DataModel edited) {
    Set<Long> kept = edited.indexPlan().layoutIds();
    return model.indexPlan().layouts().stream()
        .filter(layout -> !kept.contains(layout.id()) && !dropped.contains(layout.id()))
        .filter(layout -> !model.indexPlan().isAdvised(layout))
        .toList();
  }

  private List<String> texts(List<Integer> dimensions) {
    return dimensions.stream().map(id -> model.dimension(id).name()).toList();
  }
}
