package io.halite.benchmark;

import io.halite.sample.Sample;
import io.halite.sample.Star;
import io.halite.sample.StarQuery;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * A data set for the benchmarks of cubes.
 *
 * @param sample the tables, with one model that has the star's joins and measures
 * @param largeScale the scale of its large size; that of its small one is 1
 * @param dashboard draws the same named queries again and again, with fresh literals
 * @param dimensions thirteen that the star has, for models with many layouts
 * @param partition the facts' date, as it follows PARTITION BY
 */
record Workload(
    String name,
    Function<Run, Sample> sample,
    double largeScale,
    Star star,
    BiFunction<Literals, Random, Map<String, StarQuery>> dashboard,
    Ids ids,
    List<String> dimensions,
    String partition) {
  /**
   * What is worth a distinct count, in expressions over the fact table.
   *
   * @param year the first and the last day of a year with facts, with AND between them
   */
  record Ids(String id, String day, String year) {}
}
