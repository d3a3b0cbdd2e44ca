package io.halite.planner.route;

import io.halite.catalog.CatalogVersion;
import io.halite.engine.expr.Expr;
import io.halite.error.HaliteException;
import io.halite.planner.lower.Scans;
import io.halite.planner.match.ModelMatch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** What one run's route rests on, so that a later run can tell whether it may take the same. */
public final class RouteGuard {
  /**
   * A model that was asked.
   *
   * @param readsValues its filter, its partitions or frozen history make the filters' values matter
   */
  record Asked(ModelMatch match, CubeState state, Question question, boolean readsValues) {}

  private final CubeStates states;
  private final long versionNumber;
  private final Asked[] asked;
  private final boolean readsValues;

  RouteGuard(CubeStates states, CatalogVersion version, List<Asked> asked) {
    this.states = states;
    this.versionNumber = version.number();
    this.asked = asked.toArray(Asked[]::new);
    this.readsValues = asked.stream().anyMatch(Asked::readsValues);
  }

  /** Whether no commit, source file or damaged index has changed what the models can answer. */
  public boolean isCurrent(CatalogVersion version, Scans scans) {
    if (version.number() != versionNumber) {
      return false;
    }
    try {
      for (Asked model : asked) {
        if (!model.state.hasSameFiles(scans)) {
          return false;
        }
      }
      return true;
    } catch (HaliteException unlisted) {
      return false; // Routing decides whether that matters to the query.
    }
  }

  /** Whether another, of the same query with the same fixed values, gives the same verdicts. */
  @SuppressWarnings("ReferenceEquality") // A prepared query has one object for each match.
  public boolean asksAs(RouteGuard other) {
    boolean same = asked.length == other.asked.length;
    for (int i = 0; same && i < asked.length; i++) {
      same =
          asked[i].match == other.asked[i].match
              && asked[i].question.kind() == other.asked[i].question.kind();
    }
    return same;
  }

  /** If not, all values have the same {@link #verdicts}: none. */
  public boolean readsValues() {
    return readsValues;
  }

  /** Equal for two runs if a route that is right for one is right for the other. */
  public List<Object> verdicts(CatalogVersion version, Scans scans, UnaryOperator<Expr> bind) {
    List<Object> verdicts = new ArrayList<>();
    FrozenHistory history = new FrozenHistory(version, states, scans);
    for (Asked model : asked) {
      if (model.readsValues) {
        new ModelRouter(model.match, model.state, model.question, bind)
            .addVerdicts(history, verdicts);
      }
    }
    return verdicts;
  }
}
