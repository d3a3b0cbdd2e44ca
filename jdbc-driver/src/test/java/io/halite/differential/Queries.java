package io.halite.differential;

import static io.halite.differential.Kind.BOOLEAN;
import static io.halite.differential.Kind.INEXACT;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Puts blocks together into one query: nested, joined, combined and correlated. Each query has one
 * right answer, so a LIMIT or a row number always follows an order that leaves no tie.
 */
final class Queries {
  private final Dice dice;
  private final Dice literals;
  private final Values values;
  private final Expressions expressions;
  private final Blocks blocks;
  private final boolean mayFail;
  private int aliases;

  /** How many more blocks the query may have. */
  private int budget;

  private Queries(Schema schema, List<Cube> cubes, Dice dice, Dice literals) {
    this.dice = dice;
    this.literals = literals;
    this.values = schema.values;
    this.mayFail = dice.percent(15);
    this.expressions = new Expressions(dice, literals, values, mayFail);
    this.blocks = new Blocks(schema, cubes, dice, expressions, this);
    this.budget = values.crowded() ? 0 : dice.pick(List.of(0, 0, 0, 0, 1, 1, 1, 2, 3));
  }

  /** Equal shapes give queries that differ only in their filters' literals. */
  static Query generate(Schema schema, List<Cube> cubes, long shape, long literals) {
    return new Queries(schema, cubes, new Dice(shape), new Dice(literals)).whole();
  }

  private Query whole() {
    boolean isPanel = dice.percent(values.crowded() ? 50 : 22);
    Rel rel = isPanel ? blocks.panel() : outermost();
    boolean ordered =
        !rel.kinds().contains(INEXACT) && dice.percent(values.crowded() ? 90 : isPanel ? 50 : 20);
    String limit = dice.percent(values.crowded() ? 80 : 50) ? limit(isPanel ? dice : literals) : "";
    return new Query((ordered ? sorted(rel, limit) : rel).sql(), dice.percent(15), ordered);
  }

  int number() {
    return ++aliases;
  }

  String alias() {
    return "q" + number();
  }

  private boolean spend(int chance) {
    boolean spent = budget > 0 && dice.percent(chance);
    budget -= spent ? 1 : 0;
    return spent;
  }

  private Rel outermost() {
    return switch (dice.between(0, 99)) {
      case 0, 1, 2, 3 -> leading();
      case 4 -> blocks.page();
      case 5, 6, 7 -> regrouped(blocks.distinctRows(), List.of());
      default -> relation(List.of());
    };
  }

  private Rel relation(List<Term> outer) {
    if (!spend(60)) {
      return dice.percent(outer.isEmpty() ? 20 : 45)
          ? blocks.rows(outer)
          : blocks.aggregate(outer, 3);
    }
    return switch (dice.between(0, 9)) {
      case 0, 1 -> projected(outer);
      case 2 -> regrouped(exact(relation(outer)), outer);
      case 3 -> windowed(outer);
      case 4, 5 -> combined(outer);
      case 6 -> joined(outer);
      case 7 -> lateral(outer);
      case 8 -> shared(outer);
      default -> {
        Rel limited = sorted(exact(relation(outer)), limit(literals));
        String alias = alias();
        List<Term> scope = limited.terms(alias);
        yield Rel.select(false, scope, Rel.from(limited.as(alias), conditions(scope, List.of())));
      }
    };
  }

  /** Conjuncts over a block's terms, of which one usually reads an enclosing query's. */
  List<String> conditions(List<Term> scope, List<Term> outer) {
    List<String> conjuncts = new ArrayList<>();
    while (conjuncts.size() < 3 && dice.percent(conjuncts.isEmpty() ? 55 : 25)) {
      conjuncts.add(expressions.condition(scope));
    }
    if (!outer.isEmpty() && dice.percent(75)) {
      String link = comparison(scope, outer);
      conjuncts.add(
          dice.percent(12) ? "(" + link + " OR " + expressions.condition(outer) + ")" : link);
    }
    if (dice.percent(70)) {
      conjuncts.addAll(subqueryCondition(scope, concat(scope, outer)));
    }
    return conjuncts;
  }

  /** Compares a term of one side with one of the other, if they have a kind in common. */
  private String comparison(List<Term> left, List<Term> right) {
    List<Term> matching = sharingKind(left, right);
    if (matching.isEmpty()) {
      return "(" + expressions.condition(left) + ") = (" + expressions.condition(right) + ")";
    }
    Term term = dice.pick(matching);
    return "("
        + term.sql()
        + dice.spell(dice.percent(65) ? " = " : " {<;<=;>;<>;IS NOT DISTINCT FROM} ")
        + expressions.of(term.kind(), right).sql()
        + ")";
  }

  private static List<Term> sharingKind(List<Term> terms, List<Term> others) {
    return Term.exact(terms).stream()
        .filter(term -> others.stream().anyMatch(other -> other.kind() == term.kind()))
        .toList();
  }

  /** One conjunct with a subquery that may read {@code visible}, or none. */
  List<String> subqueryCondition(List<Term> scope, List<Term> visible) {
    if (!spend(100)) {
      return List.of();
    }
    String test = subqueryTest(scope, visible);
    return List.of(
        dice.percent(15) ? "(" + test + " OR " + expressions.condition(scope) + ")" : test);
  }

  private String subqueryTest(List<Term> scope, List<Term> visible) {
    List<Term> outer = dice.percent(60) ? Term.exact(visible) : List.of();
    if (dice.percent(25)) {
      Term scalar = scalar(outer);
      return comparison(List.of(scalar), scope);
    }
    Rel inner = relation(outer);
    String alias = alias();
    List<Term> matching = sharingKind(inner.terms(alias), scope);
    if (matching.isEmpty() || dice.percent(25)) {
      return dice.pick("", "NOT ") + "EXISTS (" + inner.sql() + ")";
    }
    Term column = dice.pick(matching);
    return "⟦%s%s(SELECT %s FROM %s)⟧"
        .formatted(
            expressions.of(column.kind(), scope).sql(),
            dice.spell(
                dice.percent(70) ? " {;NOT }IN " : " " + Expressions.COMPARISON + " {ANY;ALL} "),
            column.sql(),
            inner.as(alias));
  }

  private Term scalar(List<Term> outer) {
    boolean mayHaveMany = mayFail && values.hazard() == Hazard.MANY_ROWS;
    boolean oneRow = !mayHaveMany && dice.percent(70);
    Rel inner = oneRow ? blocks.aggregate(outer, 0) : exact(relation(outer));
    String alias = alias();
    Term column = inner.terms(alias).get(0);
    Rel single = Rel.select(false, List.of(column), "FROM " + inner.as(alias));
    String limit = oneRow || mayHaveMany ? "" : dice.spell(" ORDER BY 1{; DESC} LIMIT 1");
    return new Term(
        "⌊(" + single.sql() + limit + (mayHaveMany ? Query.VALUE : "") + ")⌋", column.kind());
  }

  private Rel projected(List<Term> outer) {
    Rel inner = relation(outer);
    String alias = alias();
    List<Term> scope = inner.terms(alias);
    List<Term> items = new ArrayList<>(dice.times(1, 3, () -> expressions.any(scope)));
    if (dice.percent(50)) {
      items.add(
          dice.percent(60)
              ? scalar(Term.exact(scope))
              : new Term("(" + subqueryTest(scope, scope) + ")", BOOLEAN));
    }
    boolean distinct = Term.exact(items).equals(items) && dice.percent(20);
    return Rel.select(distinct, items, Rel.from(inner.as(alias), conditions(scope, List.of())));
  }

  private Rel regrouped(Rel inner, List<Term> outer) {
    String alias = alias();
    List<Term> scope = inner.terms(alias);
    return blocks.grouped(
        dice.some(scope, 0, 2),
        dice.times(1, 2, () -> Measure.of(dice.pick(scope), scope, values, dice).term()),
        Rel.from(inner.as(alias), conditions(scope, List.of())),
        outer);
  }

  private Rel windowed(List<Term> outer) {
    Rel inner = exact(relation(outer));
    String alias = alias();
    List<Term> scope = inner.terms(alias);
    Term call = dice.percent(60) ? Windows.positional(scope, dice) : Windows.call(scope, dice);
    String rest = Rel.from(inner.as(alias), conditions(scope, List.of()));
    return call.kind() != INEXACT && dice.percent(25)
        ? Rel.select(false, scope, rest + " QUALIFY " + expressions.fixedCondition(List.of(call)))
        : Rel.select(false, concat(scope, List.of(call)), rest);
  }

  private Rel leading() {
    Rel inner = exact(relation(List.of()));
    String alias = alias();
    List<Term> scope = inner.terms(alias);
    return Rel.select(
        false, scope, "FROM " + inner.as(alias) + " QUALIFY " + Windows.leading(scope, dice));
  }

  private Rel combined(List<Term> outer) {
    Rel left = exact(operand(outer));
    Rel other = dice.percent(40) ? left : operand(outer);
    String alias = alias();
    List<Term> scope = other.terms(alias);
    Rel right =
        Rel.select(
            false,
            left.kinds().stream().map(kind -> expressions.of(kind, scope)).toList(),
            Rel.from(other.as(alias), conditions(scope, List.of())));
    String operator = dice.spell(" {UNION;UNION;INTERSECT;EXCEPT}{; ALL} ");
    return new Rel("(" + left.sql() + ")" + operator + "(" + right.sql() + ")", left.kinds());
  }

  /** Under a set operation, DuckDB loses the row of a correlated grand total over no rows. */
  private Rel operand(List<Term> outer) {
    return !outer.isEmpty() && dice.percent(60) ? blocks.rows(outer) : relation(List.of());
  }

  private Rel joined(List<Term> outer) {
    Rel left = relation(outer);
    Rel right = relation(List.of());
    String first = alias();
    String second = alias();
    return join(left.as(first), left.terms(first), right.as(second), right.terms(second), outer);
  }

  private Rel shared(List<Term> outer) {
    Rel common = relation(List.of());
    String name = alias();
    String first = alias();
    String second = alias();
    Rel body =
        join(
            name + " " + first,
            common.terms(first),
            name + " " + second,
            common.terms(second),
            outer);
    return new Rel("WITH " + name + " AS (" + common.sql() + ") " + body.sql(), body.kinds());
  }

  private Rel join(
      String left, List<Term> ofLeft, String right, List<Term> ofRight, List<Term> outer) {
    List<Term> scope = concat(ofLeft, ofRight);
    // DuckDB cannot decorrelate every outer join.
    String kind = outer.isEmpty() ? dice.pick(" ", " LEFT ", " LEFT ", " RIGHT ", " FULL ") : " ";
    String on =
        comparison(ofLeft, ofRight)
            + (dice.percent(30) ? " AND " + expressions.condition(scope) : "");
    return Rel.select(
        false,
        dice.some(scope, 2, 4),
        Rel.from(left + kind + "JOIN " + right + " ON " + on, conditions(scope, outer)));
  }

  private Rel lateral(List<Term> outer) {
    Rel left = relation(outer);
    String first = alias();
    Rel right = relation(Term.exact(left.terms(first)));
    String second = alias();
    List<Term> scope = concat(left.terms(first), right.terms(second));
    String joined =
        dice.percent(50)
            ? ", LATERAL " + right.as(second)
            : " LEFT JOIN LATERAL " + right.as(second) + " ON TRUE";
    return Rel.select(
        false,
        dice.some(scope, 2, 4),
        Rel.from(left.as(first) + joined, conditions(scope, List.of())));
  }

  /** Without the columns whose last digits may differ. */
  private Rel exact(Rel rel) {
    if (!rel.kinds().contains(INEXACT)) {
      return rel;
    }
    String alias = alias();
    List<Term> items =
        rel.terms(alias).stream()
            .map(
                term ->
                    term.kind() == INEXACT
                        ? new Term("(" + term.sql() + " IS NULL)", BOOLEAN)
                        : term)
            .toList();
    return Rel.select(false, items, "FROM " + rel.as(alias));
  }

  private String limit(Dice count) {
    return " LIMIT " + count.between(0, 5) + dice.pick("", "", " OFFSET 1");
  }

  private Rel sorted(Rel rel, String limit) {
    List<Term> ordinals =
        IntStream.rangeClosed(1, dice.percent(50) ? rel.keys() : rel.kinds().size())
            .mapToObj(ordinal -> new Term(String.valueOf(ordinal), Kind.INTEGER))
            .toList();
    return new Rel(
        rel.sql() + " " + Windows.order(dice.shuffled(ordinals), dice) + limit, rel.kinds());
  }

  private static List<Term> concat(List<Term> first, List<Term> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
