package io.halite.sample.ssb;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.halite.error.ErrorCode;
import io.halite.sample.RowWriter;
import io.halite.sample.TableFile;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Makes the five tables. Each file draws from a random stream of its own, so they run in any order.
 */
final class SsbGenerator {
  /** Beyond this, customer keys leave the range of an INTEGER. */
  private static final int MAX_SCALE = 50_000;

  /** Orders stop 151 days before the calendar does, which leaves room for their later dates. */
  private static final int ORDER_DAYS = 2406;

  private static final int MAX_LINES = 7;
  private static final Set<MonthDay> HOLIDAYS =
      Set.of(MonthDay.of(1, 1), MonthDay.of(7, 4), MonthDay.of(12, 25));

  private static final Map<String, DataType> TYPES =
      Map.of(
          "bigint", DataType.BIGINT,
          "int", DataType.INTEGER,
          "text", DataType.VARCHAR,
          "date", DataType.DATE,
          "boolean", DataType.BOOLEAN);
  private static final List<Column> LINEORDER =
      columns(
          """
          lo_orderkey bigint, lo_linenumber int, lo_custkey int, lo_partkey int, lo_suppkey int,
          lo_orderdate int, lo_orderpriority text, lo_shippriority text, lo_quantity int,
          lo_extendedprice int, lo_ordtotalprice int, lo_discount int, lo_revenue int,
          lo_supplycost int, lo_tax int, lo_commitdate int, lo_shipmode text
          """);
  private static final List<Column> PART =
      columns(
          """
          p_partkey int, p_name text, p_mfgr text, p_category text, p_brand text, p_color text,
          p_type text, p_size int, p_container text
          """);
  private static final List<Column> CUSTOMER =
      columns(
          """
          c_custkey int, c_name text, c_address text, c_city text, c_nation text, c_region text,
          c_phone text, c_mktsegment text
          """);
  private static final List<Column> SUPPLIER =
      columns(
          """
          s_suppkey int, s_name text, s_address text, s_city text, s_nation text, s_region text,
          s_phone text
          """);
  private static final List<Column> DATES =
      columns(
          """
          d_datekey int, d_date date, d_dayofweek text, d_month text, d_year int,
          d_yearmonthnum int, d_yearmonth text, d_daynuminweek int, d_daynuminmonth int,
          d_daynuminyear int, d_monthnuminyear int, d_weeknuminyear int, d_sellingseason text,
          d_lastdayinweekfl boolean, d_lastdayinmonthfl boolean, d_holidayfl boolean,
          d_weekdayfl boolean
          """);

  private final long seed;
  private final long orders;
  private final int customers;
  private final int suppliers;
  private final int parts;
  private final List<LocalDate> days =
      LocalDate.of(Domains.FIRST_YEAR, 1, 1)
          .datesUntil(LocalDate.of(Domains.LAST_YEAR + 1, 1, 1))
          .toList();
  private final int[] dateKeys = days.stream().mapToInt(SsbGenerator::dateKey).toArray();

  SsbGenerator(double scale, long seed) {
    if (scale > MAX_SCALE) {
      throw ErrorCode.LIMIT_EXCEEDED.error("SSB's scale can be at most " + MAX_SCALE);
    }
    this.seed = seed;
    orders = rows(1_500_000, scale);
    customers = (int) rows(30_000, scale);
    suppliers = (int) rows(2_000, scale);
    // Math.getExponent is the specification's floor(log2(scale)).
    parts = (int) rows(200_000, scale < 1 ? scale : 1 + Math.getExponent(scale));
  }

  List<TableFile> files() {
    SplittableRandom streams = new SplittableRandom(seed);
    long orderDaySeed = streams.nextLong();
    List<TableFile> files = new ArrayList<>();
    for (int next = Domains.FIRST_YEAR; next <= Domains.LAST_YEAR; next++) {
      int year = next;
      SplittableRandom random = streams.split();
      files.add(
          new TableFile(
              "lineorder",
              Integer.toString(year),
              LINEORDER,
              out -> writeYear(out, year, new SplittableRandom(orderDaySeed), random)));
    }
    SplittableRandom forParts = streams.split();
    SplittableRandom forCustomers = streams.split();
    SplittableRandom forSuppliers = streams.split();
    files.add(new TableFile("part", PART, out -> writeParts(out, forParts)));
    files.add(new TableFile("customer", CUSTOMER, out -> writeCustomers(out, forCustomers)));
    files.add(new TableFile("supplier", SUPPLIER, out -> writeSuppliers(out, forSuppliers)));
    files.add(new TableFile("dates", DATES, out -> days.forEach(day -> writeDay(out, day))));
    return files;
  }

  /** Every year replays the same stream of order days, and keeps the orders that fall in it. */
  private void writeYear(
      RowWriter out, int year, SplittableRandom orderDays, SplittableRandom random) {
    for (long order = 1; order <= orders; order++) {
      int day = orderDays.nextInt(ORDER_DAYS);
      if (dateKeys[day] / 10_000 == year) {
        writeOrder(out, order, day, random);
      }
    }
  }

  private record Line(int part, int quantity, int discount, int tax) {
    /** In cents. */
    long unitPrice() {
      return 90_000 + part / 10 % 20_001 + 100L * (part % 1000);
    }

    long revenue() {
      return quantity * unitPrice() * (100 - discount) / 100;
    }
  }

  private void writeOrder(RowWriter out, long order, int day, SplittableRandom random) {
    Line[] lines = new Line[1 + random.nextInt(MAX_LINES)];
    long total = 0;
    for (int i = 0; i < lines.length; i++) {
      lines[i] =
          new Line(
              1 + random.nextInt(parts),
              1 + random.nextInt(50),
              random.nextInt(11),
              random.nextInt(9));
      total += lines[i].revenue() * (100 + lines[i].tax) / 100;
    }
    int customer = 1 + random.nextInt(customers);
    String priority = pick(Domains.PRIORITIES, random);
    for (int i = 0; i < lines.length; i++) {
      Line line = lines[i];
      out.add(order).add(i + 1).add(customer).add(line.part).add(1 + random.nextInt(suppliers));
      out.add(dateKeys[day]).add(priority).add("0");
      out.add(line.quantity).add(line.quantity * line.unitPrice()).add(total).add(line.discount);
      out.add(line.revenue()).add(6 * line.unitPrice() / 10).add(line.tax);
      out.add(dateKeys[day + random.nextInt(30, 91)]).add(pick(Domains.SHIP_MODES, random));
      out.endRow();
    }
  }

  private void writeParts(RowWriter out, SplittableRandom random) {
    for (int key = 1; key <= parts; key++) {
      String manufacturer = "MFGR#" + (1 + random.nextInt(Domains.MANUFACTURERS));
      String category = manufacturer + (1 + random.nextInt(Domains.CATEGORIES_PER_MANUFACTURER));
      out.add(key).add(pick(Domains.COLORS, random) + " " + pick(Domains.COLORS, random));
      out.add(manufacturer).add(category);
      out.add(category + (1 + random.nextInt(Domains.BRANDS_PER_CATEGORY)));
      out.add(pick(Domains.COLORS, random));
      out.add(
          String.join(
              " ",
              pick(Domains.TYPE_SIZES, random),
              pick(Domains.TYPE_FINISHES, random),
              pick(Domains.TYPE_METALS, random)));
      out.add(1 + random.nextInt(50));
      out.add(pick(Domains.CONTAINER_SIZES, random) + " " + pick(Domains.CONTAINER_KINDS, random));
      out.endRow();
    }
  }

  private void writeCustomers(RowWriter out, SplittableRandom random) {
    for (int key = 1; key <= customers; key++) {
      addCompany(out, "Customer#", key, random);
      out.add(pick(Domains.SEGMENTS, random)).endRow();
    }
  }

  private void writeSuppliers(RowWriter out, SplittableRandom random) {
    for (int key = 1; key <= suppliers; key++) {
      addCompany(out, "Supplier#", key, random);
      out.endRow();
    }
  }

  /** The columns that customers and suppliers share. */
  private static void addCompany(RowWriter out, String title, int key, SplittableRandom random) {
    int nation = random.nextInt(Domains.NATIONS.size());
    String nationName = Domains.NATIONS.get(nation);
    out.add(key).add(title + Strings.padStart(Integer.toString(key), 9, '0'));
    out.add(Long.toUnsignedString(random.nextLong(), Character.MAX_RADIX));
    out.add(Domains.city(nationName, random.nextInt(Domains.CITIES_PER_NATION)));
    out.add(nationName).add(Domains.region(nation));
    out.add(
        (10 + nation)
            + "-"
            + random.nextInt(100, 1000)
            + "-"
            + random.nextInt(100, 1000)
            + "-"
            + random.nextInt(1000, 10_000));
  }

  private static void writeDay(RowWriter out, LocalDate day) {
    DayOfWeek weekday = day.getDayOfWeek();
    out.add(dateKey(day)).add(day.toEpochDay());
    out.add(weekday.getDisplayName(TextStyle.FULL, Locale.US));
    out.add(day.getMonth().getDisplayName(TextStyle.FULL, Locale.US));
    out.add(day.getYear()).add(dateKey(day) / 100).add(Domains.yearMonth(day));
    out.add(weekday.getValue() % 7 + 1).add(day.getDayOfMonth()).add(day.getDayOfYear());
    out.add(day.getMonthValue()).add(day.getDayOfYear() / 7 + 1);
    out.add(Domains.SEASONS_BY_MONTH.get(day.getMonthValue() - 1));
    out.add(weekday == DayOfWeek.SATURDAY).add(day.getDayOfMonth() == day.lengthOfMonth());
    out.add(HOLIDAYS.contains(MonthDay.from(day)));
    out.add(weekday != DayOfWeek.SATURDAY && weekday != DayOfWeek.SUNDAY).endRow();
  }

  private static int dateKey(LocalDate day) {
    return day.getYear() * 10_000 + day.getMonthValue() * 100 + day.getDayOfMonth();
  }

  private static long rows(int perUnit, double scale) {
    return Math.max(1, Math.round(perUnit * scale));
  }

  private static String pick(List<String> values, SplittableRandom random) {
    return values.get(random.nextInt(values.size()));
  }

  private static List<Column> columns(String declarations) {
    return Splitter.on(',')
        .trimResults()
        .withKeyValueSeparator(' ')
        .split(declarations)
        .entrySet()
        .stream()
        .map(column -> new Column(column.getKey(), requireNonNull(TYPES.get(column.getValue()))))
        .toList();
  }
}
