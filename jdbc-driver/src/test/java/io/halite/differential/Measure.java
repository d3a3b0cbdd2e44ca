package io.halite.differential;

import static io.halite.differential.Kind.BOOLEAN;
import static io.halite.differential.Kind.INEXACT;
import static io.halite.differential.Kind.INTEGER;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** An aggregate call. In {@code form}, {@code $} is the argument. */
record Measure(String form, Term argument) {
  static final Measure ROWS = new Measure("COUNT($)", new Term("*", INTEGER));

  /**
   * For DuckDB, which lacks these, leaves their ties open, or estimates where Halite, over so few
   * rows, is exact. A macro takes no FILTER.
   */
  static final List<String> MACROS =
      List.of(
          "approx_count_distinct(x) AS COUNT(DISTINCT x)",
          "percentile_approx(x, p) AS quantile_disc(x, p)",
          "collect_set(x) AS COALESCE(list_sort(list_distinct(list(x))), [])",
          "arg_max(x, y) AS first(x ORDER BY y DESC, x) FILTER (x IS NOT NULL AND y IS NOT NULL)",
          "arg_min(x, y) AS first(x ORDER BY y, x) FILTER (x IS NOT NULL AND y IS NOT NULL)",
          "mode(x) AS list_min(list_zip("
              + "[-n::BIGINT FOR n IN map_values(histogram(x))], map_keys(histogram(x))))[2]",
          "sum_lc(x, y) AS list_sum([pair[1] FOR pair IN list(row(x, y)) IF pair[2] = max(y)])",
          "intersect_count(x, y, wanted) AS COALESCE(len(list_intersect("
              + "list(x) FILTER (y = wanted[1]), list(x) FILTER (y = wanted[2]))), 0)");

  /** A second argument, where the function has one, comes from {@code scope}. */
  static Measure of(Term argument, List<Term> scope, Values values, Dice dice) {
    Kind kind = argument.kind();
    Term other = dice.pick(scope);
    List<String> usual = new ArrayList<>(List.of("COUNT($)", "{MIN;MAX}($)", "COUNT(DISTINCT $)"));
    List<String> rare = new ArrayList<>(List.of("COUNT(DISTINCT ($, @))"));
    rare.addAll(values.crowded() ? List.of() : List.of("APPROX_COUNT_DISTINCT($)"));
    if (kind.isNumber()) {
      usual.addAll(List.of("SUM($)", "SUM($)", "SUM($)", "AVG($)", "AVG($)"));
      rare.addAll(List.of("{SUM;AVG}(DISTINCT $)", "SUM_LC($, @)"));
    }
    // As doubles, extremes keep few of their digits.
    if (isExactNumber(kind) && values.hazard() != Hazard.EXTREMES) {
      rare.add("{VAR_POP;VAR_SAMP;STDDEV_POP;STDDEV_SAMP}($)");
      rare.add("PERCENTILE_APPROX($, {0;1})");
      rare.addAll(
          isExactNumber(other.kind()) ? List.of("{COVAR_POP;COVAR_SAMP;CORR}($, @)") : List.of());
      rare.addAll(kind == INTEGER ? List.of("MEDIAN($)") : List.of());
    }
    rare.addAll(kind == BOOLEAN ? List.of("BOOL_AND($)", "BOOL_OR($)") : List.of());
    // One group's text cannot spill, and a crowd's may be past the memory limit.
    if (kind == Kind.TEXT && !values.crowded()) {
      rare.addAll(List.of("STRING_AGG($, '-' ORDER BY $)", "QUANTILE_DISC($, 0.5)"));
    }
    rare.addAll(List.of("COLLECT_SET($)", "ARG_{MIN;MAX}($, @)"));
    // A cube stores every value for these.
    if (!values.crowded()) {
      rare.add("{FIRST;LAST}($ ORDER BY @{; DESC}{; NULLS FIRST}, $)");
      rare.addAll(kind == Kind.DOUBLE || kind == INEXACT ? List.of() : List.of("MODE($)"));
    }
    String form = dice.spell(dice.pick(dice.percent(20) ? rare : usual));
    return new Measure(form.replace("@", other.sql()), argument);
  }

  static boolean isExactNumber(Kind kind) {
    return kind == INTEGER || kind == Kind.DECIMAL;
  }

  boolean takesFilter() {
    return !form.contains("FILTER")
        && !form.matches("(COLLECT_SET|SUM_LC|APPROX|PERCENTILE|ARG_|MODE).*");
  }

  Measure map(UnaryOperator<String> change) {
    return new Measure(change.apply(form), argument.map(change));
  }

  Term term() {
    Kind kind =
        switch (form.substring(0, 3)) {
          case "COU", "APP" -> INTEGER;
          case "AVG", "VAR", "STD", "COV", "COR", "MED", "COL" -> INEXACT;
          default -> argument.kind();
        };
    return new Term(form.replace("$", argument.sql()), kind);
  }

  /** This call or a relative, which a cube that stores it beside the dimensions may answer. */
  Term varied(List<Term> dimensions, Expressions expressions, Values values, Dice dice) {
    Measure call = this;
    if (!equals(ROWS)) {
      if (form.equals("AVG($)") && dice.percent(50)) {
        call = new Measure(dice.pick("SUM($)", "COUNT($)"), argument);
      }
      while (dice.percent(30)) {
        call = new Measure(call.form, call.wrapped(dimensions, expressions, values, dice));
      }
    }
    if (form.equals("COUNT(DISTINCT $)") && dice.percent(10)) {
      Term by = dice.pick(dimensions);
      List<String> wanted = dice.times(2, 2, () -> values.literal(by.kind(), dice));
      return new Term(
          "INTERSECT_COUNT(%s, %s, ARRAY%s)".formatted(argument.sql(), by.sql(), wanted), INTEGER);
    }
    return takesFilter() && dice.percent(12)
        ? call.term().map(sql -> sql + " FILTER (WHERE " + expressions.condition(dimensions) + ")")
        : call.term();
  }

  private Term wrapped(List<Term> dimensions, Expressions expressions, Values values, Dice dice) {
    Kind kind = argument.kind();
    if (!kind.isNumber() || dice.percent(40)) {
      String otherwise = kind.isNumber() ? "{; ELSE 0; ELSE NULL; ELSE @" + kind + "}" : "";
      String choice =
          "CASE WHEN " + expressions.fixedCondition(dimensions) + " THEN $" + otherwise + " END";
      return new Term(expressions.fill(choice, argument, dimensions), kind);
    }
    if (dice.percent(25)) {
      Term derived = expressions.derived(argument, dimensions);
      return derived.kind().isNumber() ? derived : argument;
    }
    // As doubles, extremes would cancel each other and take the other rows' digits with them.
    if (values.hazard() != Hazard.EXTREMES
        && form.matches("(SUM|AVG|MIN|MAX)..\\)")
        && dice.percent(15)) {
      return new Term(
          expressions.fill("($ / {2;-4})", argument, dimensions),
          kind == INTEGER ? Kind.DOUBLE : kind == Kind.DOUBLE ? kind : INEXACT);
    }
    String operand = "{2;(-3);0;@" + kind + "}";
    return new Term(
        expressions.fill(
            dice.pick("($ {*;*;+;-} " + operand + ")", "(" + operand + " {*;-} $)", "(- $)"),
            argument,
            dimensions),
        kind);
  }
}
