package io.halite.planner.model;

import io.halite.catalog.CatalogVersion;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.model.DataModel;
import io.halite.model.IndexEntity;
import io.halite.planner.logical.Lists;
import io.halite.segment.Dataflow;
import io.halite.segment.Run;
import io.halite.segment.Segment;
import io.halite.segment.SegmentRange;
import io.halite.table.Names;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps edits of the catalog from losing history that no source file may hold any more. */
public final class FrozenRows {
  private FrozenRows() {}

  /**
   * Checks an edit of schemas, tables, views or models, and gives the version to commit. It fails
   * if a frozen segment would lose an index that none of its remaining ones covers.
   *
   * @param force go ahead, and drop the frozen segments that have nothing left
   */
  public static CatalogVersion guard(CatalogVersion before, CatalogVersion after, boolean force) {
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
      if (!force) {
        List<Segment> lost =
            Lists.filter(frozen, s -> s.runs().stream().anyMatch(run -> loses(run, old, now)));
        if (!lost.isEmpty()) {
          throw refusal("this", model.name(), lost, "add FORCE to lose them");
        }
      } else if (after.model(model.name()).isPresent()) {
        Dataflow dataflow = after.dataflow(model.name());
        Dataflow left =
            dataflow.without(
                s -> s.frozen() && s.runs().stream().anyMatch(run -> built(run, now).isEmpty()));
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

  private static boolean loses(Run run, @Nullable ResolvedModel old, @Nullable ResolvedModel now) {
    List<IndexEntity> left = built(run, now);
    return old == null
        ? left.isEmpty()
        : built(run, old).stream().anyMatch(index -> left.stream().noneMatch(l -> l.covers(index)));
  }

  private static List<IndexEntity> built(Run run, @Nullable ResolvedModel model) {
    if (model == null || !model.fingerprint().equals(run.fingerprint())) {
      return List.of();
    }
    return Lists.filter(
        model.model().indexPlan().indexes(),
        index -> index.layouts().stream().anyMatch(layout -> model.filesOf(run, layout) != null));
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
