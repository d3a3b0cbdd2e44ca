package io.halite.sql.function;

import static io.halite.engine.expr.Argument.DOUBLE;
import static io.halite.engine.expr.Argument.MOMENT;
import static io.halite.engine.expr.Argument.TEXT;
import static io.halite.engine.expr.TimeFunction.PARSE_TIME;
import static io.halite.engine.expr.TimeFunction.TRY_PARSE_TIME;
import static io.halite.engine.expr.value.TimeFormat.Dialect.JAVA;
import static io.halite.engine.expr.value.TimeFormat.Dialect.POSTGRES;
import static io.halite.engine.expr.value.TimeFormat.Dialect.STRFTIME;
import static io.halite.sql.function.Overload.spelling;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.TimeFunction;
import io.halite.engine.expr.value.TimeFormat.Dialect;
import io.halite.engine.expr.value.TimeUnit;
import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Pattern;

/** The functions that write and read times by a pattern. */
final class FormatSpellings {
  /** Fields that mean nothing to PostgreSQL, or that nobody would write so there. */
  private static final Pattern ONLY_JAVA =
      Pattern.compile("[Hh]:?mm|mm:?ss|MMM|EEE|SSS|'T'|\\bM\\b");

  private FormatSpellings() {}

  static List<Overload> all() {
    return List.of(
        spelling(
            "strftime",
            call -> format(call.get(0), call.get(1), STRFTIME, call.zone()),
            MOMENT,
            TEXT),
        spelling(
            "strftime",
            call -> format(call.get(1), call.get(0), STRFTIME, call.zone()),
            TEXT,
            MOMENT),
        spelling(
            "to_char",
            call -> format(call.get(0), call.get(1), dialect(call), call.zone()),
            MOMENT,
            TEXT),
        spelling("date_format", FormatSpellings::dateFormat, MOMENT, TEXT),
        spelling(
            "dayname",
            call -> format(call.get(0), Exprs.literal("%A"), STRFTIME, call.zone()),
            MOMENT),
        spelling(
            "monthname",
            call -> format(call.get(0), Exprs.literal("%B"), STRFTIME, call.zone()),
            MOMENT),
        spelling(
                "from_unixtime",
                call ->
                    format(TimeSpellings.ofSeconds(call.get(0)), call.get(1), JAVA, call.zone()),
                DOUBLE,
                TEXT)
            .orElse(Exprs.literal("yyyy-MM-dd HH:mm:ss")),
        spelling(
            "unix_timestamp to_unix_timestamp",
            call ->
                TimeSpellings.since1970(
                    TimeUnit.SECOND,
                    call.cast(parse(PARSE_TIME, call, JAVA), DataType.TIMESTAMP_TZ)),
            TEXT,
            TEXT),
        spelling("strptime", call -> parse(PARSE_TIME, call, STRFTIME), TEXT, TEXT),
        spelling("try_strptime", call -> parse(TRY_PARSE_TIME, call, STRFTIME), TEXT, TEXT),
        spelling("to_timestamp", call -> parse(PARSE_TIME, call, dialect(call)), TEXT, TEXT),
        spelling(
            "try_to_timestamp", call -> parse(TRY_PARSE_TIME, call, dialect(call)), TEXT, TEXT),
        spelling(
            "to_date",
            call -> call.cast(parse(PARSE_TIME, call, dialect(call)), DataType.DATE),
            TEXT,
            TEXT));
  }

  /**
   * PostgreSQL and Spark share these functions' names. Where both can read a pattern, they agree.
   */
  private static Dialect dialect(Arguments call) {
    String pattern = call.text(1);
    return pattern != null && ONLY_JAVA.matcher(pattern).find() ? JAVA : POSTGRES;
  }

  private static Expr dateFormat(Arguments call) {
    String pattern = call.text(1);
    if (pattern != null && pattern.startsWith("%")) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "DATE_FORMAT takes a pattern such as 'yyyy-MM-dd'; STRFTIME takes one such as"
              + " '%Y-%m-%d'");
    }
    return format(call.get(0), call.get(1), JAVA, call.zone());
  }

  private static Expr format(Expr time, Expr pattern, Dialect dialect, ZoneId zone) {
    boolean zoned = time.type().kind() == TypeKind.TIMESTAMP_TZ && !lacksZone(pattern, dialect);
    return TimeFunction.FORMAT_TIME.call(
        zoned ? time : ZonedCasts.cast(time, DataType.TIMESTAMP, zone),
        pattern,
        Exprs.literal(dialect.name()),
        TimeFunction.literal(zoned ? zone : ZoneOffset.UTC));
  }

  /** Text with a zone gives an instant. */
  private static Expr parse(TimeFunction function, Arguments call, Dialect dialect) {
    Expr parsed = function.call(call.get(0), call.get(1), Exprs.literal(dialect.name()));
    return call.text(1) == null || lacksZone(call.get(1), dialect)
        ? parsed
        : TimeFunction.fromLocal(parsed, ZoneOffset.UTC);
  }

  private static boolean lacksZone(Expr pattern, Dialect dialect) {
    String zoneField =
        switch (dialect) {
          case STRFTIME -> "(?:[^%]|%[^zZ])*+%[zZ].*";
          case JAVA -> "(?:'[^']*'|[^'zZxXOVv])*+[zZxXOVv].*";
          case POSTGRES -> "(?i)(?:\"[^\"]*\"|(?!TZ|OF).)*+(?:TZ|OF).*";
        };
    return Exprs.valueOf(pattern) instanceof String text && !text.matches(zoneField);
  }
}
