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

  static Measure of(Term argument, Values values, Dice dice) {
    List<String> forms = new ArrayList<>(List.of("COUNT($)", "{MIN;MAX}($)", "COUNT(DISTINCT $)"));
    if (argument.kind().isNumber()) {
      forms.addAll(
          List.of("SUM($)", "SUM($)", "SUM($)", "AVG($)", "AVG($)", "{SUM;AVG}({;DISTINCT }$)"));
      // Beside extremes, a variance keeps few of its digits.
      if (values.hazard() != Hazard.EXTREMES && argument.kind() != Kind.DOUBLE) {
        forms.add("{VAR_POP;VAR_SAMP;STDDEV_POP;STDDEV_SAMP}($)");
      }
    } else if (argument.kind() == BOOLEAN) {
      forms.add("{BOOL_AND;BOOL_OR}($)");
    } else if (argument.kind() == INEXACT) {
      forms = List.of("{COUNT;MIN;MAX}($)");
    }
    return new Measure(dice.spell(dice.pick(forms)), argument);
  }

  Measure map(UnaryOperator<String> change) {
    return new Measure(change.apply(form), argument.map(change));
  }

  Term term() {
    Kind kind =
        switch (form.substring(0, 3)) {
          case "COU" -> INTEGER;
          case "AVG", "VAR", "STD" -> INEXACT;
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
    return dice.percent(12)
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
    if (values.hazard() != Hazard.EXTREMES && dice.percent(15) && !form.contains("DISTINCT")) {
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
