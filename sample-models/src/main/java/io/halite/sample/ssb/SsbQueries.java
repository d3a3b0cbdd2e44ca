package io.halite.sample.ssb;

import io.halite.sample.Star;
import io.halite.sample.Star.Lookup;
import io.halite.sample.Star.Measure;
import io.halite.sample.StarQuery;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The 13 queries by name. Each literal below is the specification's, and is replaced by another of
 * the same selectivity when the queries are drawn afresh.
 */
public final class SsbQueries {
  private static final Measure REVENUE = new Measure("revenue", "SUM(lo_revenue)", "BIGINT");
  private static final Measure DISCOUNTED =
      new Measure("discounted", "SUM(lo_extendedprice * lo_discount)", "BIGINT");
  private static final Measure PROFIT =
      new Measure("profit", "SUM(lo_revenue - lo_supplycost)", "BIGINT");

  /** The tables, with the measures of the model. */
  public static final Star STAR =
      new Star(
          "lineorder",
          List.of(
              new Lookup("dates", "d_", "lo_orderdate = d_datekey"),
              new Lookup("customer", "c_", "lo_custkey = c_custkey"),
              new Lookup("supplier", "s_", "lo_suppkey = s_suppkey"),
              new Lookup("part", "p_", "lo_partkey = p_partkey")),
          Map.of(),
          List.of(REVENUE, DISCOUNTED, PROFIT, Measure.FACTS));

  private final @Nullable RandomGenerator random;

  private SsbQueries(@Nullable RandomGenerator random) {
    this.random = random;
  }

  public static Map<String, StarQuery> standard() {
    return new SsbQueries(null).all();
  }

  public static Map<String, StarQuery> fresh(RandomGenerator random) {
    return new SsbQueries(random).all();
  }

  private Map<String, StarQuery> all() {
    Map<String, StarQuery> queries = new LinkedHashMap<>();
    queries.put(
        "1.1",
        discounted("d_year = " + year(1993), discounts(1), "lo_quantity < " + number(25, 7, 45)));
    queries.put(
        "1.2",
        discounted(
            "d_yearmonthnum = " + (year(1994) * 100 + number(1, 1, 12)),
            discounts(4),
            quantities(26)));
    queries.put(
        "1.3",
        discounted(
            "d_weeknuminyear = " + number(6, 1, 52),
            "d_year = " + year(1994),
            discounts(5),
            quantities(26)));
    queries.put("2.1", byBrand(is("p_category", category(1, 2)), region("s", "AMERICA")));
    queries.put("2.2", byBrand(eightBrands(category(2, 2), 2, 1), region("s", "ASIA")));
    queries.put(
        "2.3",
        byBrand(
            is("p_brand", category(2, 2) + number(39, 1, Domains.BRANDS_PER_CATEGORY)),
            region("s", "EUROPE")));
    queries.put("3.1", byTrade("nation", region("c", "ASIA"), region("s", "ASIA"), sixYears()));
    queries.put(
        "3.2",
        byTrade("city", nation("c", "UNITED STATES"), nation("s", "UNITED STATES"), sixYears()));
    queries.put("3.3", byTrade("city", twoCities("c"), twoCities("s"), sixYears()));
    queries.put("3.4", byTrade("city", twoCities("c"), twoCities("s"), month(1997, 12)));
    queries.put(
        "4.1",
        profit(
            List.of("d_year", "c_nation"),
            region("c", "AMERICA"),
            region("s", "AMERICA"),
            twoManufacturers()));
    queries.put(
        "4.2",
        profit(
            List.of("d_year", "s_nation", "p_category"),
            region("c", "AMERICA"),
            region("s", "AMERICA"),
            twoYears(),
            twoManufacturers()));
    queries.put(
        "4.3",
        profit(
            List.of("d_year", "s_city", "p_brand"),
            region("c", "AMERICA"),
            nation("s", "UNITED STATES"),
            twoYears(),
            is("p_category", category(1, 4))));
    return queries;
  }

  private static StarQuery discounted(String... filters) {
    return STAR.query(List.of(), List.of(DISCOUNTED), List.of(filters), "");
  }

  private static StarQuery byBrand(String... filters) {
    return STAR.query(
        List.of("d_year", "p_brand"), List.of(REVENUE), List.of(filters), "d_year, p_brand");
  }

  private static StarQuery byTrade(String level, String... filters) {
    return STAR.query(
        List.of("c_" + level, "s_" + level, "d_year"),
        List.of(REVENUE),
        List.of(filters),
        "d_year, revenue DESC");
  }

  private static StarQuery profit(List<String> groups, String... filters) {
    return STAR.query(groups, List.of(PROFIT), List.of(filters), String.join(", ", groups));
  }

  private String discounts(int standard) {
    int low = number(standard, 0, 8);
    return "lo_discount BETWEEN " + low + " AND " + (low + 2);
  }

  private String quantities(int standard) {
    int low = number(standard, 1, 41);
    return "lo_quantity BETWEEN " + low + " AND " + (low + 9);
  }

  /** The last year is left out, as orders stop in its August. */
  private int year(int standard) {
    return number(standard, Domains.FIRST_YEAR, Domains.LAST_YEAR - 1);
  }

  private String month(int year, int month) {
    return is("d_yearmonth", Domains.yearMonth(LocalDate.of(year(year), number(month, 1, 12), 1)));
  }

  private String twoYears() {
    int first = year(1997);
    return either("d_year = " + first, "d_year = " + (first + 1));
  }

  private String sixYears() {
    int first = number(1992, Domains.FIRST_YEAR, Domains.LAST_YEAR - 5);
    return "d_year >= " + first + " AND d_year <= " + (first + 5);
  }

  private String region(String side, String standard) {
    return is(side + "_region", choice(standard, Domains.REGIONS));
  }

  private String nation(String side, String standard) {
    return is(side + "_nation", choice(standard, Domains.NATIONS));
  }

  private String twoCities(String side) {
    String nation = choice("UNITED KINGDOM", Domains.NATIONS);
    int first = number(1, 0, Domains.CITIES_PER_NATION - 2);
    int second = number(5, first + 1, Domains.CITIES_PER_NATION - 1);
    String column = side + "_city";
    return either(
        is(column, Domains.city(nation, first)), is(column, Domains.city(nation, second)));
  }

  private String twoManufacturers() {
    int first = number(1, 1, Domains.MANUFACTURERS - 1);
    int second = number(2, first + 1, Domains.MANUFACTURERS);
    return either(is("p_mfgr", "MFGR#" + first), is("p_mfgr", "MFGR#" + second));
  }

  private String category(int manufacturer, int category) {
    return "MFGR#"
        + number(manufacturer, 1, Domains.MANUFACTURERS)
        + number(category, 1, Domains.CATEGORIES_PER_MANUFACTURER);
  }

  /** Brands compare as text, so the range stays within one ten. */
  private String eightBrands(String category, int tens, int units) {
    int first = 10 * number(tens, 1, 3) + number(units, 0, 2);
    return "p_brand BETWEEN '" + category + first + "' AND '" + category + (first + 7) + "'";
  }

  private static String is(String column, String text) {
    return column + " = '" + text + "'";
  }

  private static String either(String first, String second) {
    return "(" + first + " OR " + second + ")";
  }

  private int number(int standard, int lowest, int highest) {
    return random == null ? standard : random.nextInt(lowest, highest + 1);
  }

  private String choice(String standard, List<String> values) {
    return values.get(number(values.indexOf(standard), 0, values.size() - 1));
  }
}
