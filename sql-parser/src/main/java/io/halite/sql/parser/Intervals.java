package io.halite.sql.parser;

import io.halite.engine.expr.TextForms;
import io.halite.engine.expr.value.IntervalParser;
import io.halite.engine.expr.value.TimeUnit;
import io.halite.error.ErrorCode;
import io.halite.sql.operator.Markers;
import io.halite.sql.operator.Operators;
import io.halite.type.DataType;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** The spellings of an interval: '90 days', 1 DAY, '1-6' YEAR TO MONTH and (n) DAY. */
public final class Intervals {
  private static final List<String> FIELDS =
      List.of("year", "month", "day", "hour", "minute", "second");
  private static final List<String> OTHER_UNITS =
      List.of("century", "centurie", "decade", "quarter", "week", "millisecond", "microsecond");
  private static final Pattern SEPARATOR = Pattern.compile("[-: ]");

  private Intervals() {}

  /** Only full names, so that a short alias after an interval stays an alias. */
  public static boolean isUnit(String word) {
    String singular = singular(word);
    return FIELDS.contains(singular) || OTHER_UNITS.contains(singular);
  }

  private static String singular(String word) {
    String lower = word.toLowerCase(Locale.ROOT);
    return lower.endsWith("s") ? lower.substring(0, lower.length() - 1) : lower;
  }

  public static SqlNode node(
      SqlNode amount, @Nullable String unit, @Nullable String lastUnit, SqlParserPos position) {
    if (amount instanceof SqlLiteral literal && literal.getValue() != null) {
      String text =
          literal instanceof SqlCharStringLiteral
              ? literal.getValueAs(String.class).strip()
              : "" + literal.toValue();
      if (unit != null) {
        text = lastUnit == null ? text + " " + unit : withUnits(text, unit, lastUnit);
      }
      return constant(text, position);
    }
    if (unit == null || lastUnit != null) {
      throw SourceText.error(
          ErrorCode.SYNTAX_ERROR, position, "this INTERVAL needs one unit, such as DAY, after it");
    }
    // As in DuckDB, only seconds and milliseconds keep a fraction.
    TimeUnit length = TimeUnit.find(unit);
    boolean inMicros = length == TimeUnit.SECOND || length == TimeUnit.MILLISECOND;
    SqlNode whole =
        length != null && inMicros
            ? Nodes.call(
                Operators.MULTIPLY,
                position,
                Nodes.call(Operators.cast(DataType.DOUBLE), position, amount),
                SqlLiteral.createExactNumeric(Long.toString(length.micros()), position))
            : Nodes.function("trunc", position, amount);
    SqlNode count = Nodes.call(Operators.cast(DataType.BIGINT), position, whole);
    return Nodes.call(
        Operators.MULTIPLY,
        position,
        constant(inMicros ? "1 microsecond" : "1 " + unit, position),
        count);
  }

  /** From '1 2:03' DAY TO MINUTE, gives 1 day 2 hour 03 minute. */
  private static String withUnits(String text, String firstUnit, String lastUnit) {
    String sign = text.startsWith("-") ? "-" : "";
    String[] amounts = SEPARATOR.split(text.substring(sign.length()), -1);
    int first = FIELDS.indexOf(singular(firstUnit));
    if (first < 0 || FIELDS.indexOf(singular(lastUnit)) != first + amounts.length - 1) {
      return text + " " + firstUnit + " TO " + lastUnit;
    }
    StringBuilder spelled = new StringBuilder();
    for (int i = 0; i < amounts.length; i++) {
      spelled.append(sign).append(amounts[i]).append(' ').append(FIELDS.get(first + i)).append(' ');
    }
    return spelled.toString().strip();
  }

  /** A sum or difference, which takes the months of an interval first and then the rest. */
  public static SqlNode sum(
      SqlOperator operator, SqlNode left, SqlNode right, SqlParserPos position) {
    if (right instanceof SqlCall parts && Markers.is(parts, Markers.MIXED_INTERVAL)) {
      return Nodes.call(
          operator,
          position,
          Nodes.call(operator, position, left, parts.operand(0)),
          parts.operand(1));
    }
    return Markers.is(left, Markers.MIXED_INTERVAL) && operator.equals(Operators.PLUS)
        ? sum(operator, /* left= */ right, /* right= */ left, position)
        : Nodes.call(operator, position, left, right);
  }

  /** The hours and less are a call, by which arithmetic on an instant tells them from days. */
  private static SqlNode constant(String text, SqlParserPos position) {
    IntervalParser.Parts parts = IntervalParser.parts(text);
    if (parts == null) {
      throw SourceText.error(
          ErrorCode.INVALID_DATETIME,
          position,
          TextForms.excerpt(text) + " is not an interval such as '90 days' or '1 year 2 months'");
    }
    SqlNode months =
        Nodes.call(Operators.interval(parts.months(), DataType.INTERVAL_MONTHS), position);
    if (!parts.hasFixedLength()) {
      return months;
    }
    SqlNode fixed =
        Nodes.call(Operators.interval(parts.calendarMicros(), DataType.INTERVAL_MICROS), position);
    if (parts.clockMicros() != 0) {
      SqlNode clock =
          Nodes.function(
              "to_microseconds",
              position,
              SqlLiteral.createExactNumeric(Long.toString(parts.clockMicros()), position));
      fixed =
          parts.calendarMicros() == 0 ? clock : Nodes.call(Operators.PLUS, position, fixed, clock);
    }
    return parts.months() == 0
        ? fixed
        : Nodes.call(Markers.MIXED_INTERVAL, position, months, fixed);
  }
}
