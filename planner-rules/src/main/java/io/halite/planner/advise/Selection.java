package io.halite.planner.advise;

import static java.util.Objects.requireNonNull;

import io.halite.planner.logical.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;

/**
 * Takes indexes greedily, by what they save for each byte, and then lets go of those that later
 * ones replaced.
 */
final class Selection {
  /**
   * An index counts for a query only if it leaves at most this share of its cost. Estimates are no
   * finer.
   */
  private static final double WORTH = 2.0 / 3;

  /** Less than this, over the whole workload, is not worth a statement. */
  static final double LEAST_SAVING = 20_000;

  /**
   * The bother of one more index, as bytes, so that one small index is preferred to ten tiny ones.
   */
  private static final double BOTHER = 100_000;

  /** Room for estimates that are too low. */
  private static final double MARGIN = 1.1;

  /** An index that is built already seems this much smaller, so that near ties change nothing. */
  private static final double INERTIA = 2;

  private final List<Want> wants = new ArrayList<>();
  private final Map<Proposal, Map<Want, Proposal.Reading>> readings;
  private final Map<Want, Double> costs = new HashMap<>();
  private final List<Proposal> taken = new ArrayList<>();
  private boolean cramped;

  /** {@code readings} remembers what each proposal does for these wants. */
  Selection(List<Want> wants, Map<Proposal, Map<Want, Proposal.Reading>> readings) {
    this.readings = readings;
    this.wants.addAll(wants);
    recount();
  }

  List<Proposal> taken() {
    return taken;
  }

  /** Whether something worth having did not fit. */
  boolean isCramped() {
    return cramped;
  }

  double cost() {
    return wants.stream().mapToDouble(want -> want.weight * cost(want)).sum();
  }

  private double cost(Want want) {
    return requireNonNull(costs.get(want));
  }

  Map<Want, Proposal.Reading> readings(Proposal proposal) {
    return readings.computeIfAbsent(
        proposal,
        absent -> {
          Map<Want, Proposal.Reading> served = new LinkedHashMap<>();
          for (Want want : wants) {
            Optional.ofNullable(proposal.read(want))
                .ifPresent(reading -> served.put(want, reading));
          }
          return served;
        });
  }

  void take(Proposal proposal) {
    taken.add(proposal);
    lower(proposal);
  }

  private void lower(Proposal proposal) {
    readings(proposal).forEach((want, reading) -> costs.merge(want, reading.cost(), Math::min));
  }

  private void recount() {
    wants.forEach(want -> costs.put(want, want.sourceCost));
    taken.forEach(this::lower);
  }

  private double saving(Proposal proposal) {
    double saving = 0;
    for (Map.Entry<Want, Proposal.Reading> entry : readings(proposal).entrySet()) {
      double now = cost(entry.getKey());
      if (entry.getValue().cost() <= now * WORTH) {
        saving += entry.getKey().weight * (now - entry.getValue().cost());
      }
    }
    return saving;
  }

  private static boolean exists(Proposal proposal) {
    return proposal instanceof LayoutProposal layout && layout.exists;
  }

  /**
   * What counts against the budget: the advisor's indexes among these, and all that new ones need
   * beside them.
   */
  static double bytes(List<Proposal> proposals) {
    double bytes = 0;
    Map<Host, Set<Integer>> measures = new HashMap<>();
    for (Proposal proposal : proposals) {
      if (proposal instanceof LayoutProposal layout && layout.exists) {
        bytes += layout.isAdvised() ? (double) layout.size().bytes() : 0;
        continue;
      }
      bytes += (double) proposal.size().bytes() * MARGIN;
      if (proposal instanceof LayoutProposal layout) {
        measures.computeIfAbsent(layout.host(), absent -> new HashSet<>()).addAll(layout.measures);
      }
    }
    for (Map.Entry<Host, Set<Integer>> added : measures.entrySet()) {
      bytes +=
          (double)
              (added.getKey().overheadBytes()
                  + added.getKey().sizes().dictionaryBytes(added.getValue()));
    }
    return bytes;
  }

  /** Takes proposals while any saves enough and all that is taken fits the budget. */
  void fill(List<? extends Proposal> proposals, double budget, double leastSaving) {
    int given = taken.size();
    takeBest(proposals, budget, leastSaving);
    if (dropReplaced(given, leastSaving) && cramped) {
      cramped = false;
      takeBest(proposals, budget, leastSaving);
      dropReplaced(given, leastSaving);
    }
  }

  /**
   * A saving only falls as more is taken, so a proposal is weighed again only when it comes to the
   * top.
   */
  private void takeBest(List<? extends Proposal> proposals, double budget, double leastSaving) {
    record Ranked(Proposal proposal, double merit, int position) {}
    PriorityQueue<Ranked> queue =
        new PriorityQueue<>(
            Comparator.comparingDouble(Ranked::merit)
                .reversed()
                .thenComparingInt(Ranked::position));
    for (Proposal proposal : proposals) {
      queue.add(
          new Ranked(
              proposal,
              merit(proposal, exists(proposal) ? 0 : proposal.leastBytes()),
              queue.size()));
    }
    while (!queue.isEmpty()) {
      Ranked top = queue.remove();
      Proposal proposal = top.proposal();
      if (saving(proposal) < leastSaving) {
        continue;
      }
      double merit = merit(proposal, (double) proposal.size().bytes());
      if (merit < top.merit()) {
        queue.add(new Ranked(proposal, merit, top.position()));
      } else if (bytes(Lists.concat(taken, List.of(proposal))) <= budget) {
        take(proposal);
      } else {
        cramped = true;
      }
    }
  }

  private double merit(Proposal proposal, double bytes) {
    return saving(proposal)
        * proposal.appeal()
        * (exists(proposal) ? INERTIA : 1)
        / (bytes + BOTHER);
  }

  /** Returns whether it dropped any. The first so many stay in any case. */
  private boolean dropReplaced(int given, double leastSaving) {
    int before = taken.size();
    for (int i = given; i < taken.size(); ) {
      Proposal proposal = taken.remove(i);
      recount();
      if (saving(proposal) >= leastSaving) {
        taken.add(i++, proposal);
      }
    }
    recount();
    return taken.size() < before;
  }

  /** By each index that is taken, the wants that it serves best. */
  Map<Proposal, List<Want>> assignments() {
    Map<Proposal, List<Want>> served = new LinkedHashMap<>();
    Set<Want> assigned = new HashSet<>();
    for (Proposal proposal : taken) {
      List<Want> own = new ArrayList<>();
      readings(proposal)
          .forEach(
              (want, reading) -> {
                if (reading.cost() <= cost(want) && assigned.add(want)) {
                  own.add(want);
                }
              });
      served.put(proposal, own);
    }
    return served;
  }
}
