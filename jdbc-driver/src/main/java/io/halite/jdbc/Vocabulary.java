package io.halite.jdbc;

import io.halite.sql.function.HaliteOperators;
import java.util.List;
import java.util.Locale;

/** The words that DatabaseMetaData lists. The function lists are for {@code {fn …}} escapes. */
final class Vocabulary {
  /** Those that are not SQL:2003 keywords. */
  static final String KEYWORDS =
      "BUILD,EXPLAIN,ILIKE,LIMIT,LOCATION,MODEL,OFFSET,QUALIFY,SHOW,STORED,VERIFY";

  static final String NUMERIC_FUNCTIONS =
      "ABS,ACOS,ASIN,ATAN,ATAN2,CEILING,COS,COT,DEGREES,EXP,FLOOR,LOG,LOG10,MOD,PI,POWER,RADIANS,"
          + "ROUND,SIGN,SIN,SQRT,TAN,TRUNCATE";
  static final String STRING_FUNCTIONS =
      "ASCII,CHAR,CONCAT,LCASE,LEFT,LENGTH,LOCATE,LTRIM,REPEAT,REPLACE,RIGHT,RTRIM,SPACE,"
          + "SUBSTRING,UCASE";
  static final String TIME_FUNCTIONS =
      "CURDATE,CURTIME,DAYNAME,DAYOFMONTH,DAYOFWEEK,DAYOFYEAR,HOUR,MINUTE,MONTH,MONTHNAME,NOW,"
          + "QUARTER,SECOND,TIMESTAMPADD,TIMESTAMPDIFF,WEEK,YEAR";
  static final String SYSTEM_FUNCTIONS = "CONVERT,IFNULL";

  private Vocabulary() {}

  static List<String> functions() {
    return HaliteOperators.INSTANCE.names().stream()
        .map(name -> name.toUpperCase(Locale.ROOT))
        .sorted()
        .toList();
  }
}
