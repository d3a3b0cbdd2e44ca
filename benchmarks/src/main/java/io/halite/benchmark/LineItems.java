package io.halite.benchmark;

import io.halite.sample.Sample;
import io.halite.sample.Star;
import io.halite.sample.Star.Lookup;
import io.halite.sample.Star.Measure;
import io.halite.sample.tpch.Tpch;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** TPC-H as a snowflake around its line items, with decimal measures and one large lookup. */
final class LineItems implements Sample {
  static final Star STAR =
      new Star(
          "lineitem",
          List.of(
              new Lookup("orders", "o_", "l_orderkey = o_orderkey"),
              new Lookup("customer", "c_", "o_custkey = c_custkey"),
              new Lookup("nation", "n_", "c_nationkey = n_nationkey"),
              new Lookup("region", "r_", "n_regionkey = r_regionkey"),
              new Lookup("part", "p_", "l_partkey = p_partkey")),
          Map.of("ship_year", "YEAR(l_shipdate)", "ship_month", "MONTH(l_shipdate)"),
          List.of(
              new Measure("revenue", "SUM(l_extendedprice * (1 - l_discount))", "DECIMAL(18, 4)"),
              new Measure("quantity", "SUM(l_quantity)", "DECIMAL(18, 2)"),
              Measure.FACTS));

  static final Dashboard DASHBOARD =
      new Dashboard(STAR)
          .all(
              "pricing",
              "l_returnflag, l_linestatus",
              "revenue, quantity, facts",
              "l_shipdate <= ?")
          .all("total", "", "revenue", "ship_year = ?", "ship_month = ?", "l_shipmode = ?")
          .all(
              "shipping",
              "l_shipmode, o_orderpriority",
              "facts",
              "ship_year = ?",
              "l_shipmode IN (?, ?)")
          .all("nations", "n_name", "revenue", "r_name = ?", "ship_year = ?")
          .all("trend", "ship_year, ship_month", "revenue", "n_name = ?", "c_mktsegment = ?")
          .all("market", "ship_year, r_name", "revenue", "p_type = ?")
          .top("brands", "p_brand", "revenue", "n_name = ?", "ship_year BETWEEN ? AND ?")
          .all("packing", "p_container", "quantity", "p_brand = ?", "p_size BETWEEN ? AND ?");

  private final Tpch tables = new Tpch();

  @Override
  public String name() {
    return tables.name();
  }

  @Override
  public void generate(Path folder, double scale) {
    tables.generate(folder, scale);
  }

  @Override
  public List<String> models() {
    return List.of("line_items");
  }

  @Override
  public List<Query> queries() {
    return List.of();
  }
}
