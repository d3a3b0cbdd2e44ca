package io.halite.differential;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A query whose columns are named c0, c1 and so on.
 *
 * @param keys how many of its first columns decide the others
 */
record Rel(String sql, List<Kind> kinds, int keys) {
  Rel(String sql, List<Kind> kinds) {
    this(sql, kinds, kinds.size());
  }

  /** {@code rest} starts with FROM. */
  static Rel select(boolean distinct, List<Term> items, String rest) {
    String list =
        IntStream.range(0, items.size())
            .mapToObj(i -> items.get(i).sql() + " AS c" + i)
            .collect(Collectors.joining(", "));
    return new Rel(
        (distinct ? "SELECT DISTINCT " : "SELECT ") + list + " " + rest,
        items.stream().map(Term::kind).toList());
  }

  /** FROM and WHERE, with the marks that {@link Query} describes. */
  static String from(String tables, List<String> conjuncts) {
    return "⟪FROM "
        + tables
        + clause("WHERE", conjuncts.stream().map(conjunct -> "⟨" + conjunct + "⟩").toList())
        + "⟫";
  }

  static String clause(String keyword, List<String> conjuncts) {
    return conjuncts.isEmpty() ? "" : " " + keyword + " " + String.join(" AND ", conjuncts);
  }

  Rel keyedByFirst(int count) {
    return new Rel(sql, kinds, count);
  }

  List<Term> terms(String alias) {
    return IntStream.range(0, kinds.size())
        .mapToObj(i -> new Term(alias + ".c" + i, kinds.get(i)))
        .toList();
  }

  String as(String alias) {
    return "(" + sql + ") " + alias;
  }
}
