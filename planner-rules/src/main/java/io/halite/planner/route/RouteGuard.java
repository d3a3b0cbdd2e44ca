package io.halite.planner.route;

import io.halite.catalog.CatalogVersion;
import io.halite.engine.expr.Constraints.Constraint;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.ValueSet;
import io.halite.error.HaliteException;
import io.halite.planner.lower.Scans;
import io.halite.planner.match.ModelMatch;
import java.util.ArrayList;
import java.util.Arrays;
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
      int @Nullable [] deciding,
      @Nullable SegmentEdges edges) {}

  /**
   * What settles the verdicts.
   *
   * @param places for each model, where its deciding filters lie; null if their values count
   * @param values by number, the open filters that decide for a model with no place; else null
   */
  private record Grounds(SegmentEdges.@Nullable Place[] places, @Nullable ValueSet[] values) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Grounds grounds
          && Arrays.equals(places, grounds.places)
          && Arrays.equals(values, grounds.values);
    }

    @Override
    public int hashCode() {
      return 31 * Arrays.hashCode(places) + Arrays.hashCode(values);
    }
  }

  /** Room for each month of twenty years. */
  private static final int MOST_REMEMBERED = 256;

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

  /** Null unless they are known without {@link #ask asking}. */
  public @Nullable Verdicts recall(@Nullable Constraint[] open) {
    if (!readsValues) {
      return Verdicts.NONE;
    }
    Grounds grounds = grounds(open);
    return grounds == null ? null : remembered.get(grounds);
  }

  /** Null if the open filters do not settle the verdicts, or have too many values to keep. */
  private @Nullable Grounds grounds(@Nullable Constraint[] open) {
    Grounds grounds = new Grounds(new SegmentEdges.Place[asked.length], new ValueSet[open.length]);
    for (int model = 0; model < asked.length; model++) {
      int[] numbers = asked[model].deciding;
      if (numbers == null) {
        return null;
      }
      SegmentEdges edges = asked[model].edges;
      grounds.places[model] = edges == null ? null : edges.place(open, numbers);
      for (int i = 0; i < numbers.length && grounds.places[model] == null; i++) {
        ValueSet allowed = Objects.requireNonNull(open[numbers[i]]).values();
        if (allowed.rangeCount() > MOST_RANGES) {
          return null;
        }
        grounds.values[numbers[i]] = allowed;
      }
    }
    return grounds;
  }

  /** Asks the models again, with a run's values. */
  public Verdicts ask(
      CatalogVersion version, Scans scans, @Nullable Constraint[] open, UnaryOperator<Expr> bind) {
    List<Verdicts.@Nullable OfModel> models = new ArrayList<>();
    FrozenHistory history = new FrozenHistory(version, states, scans, hinted);
    for (Asked model : asked) {
      if (model.readsValues) {
        models.add(
            new ModelRouter(model.match, model.state, model.question, bind).verdicts(history));
      }
    }
    Verdicts verdicts = Verdicts.of(models);
    Grounds grounds = grounds(open);
    if (grounds != null && remembered.size() < MOST_REMEMBERED) {
      remembered.put(grounds, verdicts);
    }
    return verdicts;
  }
}
