package io.halite.planner.route;

import io.halite.catalog.CatalogVersion;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.error.ErrorCode;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Relation;
import io.halite.planner.lower.Scans;
import io.halite.planner.match.JoinMatch;
import io.halite.planner.match.Mismatch;
import io.halite.planner.match.ModelMatch;
import io.halite.planner.model.ResolvedModel;
import io.halite.planner.model.ResolvedModel.Partitioning;
import io.halite.planner.route.CubeState.FreshRun;
import io.halite.segment.SegmentRange;
import io.halite.table.Names;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The rows that live on only in frozen segments, their files being gone. Whatever else would answer
 * for those rows, the source or another model, would silently leave them out.
 */
final class FrozenHistory {
  private final CatalogVersion version;
  private final CubeStates states;
  private final Scans scans;
  private final List<ResolvedModel> keepers;
  private final boolean hinted;

  /** A query that is {@code hinted} has named the model whose history it wants. */
  FrozenHistory(CatalogVersion version, CubeStates states, Scans scans, boolean hinted) {
    this.hinted = hinted;
    this.version = version;
    this.states = states;
    this.scans = scans;
    this.keepers = states.modelsWithFrozenSegments(version);
  }

  boolean concerns(Relation.Table table) {
    return !keepersOf(table).isEmpty();
  }

  private List<ResolvedModel> keepersOf(Relation.Table table) {
    return keepers.isEmpty()
        ? keepers
        : Lists.filter(keepers, model -> model.fact().table().name().equals(table.name()));
  }

  /** Fails if a scan of the table's files would miss rows that pass the conjuncts. */
  void requireRawRows(Relation.Table table, List<Expr> conjuncts, List<Route> routes) {
    for (ResolvedModel keeper : keepersOf(table)) {
      List<SegmentRange> lost =
          lost(keeper, table, conjuncts).stream().map(FreshRun::range).distinct().toList();
      if (!lost.isEmpty()) {
        String reason =
            routes.stream()
                .flatMap(route -> route.mismatches().stream())
                .filter(mismatch -> mismatch.model().equals(keeper.name()))
                .map(Mismatch::reason)
                .reduce((earlier, latest) -> latest)
                .map(latest -> " (" + latest + ")")
                .orElse("");
        throw ErrorCode.UNDEFINED_FILE.error(
            "the query needs rows of "
                + table.name()
                + " whose files are gone, in frozen "
                + SegmentRange.describe(lost)
                + " of model "
                + Names.quote(keeper.name())
                + ". Ask only what that model's indexes answer"
                + reason
                + ", or leave that range out with a filter on the partition column");
      }
    }
  }

  /** Why a model cannot stand for rows that only another one still has; null if there are none. */
  @Nullable String objection(ModelMatch match, CubeState state, List<Expr> conjuncts) {
    if (keepers.isEmpty()) {
      return null;
    }
    for (Relation.Table table : match.joins().tables()) {
      for (ResolvedModel keeper : keepersOf(table)) {
        boolean sameRanges =
            table.equals(match.joins().fact())
                && Objects.equals(keeper.partitioning(), match.model().partitioning());
        if (sameRanges && keeper.name().equals(match.model().name())) {
          continue;
        }
        for (FreshRun run : lost(keeper, table, rulingOut(table, match, conjuncts))) {
          if (sameRanges && state.frozenFiles().haveLostRowsOf(run)) {
            continue;
          }
          if (!sameRanges || !keepsOtherRows(state, keeper, run.range())) {
            return "the rows of segment "
                + run.range()
                + " are left only in model "
                + keeper.name();
          } else if (!hinted) {
            return "it and model "
                + keeper.name()
                + " froze segment "
                + run.range()
                + " from different files; choose one with a MODEL hint";
          }
        }
      }
    }
    return null;
  }

  /** A row that a left join finds counts even if WHERE rejects it: it keeps a row of NULLs away. */
  private static List<Expr> rulingOut(
      Relation.Table table, ModelMatch match, List<Expr> conjuncts) {
    for (JoinMatch.Lookup lookup : match.joins().lookups()) {
      Input input = lookup.input();
      if (input != null && !input.isInner() && input.relation().equals(table)) {
        return input.on();
      }
    }
    return conjuncts;
  }

  /**
   * Whether a model has rows in a range that the keeper lacks in turn. Their files may have been
   * the same rows compacted, or other rows, and only the user knows.
   */
  private boolean keepsOtherRows(CubeState model, ResolvedModel keeper, SegmentRange range) {
    FrozenFiles kept = states.current(keeper, version, scans).frozenFiles();
    return model.runs().stream()
        .anyMatch(run -> run.range().overlaps(range) && !kept.haveLostRowsOf(run));
  }

  private List<FreshRun> lost(ResolvedModel keeper, Relation.Table table, List<Expr> conjuncts) {
    Partitioning own = keeper.partitioning();
    Partitioning inQuery =
        own == null
            ? null
            : Partitioning.of(
                Lists.map(own.expressions(), e -> Exprs.substitute(e, table.columns())));
    PartitionFilter filter = new PartitionFilter(inQuery, UnaryOperator.identity(), conjuncts);
    return Lists.filter(
        states.current(keeper, version, scans).runs(),
        run -> run.lacksFiles() && filter.undecided(run) != null);
  }
}
