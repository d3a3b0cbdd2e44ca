package io.halite.differential;

import java.util.List;
import java.util.stream.Collectors;

/** Window calls whose results do not depend on how ties fall. */
final class Windows {
  private Windows() {}

  /** {@code scope} is all that the query shows of a row, so rows that tie on it are alike. */
  static Term call(List<Term> scope, Dice dice) {
    Term argument = dice.pick(scope);
    String partition = dice.percent(50) ? "PARTITION BY " + dice.pick(scope).sql() + " " : "";
    String someOrder = order(dice.some(scope, 1, 2), dice);
    String aggregate = argument.kind().isNumber() ? "{SUM;SUM;MIN;MAX}" : "{MIN;MAX}";
    String call = dice.spell(aggregate) + "(" + argument.sql() + ") OVER (" + partition;
    return switch (dice.between(0, 5)) {
      case 0 ->
          new Term(
              dice.pick("RANK", "DENSE_RANK") + "() OVER (" + partition + someOrder + ")",
              Kind.INTEGER);
      case 1 ->
          new Term(
              dice.pick("CUME_DIST", "PERCENT_RANK") + "() OVER (" + partition + someOrder + ")",
              Kind.INEXACT);
      case 2 ->
          new Term(
              "COUNT(" + argument.sql() + ") OVER (" + partition + someOrder + ")", Kind.INTEGER);
      case 3 -> new Term(call + ")", argument.kind());
      case 4 ->
          new Term(
              "FIRST_VALUE(%s) OVER (%s%s)"
                  .formatted(argument.sql(), partition, order(dice.shuffled(scope), dice)),
              argument.kind());
      default ->
          new Term(
              call
                  + someOrder
                  + dice.pick("", " RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING")
                  + ")",
              argument.kind());
    };
  }

  /** A call that counts rows, and so needs a query that shows only {@code scope} and this call. */
  static Term positional(List<Term> scope, Dice dice) {
    Term argument = dice.pick(scope);
    String over = " OVER (" + order(dice.shuffled(scope), dice);
    return switch (dice.between(0, 2)) {
      case 0 -> new Term(dice.pick("ROW_NUMBER()", "NTILE(3)") + over + ")", Kind.INTEGER);
      case 1 ->
          new Term(
              dice.pick("LAG(", "LEAD(") + argument.sql() + dice.pick(")", ", 2)") + over + ")",
              argument.kind());
      default ->
          new Term(
              dice.pick("MAX(", "LAST_VALUE(")
                  + argument.sql()
                  + ")"
                  + over
                  + dice.spell(
                      " ROWS BETWEEN {2;UNBOUNDED} PRECEDING AND 1 {PRECEDING;FOLLOWING})"),
              argument.kind());
    };
  }

  /** A condition that keeps the first few rows of each partition. */
  static String leading(List<Term> scope, Dice dice) {
    String partition = dice.percent(80) ? "PARTITION BY " + dice.pick(scope).sql() + " " : "";
    String rank = dice.pick("ROW_NUMBER", "RANK", "DENSE_RANK");
    List<Term> keys = rank.equals("ROW_NUMBER") ? dice.shuffled(scope) : dice.some(scope, 1, 2);
    return "%s() OVER (%s%s) %s"
        .formatted(rank, partition, order(keys, dice), dice.spell("{=;=;<;<=} {1;1;2;3}"));
  }

  static String order(List<Term> keys, Dice dice) {
    return keys.stream()
        .map(key -> key.sql() + dice.spell("{;; DESC}{;;; NULLS FIRST; NULLS LAST}"))
        .collect(Collectors.joining(", ", "ORDER BY ", ""));
  }
}
