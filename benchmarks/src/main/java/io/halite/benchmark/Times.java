package io.halite.benchmark;

import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.DoubleStream;

/** The milliseconds that each engine took for the same work. */
record Times(double halite, double duckdb) {
  /** The geometric mean of each engine's times. */
  static Times mean(Collection<Times> all) {
    return new Times(
        geometricMean(all.stream().mapToDouble(Times::halite)),
        geometricMean(all.stream().mapToDouble(Times::duckdb)));
  }

  /** The query on which Halite did worst beside DuckDB. */
  static Map.Entry<String, Times> worst(Map<String, Times> byQuery) {
    return byQuery.entrySet().stream()
        .min(Map.Entry.comparingByValue(Comparator.comparingDouble(Times::ratio)))
        .orElseThrow();
  }

  static double geometricMean(DoubleStream values) {
    return Math.exp(values.map(Math::log).average().orElse(Double.NaN));
  }

  double ratio() {
    return duckdb / halite;
  }

  Row row(String work) {
    return Row.times(work, halite, duckdb);
  }
}
