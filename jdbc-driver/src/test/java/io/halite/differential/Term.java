package io.halite.differential;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * An expression that needs no parentheses. A {@code #} after a table's alias stands for the number
 * of the block that it will be used in.
 */
record Term(String sql, Kind kind) {
  /** A term may be written twice, in SELECT and GROUP BY, so it can hold no parameter. */
  Term {
    sql = Query.withoutParameters(sql);
  }

  Term map(UnaryOperator<String> change) {
    return new Term(change.apply(sql), kind);
  }

  static String list(List<Term> terms) {
    return String.join(", ", terms.stream().map(Term::sql).toList());
  }

  static List<Term> exact(List<Term> terms) {
    return terms.stream().filter(term -> term.kind != Kind.INEXACT).toList();
  }
}
