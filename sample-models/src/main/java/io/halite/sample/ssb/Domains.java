package io.halite.sample.ssb;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/** The values that the specification allows in each column. */
final class Domains {
  static final int FIRST_YEAR = 1992;
  static final int LAST_YEAR = 1998;
  static final int CITIES_PER_NATION = 10;
  static final int MANUFACTURERS = 5;
  static final int CATEGORIES_PER_MANUFACTURER = 5;
  static final int BRANDS_PER_CATEGORY = 40;

  static final List<String> REGIONS = list("AFRICA, AMERICA, ASIA, EUROPE, MIDDLE EAST");

  /** Five to a region, in the order of {@link #REGIONS}. */
  static final List<String> NATIONS =
      list(
          """
          ALGERIA, ETHIOPIA, KENYA, MOROCCO, MOZAMBIQUE,
          ARGENTINA, BRAZIL, CANADA, PERU, UNITED STATES,
          CHINA, INDIA, INDONESIA, JAPAN, VIETNAM,
          FRANCE, GERMANY, ROMANIA, RUSSIA, UNITED KINGDOM,
          EGYPT, IRAN, IRAQ, JORDAN, SAUDI ARABIA
          """);

  static final List<String> SEGMENTS =
      list("AUTOMOBILE, BUILDING, FURNITURE, HOUSEHOLD, MACHINERY");
  static final List<String> PRIORITIES = list("1-URGENT, 2-HIGH, 3-MEDIUM, 4-NOT SPECIFIED, 5-LOW");
  static final List<String> SHIP_MODES = list("AIR, FOB, MAIL, RAIL, REG AIR, SHIP, TRUCK");
  static final List<String> TYPE_SIZES = list("ECONOMY, LARGE, MEDIUM, PROMO, SMALL, STANDARD");
  static final List<String> TYPE_FINISHES = list("ANODIZED, BRUSHED, BURNISHED, PLATED, POLISHED");
  static final List<String> TYPE_METALS = list("BRASS, COPPER, NICKEL, STEEL, TIN");
  static final List<String> CONTAINER_SIZES = list("JUMBO, LG, MED, SM, WRAP");
  static final List<String> CONTAINER_KINDS = list("BAG, BOX, CAN, CASE, DRUM, JAR, PACK, PKG");
  static final List<String> SEASONS_BY_MONTH =
      list(
          "Winter, Winter, Winter, Spring, Summer, Summer, Summer, Summer, Fall, Fall, Christmas, Christmas");
  static final List<String> COLORS =
      list(
          """
          almond, antique, aquamarine, azure, beige, bisque, black, blanched, blue, blush, brown,
          burlywood, burnished, chartreuse, chiffon, chocolate, coral, cornflower, cornsilk, cream,
          cyan, dark, deep, dim, dodger, drab, firebrick, floral, forest, frosted, gainsboro, ghost,
          goldenrod, green, grey, honeydew, hot, indian, ivory, khaki, lace, lavender, lawn, lemon,
          light, lime, linen, magenta, maroon, medium, metallic, midnight, mint, misty, moccasin,
          navajo, navy, olive, orange, orchid, pale, papaya, peach, peru, pink, plum, powder, puff,
          purple, red, rose, rosy, royal, saddle, salmon, sandy, seashell, sienna, sky, slate,
          smoke, snow, spring, steel, tan, thistle, tomato, turquoise, violet, wheat, white, yellow
          """);

  private static final DateTimeFormatter YEAR_MONTH =
      DateTimeFormatter.ofPattern("MMMyyyy", Locale.US);

  private Domains() {}

  static String region(int nation) {
    return REGIONS.get(nation / (NATIONS.size() / REGIONS.size()));
  }

  /** The nation's first nine letters and a digit, such as {@code UNITED KI5}. */
  static String city(String nation, int digit) {
    return Strings.padEnd(nation, 9, ' ').substring(0, 9) + digit;
  }

  /** Such as {@code Dec1997}. */
  static String yearMonth(LocalDate date) {
    return YEAR_MONTH.format(date);
  }

  private static List<String> list(String values) {
    return Splitter.on(',').trimResults().splitToList(values);
  }
}
