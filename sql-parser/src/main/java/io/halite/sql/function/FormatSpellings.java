package io.halite.sql.function;

import static io.halite.engine.expr.Argument.DOUBLE;
import static io.halite.engine.expr.Argument.MOMENT;
import static io.halite.engine.expr.Argument.TEXT;
import static io.halite.engine.expr.TimeFunction.PARSE_TIME;
import static io.halite.engine.expr.TimeFunction.TRY_PARSE_TIME;
import static io.halite.sql.function.Overload.spelling;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Simplifier;
import io.halite.engine.expr.TextFunction;
import io.halite.engine.expr.TimeFunction;
import io.halite.engine.expr.value.TimeFormat.Dialect;
import io.halite.engine.expr.value.TimeUnit;
import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/** The functions that write and read times by a pattern. */
final class FormatSpellings {
  private static final Expr STRFTIME = Exprs.literal(Dialect.STRFTIME.name());
  private static final Expr POSTGRES = Exprs.literal(Dialect.POSTGRES.name());
  private static final Expr JAVA = Exprs.literal(Dialect.JAVA.name());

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

  private static Expr dialect(Arguments call) {
    return folded(TimeFunction.PATTERN_DIALECT.call(call.get(1)));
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

  private static Expr format(Expr time, Expr pattern, Expr dialect, ZoneId zone) {
    boolean zoned =
        time.type().kind() == TypeKind.TIMESTAMP_TZ
            && !hasZone(pattern, dialect).equals(Exprs.FALSE);
    return TimeFunction.FORMAT_TIME.call(
        zoned ? time : ZonedCasts.cast(time, DataType.TIMESTAMP, zone),
        pattern,
        dialect,
        TimeFunction.literal(zoned ? zone : ZoneOffset.UTC));
  }

  /** Text with a zone gives an instant, or its local time if the pattern is not written out. */
  private static Expr parse(TimeFunction function, Arguments call, Expr dialect) {
    // That function also reads partition columns, so it takes Java's patterns space for space.
    Expr text =
        function == TRY_PARSE_TIME && !dialect.equals(STRFTIME) && !dialect.equals(POSTGRES)
            ? TextFunction.TRIM.call(call.get(0), Exprs.literal(" \t\r\n"))
            : call.get(0);
    Expr parsed = function.call(text, call.get(1), dialect);
    Expr instant = TimeFunction.fromLocal(parsed, ZoneOffset.UTC);
    Expr zoned = hasZone(call.get(1), dialect);
    if (call.text(1) != null) {
      return zoned.equals(Exprs.TRUE) ? instant : parsed;
    }
    return Exprs.when(zoned, call.cast(instant, DataType.TIMESTAMP), parsed);
  }

  private static Expr hasZone(Expr pattern, Expr dialect) {
    return folded(TimeFunction.PATTERN_HAS_ZONE.call(pattern, dialect));
  }

  private static Expr folded(Expr.Call ofPattern) {
    return ofPattern.argument(0) instanceof Expr.Literal
        ? Simplifier.simplify(ofPattern)
        : ofPattern;
  }
}
