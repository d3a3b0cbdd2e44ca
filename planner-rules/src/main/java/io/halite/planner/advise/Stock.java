package io.halite.planner.advise;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import io.halite.catalog.CatalogVersion;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.model.DataModel;
import io.halite.model.IndexPlan;
import io.halite.model.LayoutEntity;
import io.halite.model.ModelDefinition.Index;
import io.halite.model.Policies;
import io.halite.planner.logical.Lists;
import io.halite.planner.size.Size;
import io.halite.segment.BloomIndex;
import io.halite.segment.DataFile;
import io.halite.segment.Dataflow;
import io.halite.segment.LayoutFiles;
import io.halite.sql.parser.Tokens;
import io.halite.table.TableName;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The advisor's present indexes: what they take, and which of them may go. */
final class Stock {
  /** One layout of a model. */
  record Item(String model, long layoutId) {
    static Item of(LayoutProposal present) {
      return new Item(present.host().name(), present.layout.id());
    }
  }

  private static final String UNUSED = "none of the queries can use it";
  private static final String NO_ROOM = "the budget has no room for it";

  private final Site site;

  /** Those that are to stay, so far. */
  private final Map<Item, Size> layouts = new LinkedHashMap<>();

  private final List<BloomIndex> blooms = new ArrayList<>();
  private final Map<Item, String> droppedLayouts = new HashMap<>();
  private final Map<BloomIndex, String> droppedBlooms = new LinkedHashMap<>();

  Stock(Site site) {
    this.site = site;
    if (site.mandate.ownsBudget()) {
      for (DataModel model : site.version.models()) {
        for (LayoutEntity layout :
            Lists.filter(model.indexPlan().layouts(), model.indexPlan()::isAdvised)) {
          layouts.put(new Item(model.name(), layout.id()), built(site.version, model, layout.id()));
        }
      }
      site.version.indexes().stream().filter(BloomIndex::advised).forEach(blooms::add);
    }
  }

  static Size built(CatalogVersion version, DataModel model, long layoutId) {
    List<LayoutFiles> files =
        version.dataflow(model.name()).segments().stream()
            .flatMap(segment -> segment.runs().stream())
            .map(run -> run.layouts().get(layoutId))
            .filter(Objects::nonNull)
            .toList();
    return new Size(
        files.stream().mapToLong(LayoutFiles::rows).sum(),
        files.stream().mapToLong(LayoutFiles::bytes).sum());
  }

  /** What an advisor's model stores beside its layouts. */
  private long overhead(DataModel model) {
    Dataflow dataflow = site.version.dataflow(model.name());
    return model.definition().advised()
        ? DataFile.totalBytes(dataflow.allFiles()) - DataFile.totalBytes(dataflow.dataFiles())
        : 0;
  }

  /** The bytes of all that stays, less these layouts. */
  long bytesWithout(Set<Item> others) {
    long bytes = blooms.stream().mapToLong(index -> DataFile.totalBytes(index.files())).sum();
    bytes +=
        Maps.filterKeys(layouts, item -> !others.contains(item)).values().stream()
            .mapToLong(Size::bytes)
            .sum();
    return bytes
        + layouts.keySet().stream()
            .map(Item::model)
            .distinct()
            .map(site.version::requireModel)
            .mapToLong(this::overhead)
            .sum();
  }

  boolean keeps(Item item) {
    return !droppedLayouts.containsKey(item);
  }

  /** Frozen segments may hold the only copy of their rows. */
  private boolean mayDrop(Item item) {
    return layouts.containsKey(item) && !site.isFrozen(site.version.requireModel(item.model));
  }

  private void drop(Item item, String reason) {
    if (mayDrop(item)) {
      layouts.remove(item);
      droppedLayouts.put(item, reason);
    }
  }

  void evict(Item item) {
    drop(item, NO_ROOM);
  }

  void dropUnused(Set<Item> useful, List<Shape> shapes) {
    Set<TableName> read = new HashSet<>(Lists.map(shapes, shape -> shape.star.fact().name()));
    Predicate<TableName> isKnown =
        switch (site.mandate.evidence()) {
          case NONE -> table -> false;
          case ITS_TABLES -> read::contains;
          case ALL -> table -> true;
        };
    for (DataModel model : site.version.models()) {
      for (LayoutEntity layout : model.indexPlan().layouts()) {
        Item item = new Item(model.name(), layout.id());
        if (isKnown.test(model.definition().fact())
            && !useful.contains(item)
            && !site.mandate.inUse().test(model, layout)) {
          drop(item, UNUSED);
        }
      }
    }
    for (BloomIndex index :
        Lists.filter(
            blooms,
            index ->
                isKnown.test(index.table())
                    && !site.mandate.bloomInUse().test(index)
                    && shapes.stream().noneMatch(shape -> mayUse(shape, index)))) {
      blooms.remove(index);
      droppedBlooms.put(index, UNUSED);
    }
  }

  /**
   * A join's keys are looked up in a Bloom index too, so any condition on its column may use it.
   */
  private static boolean mayUse(Shape shape, BloomIndex index) {
    List<Expr> conditions = new ArrayList<>(shape.question.block().conjuncts());
    shape.question.block().inputs().forEach(input -> conditions.addAll(input.on()));
    BitSet tested = Exprs.columns(conditions);
    return shape.star.tables().stream()
        .filter(table -> table.name().equals(index.table()))
        .anyMatch(
            table -> {
              int position = table.columnNames().indexOf(index.column().get(0));
              return position >= 0 && tested.get(table.columns().get(position).index());
            });
  }

  /** Drops what is not among the weighed layouts, the largest first, until that much alone fits. */
  void shrinkTo(long budget, Set<Item> weighed) {
    List<Item> largestFirst =
        Lists.filter(List.copyOf(layouts.keySet()), item -> !weighed.contains(item));
    largestFirst.sort(Comparator.comparingLong(item -> -requireNonNull(layouts.get(item)).bytes()));
    for (Item item : largestFirst) {
      if (bytesWithout(weighed) > budget) {
        evict(item);
      }
    }
    blooms.sort(Comparator.comparingLong(index -> DataFile.totalBytes(index.files())));
    while (!blooms.isEmpty() && bytesWithout(weighed) > budget) {
      droppedBlooms.put(blooms.remove(blooms.size() - 1), NO_ROOM);
    }
  }

  /** The statements. {@code extended} names the models that get new indexes. */
  List<Advice> drops(Set<String> extended) {
    List<Advice> advice = new ArrayList<>();
    for (DataModel model : site.version.models()) {
      List<Item> items =
          Lists.filter(
              Lists.map(model.indexPlan().layouts(), layout -> new Item(model.name(), layout.id())),
              droppedLayouts::containsKey);
      boolean all =
          items.size() == model.indexPlan().layouts().size() && !extended.contains(model.name());
      if (all
          && model.definition().advised()
          && model.definition().policies().equals(Policies.NONE)
          && !site.hasGrants(model)) {
        String reason = requireNonNull(droppedLayouts.get(items.get(0)));
        advice.add(
            freeing(
                Advice.Action.DROP_MODEL,
                model,
                "DROP MODEL " + Tokens.quoteIfNeeded(model.name()),
                reason,
                items,
                overhead(model)));
      } else if (model.definition().indexes().stream().anyMatch(Index::advised)) {
        for (Item item : items) {
          advice.add(
              dropLayouts(
                  Advice.Action.DROP_INDEX,
                  model,
                  List.of(item),
                  requireNonNull(droppedLayouts.get(item))));
        }
      }
      review(model).ifPresent(advice::add);
    }
    droppedBlooms.forEach(
        (index, reason) ->
            advice.add(
                new Advice(
                    Advice.Action.DROP_INDEX,
                    index.table().toString(),
                    "DROP INDEX " + Tokens.quoteIfNeeded(index.name()),
                    reason,
                    List.of(),
                    new Advice.Effect(new Size(0, -DataFile.totalBytes(index.files())), 0, 0),
                    -1)));
    return advice;
  }

  /** The indexes of a person's that were never read, where others of the same model were. */
  private Optional<Advice> review(DataModel model) {
    IndexPlan plan = model.indexPlan();
    Set<List<Integer>> used = new HashSet<>();
    for (LayoutEntity layout : plan.layouts()) {
      if (plan.isAdvised(layout) || site.mandate.everUsed().test(model, layout)) {
        used.add(plan.indexOf(layout).dimensions());
      }
    }
    List<Item> idle =
        plan.layouts().stream()
            .filter(
                layout ->
                    !used.contains(plan.indexOf(layout).dimensions())
                        && built(site.version, model, layout.id()).bytes() > 0)
            .map(layout -> new Item(model.name(), layout.id()))
            .toList();
    return used.isEmpty() || idle.isEmpty() || site.isFrozen(model)
        ? Optional.empty()
        : Optional.of(
            dropLayouts(
                Advice.Action.REVIEW,
                model,
                idle,
                "no query has ever read them; a person defined them, so APPLY leaves them"));
  }

  private Advice dropLayouts(
      Advice.Action action, DataModel model, List<Item> items, String reason) {
    String clauses =
        items.stream().map(item -> " DROP LAYOUT " + item.layoutId).collect(joining(","));
    return freeing(
        action,
        model,
        "ALTER MODEL " + Tokens.quoteIfNeeded(model.name()) + clauses,
        reason,
        items,
        0);
  }

  private Advice freeing(
      Advice.Action action,
      DataModel model,
      String statement,
      String reason,
      List<Item> items,
      long more) {
    List<Size> sizes = Lists.map(items, item -> built(site.version, model, item.layoutId));
    Size freed =
        new Size(
            -sizes.stream().mapToLong(Size::rows).sum(),
            -sizes.stream().mapToLong(Size::bytes).sum() - more);
    return new Advice(
        action, model.name(), statement, reason, List.of(), new Advice.Effect(freed, 0, 0), -1);
  }
}
