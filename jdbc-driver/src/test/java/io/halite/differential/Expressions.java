package io.halite.differential;

import static io.halite.differential.Kind.BOOLEAN;
import static io.halite.differential.Kind.DATE;
import static io.halite.differential.Kind.DAY_NUMBER;
import static io.halite.differential.Kind.DAY_TEXT;
import static io.halite.differential.Kind.DECIMAL;
import static io.halite.differential.Kind.DOUBLE;
import static io.halite.differential.Kind.INEXACT;
import static io.halite.differential.Kind.INSTANT;
import static io.halite.differential.Kind.INTEGER;
import static io.halite.differential.Kind.TEXT;
import static io.halite.differential.Kind.TIMESTAMP;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Scalar expressions and conditions over the terms in scope. One {@link Dice} decides their shape
 * and another the literals of comparisons, so a shape can be had again with other values.
 */
final class Expressions {
  /** In {@code form}, {@code $} is the argument and {@code @KIND} any term of that kind. */
  private record Rule(Kind argument, Kind result, String form) {}

  private static final Pattern PLACE = Pattern.compile("\\$|@([A-Z_]+)");
  private static final String UNIT = "'{hour;day;day;week;month;month;quarter;year}'";
  private static final String FIELD = "{YEAR;YEAR;QUARTER;MONTH;WEEK;DAY;DOW;DOY;ISOYEAR}";
  static final String COMPARISON = "{=;=;<>;<;<=;>;>=}";

  private static final List<Rule> RULES =
      List.of(
          new Rule(INTEGER, INTEGER, "($ {+;-;*} {1;2;3;@INTEGER})"),
          new Rule(INTEGER, INTEGER, "({3 -;-;2 *} $)"),
          new Rule(INTEGER, INTEGER, "($ % {2;3})"),
          new Rule(INTEGER, INTEGER, "{ABS;SIGN}($)"),
          new Rule(INTEGER, INTEGER, "CAST($ AS BIGINT)"),
          new Rule(INTEGER, DECIMAL, "CAST($ AS DECIMAL({22,2;30,6}))"),
          new Rule(INTEGER, DECIMAL, "($ {+;*} {0.5;@DECIMAL})"),
          new Rule(INTEGER, TEXT, "CAST($ AS VARCHAR)"),
          new Rule(DECIMAL, DECIMAL, "($ {+;-;*} {2;0.5;@INTEGER})"),
          new Rule(DECIMAL, DECIMAL, "{ROUND;FLOOR;CEIL;ABS;-}($)"),
          new Rule(DECIMAL, DECIMAL, "CAST($ AS DECIMAL({30,1;32,6}))"),
          new Rule(DECIMAL, INTEGER, "CAST($ AS BIGINT)"),
          new Rule(DOUBLE, DOUBLE, "($ {+;-;*} {2;0;@DOUBLE})"),
          new Rule(DOUBLE, DOUBLE, "($ / {2;-4})"),
          new Rule(DOUBLE, DOUBLE, "{FLOOR;ABS;-}($)"),
          new Rule(DOUBLE, INTEGER, "TRY_CAST($ AS {INTEGER;BIGINT})"),
          new Rule(DOUBLE, DECIMAL, "TRY_CAST($ AS DECIMAL({9,1;18,2}))"),
          new Rule(TEXT, TEXT, "REGEXP_{EXTRACT($, '[A-Z](.*)', 1);REPLACE($, '[NS]+', '-', 'g')}"),
          new Rule(TEXT, TEXT, "SPLIT_PART($, '{N; }', {1;2;-1})"),
          new Rule(TEXT, TEXT, "{UPPER;LOWER;TRIM}($)"),
          new Rule(TEXT, TEXT, "($ || {'x';@TEXT})"),
          new Rule(TEXT, TEXT, "{CONCAT($, @TEXT);SUBSTRING($, 1, 1);REPLACE($, 'N', 'S')}"),
          new Rule(TEXT, INTEGER, "{LENGTH($);TRY_CAST($ AS INTEGER)}"),
          new Rule(BOOLEAN, BOOLEAN, "{(NOT $);($ IS NOT TRUE);($ OR @BOOLEAN)}"),
          new Rule(BOOLEAN, INTEGER, "CAST($ AS INTEGER)"),
          new Rule(DATE, TIMESTAMP, "DATE_TRUNC('{week;month;month;quarter;year}', $)"),
          new Rule(DATE, TIMESTAMP, "{CAST($ AS TIMESTAMP);($ + INTERVAL '1' MONTH)}"),
          new Rule(DATE, INTEGER, "EXTRACT(" + FIELD + " FROM $)"),
          new Rule(DATE, DATE, "{LAST_DAY($);($ + 1)}"),
          new Rule(DATE, DAY_TEXT, "CAST($ AS VARCHAR)"),
          new Rule(TIMESTAMP, TIMESTAMP, "DATE_TRUNC(" + UNIT + ", $)"),
          new Rule(TIMESTAMP, TIMESTAMP, "($ {+;-} INTERVAL '1' {HOUR;DAY;MONTH})"),
          new Rule(TIMESTAMP, DATE, "{CAST($ AS DATE);CAST($ AS DATE);LAST_DAY($)}"),
          new Rule(TIMESTAMP, INTEGER, "EXTRACT(" + FIELD + " FROM $)"),
          new Rule(TIMESTAMP, INTEGER, "{HOUR;YEAR;MONTH}($)"),
          new Rule(TIMESTAMP, DAY_TEXT, "STRFTIME($, '{%Y-%m-%d;%Y-%m;%Y-%m-%d %H}')"),
          new Rule(INSTANT, INSTANT, "DATE_TRUNC('{day;day;week;month;year}', $)"),
          new Rule(INSTANT, DATE, "CAST($ AS DATE)"),
          new Rule(INSTANT, TIMESTAMP, "CAST($ AS TIMESTAMP)"),
          new Rule(INSTANT, TIMESTAMP, "($ AT TIME ZONE '{UTC;Europe/Paris;Asia/Kathmandu}')"),
          new Rule(INSTANT, INTEGER, "EXTRACT({YEAR;MONTH;DAY;DOW;HOUR} FROM $)"),
          new Rule(DAY_NUMBER, INTEGER, "($ % 100)"),
          new Rule(DAY_TEXT, DAY_TEXT, "SUBSTRING($, 1, {4;7})"),
          new Rule(DAY_TEXT, TIMESTAMP, "TRY_STRPTIME($, '%Y-%m-%d')"),
          new Rule(DAY_TEXT, DATE, "TRY_CAST($ AS DATE)"));

  private final Dice dice;
  private final Dice literals;
  private final Values values;
  private final List<Rule> failing;

  /** {@code mayFail} allows expressions that are meant to fail on some rows. */
  Expressions(Dice dice, Dice literals, Values values, boolean mayFail) {
    this.dice = dice;
    this.literals = literals;
    this.values = values;
    this.failing = mayFail ? failing(values.hazard()) : List.of();
  }

  private static List<Rule> failing(Hazard hazard) {
    return switch (hazard) {
      case EXTREMES, MANY_ROWS -> List.of();
      case OVERFLOW ->
          List.of(
              new Rule(INTEGER, INTEGER, "(CAST($ AS INTEGER) * {600000000;200000000})"),
              new Rule(INTEGER, INTEGER, "CAST($ * 40 AS TINYINT)"),
              new Rule(DECIMAL, DECIMAL, "CAST($ AS DECIMAL(3,2))"));
      case DIVISION ->
          List.of(
              new Rule(INTEGER, INTEGER, "({12;@INTEGER} % ‹{$;($ - 4)}›)"),
              new Rule(DECIMAL, INTEGER, "CAST(10 / ‹$› > 1 AS INTEGER)"));
      case CAST -> List.of(new Rule(TEXT, INTEGER, "CAST($ AS INTEGER)"));
    };
  }

  /** One of the terms, often inside a function or two. */
  Term any(List<Term> scope) {
    Term term = dice.pick(scope);
    while (dice.percent(failing.isEmpty() ? 30 : 45)) {
      term = derived(term, scope);
    }
    return term;
  }

  /** A term of this kind; a literal if the scope gives none. */
  Term of(Kind kind, List<Term> scope) {
    List<Term> fitting = scope.stream().filter(term -> term.kind() == kind).toList();
    if (!fitting.isEmpty()) {
      return dice.pick(fitting);
    }
    return new Term("(" + values.literal(kind, dice) + ")", kind);
  }

  Term derived(Term term, List<Term> scope) {
    List<Rule> rules =
        (!failing.isEmpty() && dice.percent(60) ? failing : RULES)
            .stream().filter(rule -> rule.argument == term.kind()).toList();
    if (term.kind() == INEXACT) {
      return term;
    }
    if (!rules.isEmpty() && dice.percent(80)) {
      Rule rule = dice.pick(rules);
      return new Term(fill(rule.form, term, scope), rule.result);
    }
    if (dice.percent(25)) {
      return new Term("(" + test(term, scope, dice) + ")", BOOLEAN);
    }
    String other = "@" + term.kind();
    String form =
        dice.pick(
            "{COALESCE;NULLIF;GREATEST;LEAST}($, " + other + ")",
            "{COALESCE;NULLIF}($, " + values.literal(term.kind(), dice) + ")",
            "CASE WHEN " + fixedCondition(scope) + " THEN ${; ELSE " + other + "} END");
    return new Term(fill(form, term, scope), term.kind());
  }

  String fill(String form, Term argument, List<Term> scope) {
    return PLACE
        .matcher(dice.spell(form))
        .replaceAll(
            place ->
                Matcher.quoteReplacement(
                    (place.group(1) == null ? argument : of(Kind.valueOf(place.group(1)), scope))
                        .sql()));
  }

  /** A condition whose literals are part of the shape. */
  String fixedCondition(List<Term> scope) {
    List<Term> exact = Term.exact(scope);
    return exact.isEmpty() ? "TRUE" : test(dice.pick(exact), exact, dice);
  }

  /** A condition that can stand beside AND. */
  String condition(List<Term> scope) {
    List<Term> exact = Term.exact(scope);
    if (exact.isEmpty()) {
      return "1 = 1";
    }
    return switch (dice.between(0, 15)) {
      case 0, 1 -> "(" + condition(exact) + " OR " + condition(exact) + ")";
      case 2 ->
          "(" + condition(exact) + " AND " + condition(exact) + " OR " + condition(exact) + ")";
      case 3 -> dice.spell("{NOT ($);($) IS NOT TRUE}").replace("$", condition(exact));
      case 4 -> dice.percent(30) ? tuples(dice.some(exact, 2, 3)) : filter(dice.pick(exact));
      default -> test(any(exact), exact, literals);
    };
  }

  /**
   * IN with a short list of tuples, or with one that is long enough to be hashed. Where a NULL
   * makes it NULL, as in the standard, DuckDB says false.
   */
  private String tuples(List<Term> terms) {
    Supplier<String> tuple =
        () ->
            terms.stream()
                .map(term -> values.literal(term.kind(), literals))
                .collect(Collectors.joining(", ", "(", ")"));
    return "(((%s) IN (%s)) IS TRUE)"
        .formatted(
            Term.list(terms), String.join(", ", dice.times(1, dice.percent(50) ? 40 : 3, tuple)));
  }

  /** Tests the term itself, nearly always against literals. */
  String filter(Term term) {
    return dice.percent(25) ? range(term) : test(term, List.of(term), literals);
  }

  /** Keeps the values from one literal to another. */
  String range(Term term) {
    Kind kind = comparable(term.kind());
    List<String> ends = new ArrayList<>(literals.times(2, 2, () -> literal(kind, literals)));
    ends.sort(null);
    return dice.spell(
            dice.pick(
                "%3$s {>=;>=;>} %1$s AND %3$s {<;<;<=} %2$s",
                "%3$s {;;;NOT }BETWEEN %1$s AND %2$s", "%3$s {>=;>} %1$s", "%3$s {<;<=} %2$s"))
        .formatted(ends.get(0), ends.get(1), term.sql());
  }

  private String test(Term term, List<Term> scope, Dice source) {
    Kind kind = comparable(term.kind());
    String sql = term.sql();
    return switch (dice.between(0, 11)) {
      case 0 -> sql + dice.spell(" IS {;NOT ;NOT }NULL");
      case 1, 2 -> {
        List<String> list = dice.times(1, dice.percent(5) ? 25 : 4, () -> literal(kind, source));
        yield sql
            + dice.spell(" {;;NOT }IN (")
            + String.join(", ", list)
            + (dice.percent(10) ? ", NULL)" : ")");
      }
      case 3 -> sql + dice.spell(" " + COMPARISON + " ") + of(kind, scope).sql();
      case 4 -> "(" + sql + dice.spell(" IS {;NOT }DISTINCT FROM ") + literal(kind, source) + ")";
      case 5 ->
          kind == TEXT
              ? sql + dice.spell(" {;NOT }{LIKE;ILIKE} ") + source.spell("'{N%;%N;_;%;n_;a%b}'")
              : literal(kind, source) + dice.spell(" " + COMPARISON + " ") + sql;
      default -> sql + dice.spell(" " + COMPARISON + " ") + literal(kind, source);
    };
  }

  /** Usually the same kind, and sometimes another that needs a cast. */
  private Kind comparable(Kind kind) {
    if (kind.isTime() && dice.percent(25)) {
      return dice.pick(List.of(DATE, TIMESTAMP));
    }
    return kind.isNumber() && dice.percent(12) ? dice.pick(List.of(INTEGER, DECIMAL)) : kind;
  }

  private String literal(Kind kind, Dice source) {
    return "«" + values.literal(kind, source) + "»";
  }
}
