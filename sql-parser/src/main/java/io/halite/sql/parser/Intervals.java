package io.halite.sql.parser;

import io.halite.engine.expr.value.TimeUnit;
import io.halite.error.ErrorCode;
import io.halite.sql.operator.Operators;
import io.halite.sql.text.SourceText;
import io.halite.type.DataType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** The spellings of an interval: '90 days', 1 DAY, '1-6' YEAR TO MONTH and (n) DAY. */
public final class Intervals {
  private static final List<String> FIELDS =
      List.of("year", "month", "day", "hour", "minute", "second");
  private static final List<String> OTHER_UNITS =
      List.of("century", "centurie", "decade", "quarter", "week", "millisecond", "microsecond");
  private static final Pattern SEPARATOR = Pattern.compile("[-: ]");
  private static final Pattern FRACTION =
      Pattern.compile("^(?<sign>[-+]?)(?=\\.?\\d)(?<whole>\\d*)\\.\\d*$");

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
      String text = text(literal);
      if (unit != null && lastUnit != null) {
        text = withUnits(text, unit, lastUnit);
      } else if (unit != null) {
        text =
            (keepsFraction(unit) ? text : FRACTION.matcher(text).replaceFirst("${sign}0${whole}"))
                + " "
                + unit;
      }
      return Literals.typed(DataType.INTERVAL, text, position);
    }
    if (unit == null || lastUnit != null) {
      throw SourceText.error(
          ErrorCode.SYNTAX_ERROR, position, "this INTERVAL needs one unit, such as DAY, after it");
    }
    SqlNode count =
        keepsFraction(unit)
            ? Nodes.call(Operators.cast(DataType.DOUBLE), position, amount)
            : Nodes.call(
                Operators.cast(DataType.BIGINT),
                position,
                Nodes.function("trunc", position, amount));
    return Nodes.call(
        Operators.MULTIPLY,
        position,
        Literals.typed(DataType.INTERVAL, "1 " + unit, position),
        count);
  }

  private static String text(SqlLiteral amount) {
    if (amount instanceof SqlNumericLiteral) {
      return amount.getValueAs(BigDecimal.class).stripTrailingZeros().toPlainString();
    }
    return amount instanceof SqlCharStringLiteral
        ? amount.getValueAs(String.class).strip()
        : "" + amount.toValue();
  }

  /** As in DuckDB, the count before any other unit is cut to a whole number. */
  private static boolean keepsFraction(String unit) {
    TimeUnit length = TimeUnit.find(unit);
    return length == TimeUnit.SECOND || length == TimeUnit.MILLISECOND;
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
}
