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

  /**
   * What settles the verdicts.
   *
   * @param places for each model, where its deciding filters lie; null if their values count
   * @param values the deciding filters of the models with no place
   */
  private record Grounds(List<SegmentEdges.@Nullable Place> places, List<ValueSet> values) {
    // Queries look these up, and a record's own methods are slow until they are compiled.
    @Override
    public boolean equals(Object other) {
      return other instanceof Grounds grounds
          && places.equals(grounds.places)
          && values.equals(grounds.values);
    }

    @Override
    public int hashCode() {
      return 31 * places.hashCode() + values.hashCode();
    }
  }

  private static final int MOST_REMEMBERED = 64;
  private static final int MOST_RANGES = 4;

  private final CubeStates states;
  private final long versionNumber;
  private final Asked[] asked;
  private final boolean readsValues;
  private final boolean hinted;

  /** Dashboards ask for the same years and months again. */
  private final Map<Grounds, Verdicts> remembered = new ConcurrentHashMap<>();

  RouteGuard(CubeStates states, CatalogVersion version, List<Asked> asked, boolean hinted) {
    this.states = states;
    this.hinted = hinted;
    this.versionNumber = version.number();
    this.asked = asked.toArray(Asked[]::new);
    this.readsValues = asked.stream().anyMatch(Asked::readsValues);
  }

  /**
   * Whether no commit, source file or damaged index has changed what the query must return. A
   * change to a model's other tables cannot, and counts only once some routing has met it, so that
   * a query does what EXPLAIN has said.
   */
  public boolean isCurrent(CatalogVersion version, Scans scans) {
    if (version.number() != versionNumber) {
      return false;
    }
    try {
      for (Asked model : asked) {
        if (model.state.isReplaced() || !model.state.hasSameFiles(model.watched, scans)) {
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
              && asked[i].state == other.asked[i].state
              && asked[i].question.kind() == other.asked[i].question.kind();
    }
    return same;
  }

  /** If not, all values have {@link Verdicts#NONE}. */
  public boolean readsValues() {
    return readsValues;
  }

  public Verdicts verdicts(
      CatalogVersion version, Scans scans, @Nullable Constraint[] open, UnaryOperator<Expr> bind) {
    Grounds grounds = grounds(open);
    Verdicts verdicts = grounds == null ? null : remembered.get(grounds);
    if (verdicts == null) {
      verdicts = askAgain(version, scans, bind);
      if (grounds != null && remembered.size() < MOST_REMEMBERED) {
        remembered.put(grounds, verdicts);
      }
    }
    return verdicts;
  }

  /** Null if the open filters do not settle the verdicts, or have too many values to keep. */
  private @Nullable Grounds grounds(@Nullable Constraint[] open) {
    Grounds grounds = new Grounds(new ArrayList<>(), new ArrayList<>());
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
      SegmentEdges.Place place = model.edges == null ? null : model.edges.place(values);
      grounds.places.add(place);
      if (place == null) {
        grounds.values.addAll(values);
      }
    }
    return grounds;
  }

  private Verdicts askAgain(CatalogVersion version, Scans scans, UnaryOperator<Expr> bind) {
    List<Verdicts.@Nullable OfModel> models = new ArrayList<>();
    FrozenHistory history = new FrozenHistory(version, states, scans, hinted);
    for (Asked model : asked) {
      if (model.readsValues) {
        models.add(
            new ModelRouter(model.match, model.state, model.question, bind).verdicts(history));
      }
    }
    return Verdicts.of(models);
  }
}
