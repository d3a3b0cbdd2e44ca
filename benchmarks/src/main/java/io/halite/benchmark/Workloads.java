package io.halite.benchmark;

import io.halite.sample.ssb.Ssb;
import io.halite.sample.ssb.SsbQueries;

/** The data sets whose cubes are timed. */
final class Workloads {
  static final Workload SSB =
      new Workload(
          run -> new Ssb(), SsbQueries.STAR, (literals, random) -> SsbQueries.fresh(random));

  private Workloads() {}
}
