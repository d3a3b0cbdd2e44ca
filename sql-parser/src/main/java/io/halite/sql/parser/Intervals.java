package io.halite.sql.parser;

import io.halite.engine.expr.TextForms;
import io.halite.error.ErrorCode;
import io.halite.sql.operator.Operators;
import io.halite.type.DataType;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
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
    SqlNode count = Nodes.call(Operators.cast(DataType.BIGINT), position, amount);
    return Nodes.call(Operators.MULTIPLY, position, constant("1 " + unit, position), count);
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

  private static SqlNode constant(String text, SqlParserPos position) {
    for (DataType type : List.of(DataType.INTERVAL_MICROS, DataType.INTERVAL_MONTHS)) {
      if (TextForms.tryParse(text, type) instanceof Long amount) {
        return Nodes.call(Operators.interval(amount, type), position);
      }
    }
    throw SourceText.error(
        ErrorCode.INVALID_DATETIME,
        position,
        TextForms.excerpt(text)
            + " is not an interval such as '90 days' or '1 year 2 months'; months and days need an interval each");
  }
}
