package io.halite.planner.model;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.halite.catalog.CatalogVersion;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.model.DataModel;
import io.halite.model.IndexEntity;
import io.halite.model.IndexPlan;
import io.halite.model.LayoutEntity;
import io.halite.planner.logical.Lists;
import io.halite.segment.Dataflow;
import io.halite.segment.Run;
import io.halite.segment.Segment;
import io.halite.segment.SegmentRange;
import io.halite.storage.Storage;
import io.halite.table.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Keeps edits of the catalog from losing history that no source file may hold any more. */
public final class FrozenRows {
  private FrozenRows() {}

  /**
   * Checks an edit of schemas, tables, views or models, and gives the version to commit. It fails
   * if a frozen segment would lose an index that none of its remaining intact ones covers.
   *
   * @param force go ahead, and drop the frozen segments that have nothing left
   */
  public static CatalogVersion guard(
      CatalogVersion before, CatalogVersion after, boolean force, Storage storage) {
    CatalogVersion checked = after;
    for (DataModel model : before.models()) {
      List<Segment> frozen =
          Lists.filter(before.dataflow(model.name()).segments(), Segment::frozen);
      if (frozen.isEmpty()) {
        continue;
      }
      ResolvedModel old = resolve(model, before);
      ResolvedModel edited = resolve(model, after);
      ResolvedModel now = hasOtherKeptFact(old, edited) ? null : edited;
      boolean sameModel = after.model(model.name()).filter(model::equals).isPresent();
      // A run that was out of reach before loses nothing while its model stays as it is.
      Predicate<Run> touched = run -> !sameModel || !usable(run, old).isEmpty();
      if (!force) {
        List<Segment> lost =
            Lists.filter(
                frozen,
                s -> s.runs().stream().anyMatch(touched.and(run -> loses(run, old, now, storage))));
        if (!lost.isEmpty()) {
          throw refusal("this", model.name(), lost, "add FORCE to lose them");
        }
      } else if (after.model(model.name()).isPresent()) {
        Dataflow dataflow = after.dataflow(model.name());
        Dataflow left =
            dataflow.without(
                s ->
                    s.frozen()
                        && s.runs().stream()
                            .anyMatch(touched.and(run -> usable(run, now).isEmpty())));
        checked = checked.withDataflow(model.name(), left);
      }
    }
    return checked;
  }

  /** The failure of an action that would lose frozen segments. */
  public static HaliteException refusal(
      String action, String model, List<Segment> frozen, String remedy) {
    return ErrorCode.DEPENDENT_OBJECTS.error(
        action
            + " would lose frozen rows of model "
            + Names.quote(model)
            + ", in "
            + SegmentRange.describe(Lists.map(frozen, Segment::range))
            + "; "
            + remedy);
  }

  /** A fingerprint does not tell two kept tables with the same columns apart. */
  private static boolean hasOtherKeptFact(
      @Nullable ResolvedModel old, @Nullable ResolvedModel now) {
    return old != null
        && now != null
        && old.fact().table().format().isKept()
        && !old.fact().table().name().equals(now.fact().table().name());
  }

  private static boolean loses(
      Run run, @Nullable ResolvedModel old, @Nullable ResolvedModel now, Storage storage) {
    Map<Long, IndexEntity> had = usable(run, old);
    Map<Long, IndexEntity> left = usable(run, now);
    if (had.isEmpty()) {
      return left.isEmpty() && !run.layouts().isEmpty();
    }
    Predicate<Long> isIntact =
        id ->
            requireNonNull(run.layouts().get(id)).files().stream()
                .allMatch(storage::checkIndexFile);
    return Maps.filterKeys(had, id -> !left.containsKey(id)).values().stream()
        .anyMatch(
            index ->
                left.entrySet().stream()
                    .noneMatch(
                        kept -> kept.getValue().covers(index) && isIntact.test(kept.getKey())));
  }

  /** The index of each of a run's layouts that a model can read, by the layout's id. */
  private static Map<Long, IndexEntity> usable(Run run, @Nullable ResolvedModel model) {
    Map<Long, IndexEntity> indexes = new HashMap<>();
    if (model != null) {
      IndexPlan plan = model.model().indexPlan();
      for (LayoutEntity layout : plan.layouts()) {
        if (model.filesOf(run, layout) != null) {
          indexes.put(layout.id(), plan.indexOf(layout));
        }
      }
    }
    return indexes;
  }

  /** Null if the version lacks the model, or its tables do not fit it. */
  private static @Nullable ResolvedModel resolve(DataModel model, CatalogVersion version) {
    try {
      return version
          .model(model.name())
          .filter(same -> same.id().equals(model.id()))
          .map(same -> ModelResolver.resolve(same, version))
          .orElse(null);
    } catch (HaliteException unresolvable) {
      return null;
    }
  }
}
