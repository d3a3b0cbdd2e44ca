package io.halite.differential;

import java.time.LocalDate;
import java.util.List;

/**
 * The literals of one trial, for its rows and its queries. They are few, so that comparisons often
 * meet equal values.
 *
 * @param days those that the times gather around
 */
record Values(Hazard hazard, List<LocalDate> days, List<String> zones, Size size) {
  private record Occasion(String day, String zone) {}

  /** Clocks change, at midnight or by half an hour among others; or a year, month or era ends. */
  private static final List<Occasion> OCCASIONS =
      List.of(
          new Occasion("2025-03-09", "America/New_York"),
          new Occasion("2025-11-02", "America/New_York"),
          new Occasion("2025-03-30", "Europe/Paris"),
          new Occasion("2025-10-26", "Europe/Paris"),
          new Occasion("2018-11-04", "America/Sao_Paulo"),
          new Occasion("2018-02-18", "America/Sao_Paulo"),
          new Occasion("2025-04-06", "Australia/Lord_Howe"),
          new Occasion("2025-01-01", "Asia/Kathmandu"),
          new Occasion("2024-03-01", "Asia/Kolkata"),
          new Occasion("1970-01-01", "Asia/Tokyo"));

  /** Longer than two machine words, and with all that a CSV file must quote. */
  private static final String AWKWARD_TEXT = "'one, \"two\"\nand | three'";

  static Values random(Dice dice, Size size) {
    List<Occasion> occasions = dice.some(OCCASIONS, 2, 2);
    return new Values(
        dice.pick(List.of(Hazard.values())),
        occasions.stream().map(occasion -> LocalDate.parse(occasion.day)).toList(),
        List.of("UTC", occasions.get(0).zone, occasions.get(1).zone),
        size);
  }

  /** Whether tables are a {@link Crowd}, too large for nested queries and exact sketches. */
  boolean crowded() {
    return size != Size.FEW;
  }

  String literal(Kind kind, Dice dice) {
    return switch (kind) {
      case INTEGER -> String.valueOf(dice.percent(80) ? dice.between(0, 4) : dice.between(-3, 12));
      case DECIMAL -> dice.pick("0.00", "1.00", "2.50", "-2.50", "0.05", "3.99", "10.10", "2.00");
      case DOUBLE, INEXACT -> dice.pick("0e0", "1e0", "2.5e0", "-1.25e0", "0.25e0", "4e0");
      case TEXT ->
          dice.percent(70)
              ? dice.pick("'N'", "'S'", "'n'", "'1'", "'2'")
              : dice.pick(
                  "''",
                  "' N'",
                  "'Né'",
                  "'東京'",
                  "'～'",
                  "'😀'",
                  "'it''s'",
                  "'a%b'",
                  "'3'",
                  AWKWARD_TEXT);
      case BOOLEAN -> dice.pick("TRUE", "FALSE");
      case DATE -> "DATE '" + day(dice) + "'";
      case TIMESTAMP -> "TIMESTAMP '" + day(dice) + " " + time(dice) + "'";
      case INSTANT ->
          "CAST('%s %s%s' AS TIMESTAMP WITH TIME ZONE)"
              .formatted(day(dice), time(dice), dice.pick("+00", "+00", "-05", "-03", "+01"));
      case DAY_NUMBER ->
          dice.percent(4) ? dice.pick("0", "20250231") : day(dice).toString().replace("-", "");
      case DAY_TEXT -> dice.percent(4) ? dice.pick("''", "'2025-02-31'") : "'" + day(dice) + "'";
    };
  }

  /** A value for a row, where the column has this type. */
  String stored(Kind kind, String type, Dice dice) {
    if (kind == Kind.DOUBLE && dice.percent(12)) {
      return "CAST(%s AS DOUBLE)"
          .formatted(dice.percent(70) ? "'-0.0'" : dice.pick("'NaN'", "'Infinity'", "'-Infinity'"));
    }
    if (hazard == Hazard.EXTREMES && dice.percent(6)) {
      return switch (type) {
        case "SMALLINT" -> dice.pick("32767", "-32768");
        case "INTEGER" ->
            kind == Kind.INTEGER ? dice.pick("2147483647", "-2147483648", "1073741824") : "0";
        case "BIGINT" -> dice.pick("9223372036854775807", "-9223372036854775808", "4294967296");
        case "DECIMAL(9,2)" -> dice.pick("9999999.99", "-9999999.99");
        case "DECIMAL(18,2)", "DECIMAL(28,4)" -> dice.spell("{;-}9999999999999999.99");
        default -> literal(kind, dice);
      };
    }
    return literal(kind, dice);
  }

  LocalDate day(Dice dice) {
    LocalDate near = dice.pick(days);
    return switch (dice.between(0, 11)) {
      case 0 -> near.withDayOfMonth(1);
      case 1 -> near.withDayOfMonth(1).plusMonths(1);
      case 2 -> near.withDayOfYear(1).plusYears(dice.between(0, 1));
      default -> near.plusDays(dice.between(-2, 1));
    };
  }

  private static String time(Dice dice) {
    return switch (dice.between(0, 5)) {
      case 0, 1 -> "00:00:00";
      case 2 -> dice.pick("23:59:59.999999", "00:00:00.000001", "23:30:00", "18:15:00", "15:00:00");
      default -> "0" + dice.between(0, 7) + dice.pick(":00:00", ":00:00", ":30:00", ":14:59");
    };
  }
}
