package io.halite.planner.route;

import io.halite.catalog.CatalogVersion;
import io.halite.engine.expr.Constraints.Constraint;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.ValueSet;
import io.halite.error.HaliteException;
import io.halite.planner.lower.Scans;
import io.halite.planner.match.ModelMatch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What one run's route rests on, so that a later run can tell whether it may take the same. */
public final class RouteGuard {
  /**
   * A model that was asked.
   *
   * @param watched the positions of its tables that the answer depends on
   * @param readsValues its filter, its partitions or frozen history make the filters' values matter
   * @param deciding the numbers of the open filters whose values alone settle its verdicts; null if
   *     frozen history has a say
   * @param edges there if those values count only by where they lie among these
   */
  record Asked(
      ModelMatch match,
      CubeState state,
      Question question,
      int[] watched,
      boolean readsValues,
      @Nullable BitSet deciding,
      @Nullable SegmentEdges edges) {}

  private static final int MOST_REMEMBERED = 64;
  private static final int MOST_RANGES = 4;

  private final CubeStates states;
  private final long versionNumber;
  private final Asked[] asked;
  private final boolean readsValues;
  private final boolean hinted;

  /** By the deciding filters' values. Dashboards ask for the same years and months again. */
  private final Map<List<Object>, String> remembered = new ConcurrentHashMap<>();

  RouteGuard(CubeStates states, CatalogVersion version, List<Asked> asked, boolean hinted) {
    this.states = states;
    this.hinted = hinted;
    this.versionNumber = version.number();
    this.asked = asked.toArray(Asked[]::new);
    this.readsValues = asked.stream().anyMatch(Asked::readsValues);
  }

  /** Whether no commit, source file or damaged index has changed what the query must return. */
  public boolean isCurrent(CatalogVersion version, Scans scans) {
    if (version.number() != versionNumber) {
      return false;
    }
    try {
      for (Asked model : asked) {
        if (!model.state.hasSameFiles(model.watched, scans)) {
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
              // Verdicts are by the runs of a state, which may differ once an unwatched table has
              // changed.
              && asked[i].state == other.asked[i].state
              && asked[i].question.kind() == other.asked[i].question.kind();
    }
    return same;
  }

  /** If not, all values have the same {@link #verdicts}: none. */
  public boolean readsValues() {
    return readsValues;
  }

  /** Equal for two runs if a route that is right for one is right for the other. */
  public String verdicts(
      CatalogVersion version, Scans scans, @Nullable Constraint[] open, UnaryOperator<Expr> bind) {
    List<Object> deciding = decidingValues(open);
    String verdicts = deciding == null ? null : remembered.get(deciding);
    if (verdicts == null) {
      verdicts = askAgain(version, scans, bind);
      if (deciding != null && remembered.size() < MOST_REMEMBERED) {
        remembered.put(deciding, verdicts);
      }
    }
    return verdicts;
  }

  /** Null if they do not settle the verdicts, or are too many to keep. */
  private @Nullable List<Object> decidingValues(@Nullable Constraint[] open) {
    List<Object> all = new ArrayList<>(asked.length);
    for (Asked model : asked) {
      BitSet numbers = model.deciding;
      if (numbers == null) {
        return null;
      }
      List<ValueSet> values = new ArrayList<>(2);
      for (int i = numbers.nextSetBit(0); i >= 0; i = numbers.nextSetBit(i + 1)) {
        ValueSet allowed = Objects.requireNonNull(open[i]).values();
        if (allowed.ranges().size() > MOST_RANGES) {
          return null;
        }
        values.add(allowed);
      }
      String place = model.edges == null ? null : model.edges.place(values);
      all.add(place == null ? values : place);
    }
    return all;
  }

  private String askAgain(CatalogVersion version, Scans scans, UnaryOperator<Expr> bind) {
    List<Object> verdicts = new ArrayList<>();
    FrozenHistory history = new FrozenHistory(version, states, scans, hinted);
    for (Asked model : asked) {
      if (model.readsValues) {
        new ModelRouter(model.match, model.state, model.question, bind)
            .addVerdicts(history, verdicts);
      }
    }
    // Truth values and lists of numbers, which are quicker to compare as one text.
    return verdicts.toString();
  }
}
