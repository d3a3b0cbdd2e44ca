package io.halite.benchmark;

import io.halite.sample.ssb.Ssb;
import io.halite.sample.ssb.SsbQueries;

/** The data sets whose cubes are timed. */
final class Workloads {
  static final Workload SSB =
      new Workload(
          run -> new Ssb(), SsbQueries.STAR, (literals, random) -> SsbQueries.fresh(random));

  static final Workload TPCH =
      new Workload(run -> new LineItems(), LineItems.STAR, LineItems.DASHBOARD::draw);
  static final Workload FLIGHTS = new Workload(Flights::of, Flights.STAR, Flights.DASHBOARD::draw);
  static final Workload SKEWED =
      new Workload(run -> new Requests(), Requests.STAR, Requests.DASHBOARD::draw);

  private Workloads() {}
}
