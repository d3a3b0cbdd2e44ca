package io.halite.benchmark;

import static io.halite.sample.StarQuery.columnsIn;

import io.halite.benchmark.Workload.Ids;
import io.halite.sample.ssb.Ssb;
import io.halite.sample.ssb.SsbQueries;

/** The data sets whose cubes are timed. */
final class Workloads {
  static final Workload SSB =
      new Workload(
          "SSB",
          run -> new Ssb(),
          10,
          SsbQueries.STAR,
          (literals, random) -> SsbQueries.fresh(random),
          new Ids("lo_custkey", "lo_orderdate", "19950101 AND 19951231"),
          columnsIn(
              "d_year, d_weeknuminyear, c_region, c_nation, c_city, s_region, s_nation, s_city,"
                  + " p_mfgr, p_category, p_brand, lo_discount, lo_quantity"),
          "lo_orderdate FORMAT 'yyyyMMdd'");

  static final Workload TPCH =
      new Workload(
          "TPC-H",
          run -> new LineItems(),
          3,
          LineItems.STAR,
          LineItems.DASHBOARD::draw,
          new Ids("l_orderkey", "l_shipdate", "DATE '1995-01-01' AND DATE '1995-12-31'"),
          columnsIn(
              "ship_year, ship_month, l_shipmode, l_returnflag, l_linestatus, o_orderpriority,"
                  + " c_mktsegment, n_name, r_name, p_type, p_brand, p_size, p_container"),
          "l_shipdate");

  static final Workload FLIGHTS =
      new Workload(
          "Flights",
          Flights::of,
          5,
          Flights.STAR,
          Flights.DASHBOARD::draw,
          new Ids(
              "origin || destination",
              "CAST(date AS DATE)",
              "DATE '2001-01-01' AND DATE '2001-12-31'"),
          columnsIn(
              "flown_year, flown_month, flown_day, flown_weekday, flown_on, flown_hour,"
                  + " flown_minute, origin, from_state, destination, to_state, delay, distance"),
          "date");

  static final Workload SKEWED =
      new Workload(
          "Skewed text keys",
          run -> new Requests(),
          5,
          Requests.STAR,
          Requests.DASHBOARD::draw,
          new Ids("caller", "served_on", "DATE '2025-01-01' AND DATE '2025-12-31'"),
          columnsIn(
              "served_month, served_day, served_weekday, served_on, caller, account_company,"
                  + " account_country, account_plan, path, endpoint_service, status, size, millis"),
          "served_on");

  private Workloads() {}
}
