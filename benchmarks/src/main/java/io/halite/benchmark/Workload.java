package io.halite.benchmark;

import io.halite.sample.Sample;
import io.halite.sample.Star;
import io.halite.sample.StarQuery;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * A data set for the benchmarks of cubes.
 *
 * @param sample the tables, with one model that has the star's joins and measures
 * @param dashboard draws the same named queries again and again, with fresh literals
 */
record Workload(
    Function<Run, Sample> sample,
    Star star,
    BiFunction<Literals, Random, Map<String, StarQuery>> dashboard) {}
