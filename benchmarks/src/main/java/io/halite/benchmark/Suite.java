package io.halite.benchmark;

import io.halite.sample.Sample;
import io.halite.sample.Sample.Query;
import io.halite.sample.foodmart.FoodMart;
import io.halite.sample.ssb.Ssb;
import io.halite.sample.tpcds.Tpcds;
import io.halite.sample.tpch.Tpch;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;

/** The samples whose queries are compared with DuckDB's answers. */
enum Suite {
  SSB("SSB"),
  TPCH("TPC-H"),
  TPCDS("TPC-DS"),
  FOODMART("FoodMart");

  private final String label;

  Suite(String label) {
    this.label = label;
  }

  Sample sample() {
    return switch (this) {
      case SSB -> new Ssb();
      case TPCH -> new Tpch();
      case TPCDS -> new Tpcds();
      case FOODMART -> new FoodMart();
    };
  }

  boolean hasScale() {
    return this != FOODMART;
  }

  String title(double scale) {
    return hasScale()
        ? label + " scale " + BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString()
        : label;
  }

  /** The first query, and every {@code stride}th after it. */
  List<Query> queries(int stride) {
    List<Query> all = sample().queries();
    return IntStream.iterate(0, i -> i < all.size(), i -> i + stride).mapToObj(all::get).toList();
  }
}
