package io.halite.differential;

import static io.halite.differential.Kind.INEXACT;
import static io.halite.differential.Kind.INTEGER;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Single SELECTs over tables, most of them aimed at one of a model's indexes. */
final class Blocks {
  private final Schema schema;
  private final List<Cube> cubes;
  private final Dice dice;
  private final Expressions expressions;
  private final Queries queries;

  Blocks(Schema schema, List<Cube> cubes, Dice dice, Expressions expressions, Queries queries) {
    this.schema = schema;
    this.cubes = cubes;
    this.dice = dice;
    this.expressions = expressions;
    this.queries = queries;
  }

  /** Rows that are not aggregated. {@code outer} are the terms of enclosing queries. */
  Rel rows(List<Term> outer) {
    Cube cube = dice.pick(cubes);
    if (!cube.tableIndexes.isEmpty() && dice.percent(80)) {
      List<Term> index = dice.pick(cube.tableIndexes);
      Star star = new Star(schema, cube, index, queries.number(), expressions, dice);
      List<Term> columns = dimensions(cube, index, star);
      String rest = fromWhere(cube, index, star, columns, outer);
      return Rel.select(false, dice.times(1, 3, () -> expressions.any(columns)), rest);
    }
    Table table = dice.pick(schema.tables);
    String alias = queries.alias();
    List<Term> scope = unmarked(table, alias);
    return Rel.select(
        false,
        dice.times(1, 3, () -> expressions.any(scope)),
        Rel.from(table.name() + " " + alias, queries.conditions(scope, outer)));
  }

  /** With no order, only the number of rows past an offset is certain. */
  Rel page() {
    String rows =
        "(SELECT * FROM %s LIMIT 1000000 OFFSET %s) %s"
            .formatted(
                dice.pick(schema.tables).name(),
                dice.pick(List.of(2, 5, 20, 2_500, 50_000)),
                queries.alias());
    return Rel.select(false, List.of(Measure.ROWS.term()), "FROM " + rows);
  }

  /** Most of the fact table's columns, so that nearly every row is a group of its own. */
  Rel distinctRows() {
    List<Term> columns = dice.some(unmarked(schema.fact, "sales"), 12, 16);
    return Rel.select(true, columns, "FROM sales");
  }

  private static List<Term> unmarked(Table table, String alias) {
    return table.terms(alias).stream().map(term -> term.map(sql -> sql.replace("#", ""))).toList();
  }

  /** An aggregate over the fact table, with at most this many keys. */
  Rel aggregate(List<Term> outer, int mostKeys) {
    Cube cube = dice.pick(cubes);
    List<Term> index = dice.pick(cube.indexes);
    Star star = new Star(schema, cube, index, queries.number(), expressions, dice);
    List<Term> dimensions = dimensions(cube, index, star);
    String rest = fromWhere(cube, index, star, dimensions, outer);
    List<Term> keys =
        dice.times(0, mostKeys, () -> expressions.any(dimensions)).stream().distinct().toList();
    if (!keys.isEmpty() && dice.percent(8)) {
      return Rel.select(dice.percent(80), keys, rest);
    }
    return grouped(keys, dice.times(1, 3, () -> call(cube, index, star, dimensions)), rest, outer);
  }

  /** What a dashboard asks: the model's own joins, and dimensions compared with literals. */
  Rel panel() {
    Cube cube = dice.pick(cubes);
    List<Term> index = dice.pick(cube.indexes);
    // Few spellings of FROM, so that one query's phrases turn up in others.
    Dice spelling = new Dice(dice.between(0, 1)).usual();
    Star star = new Star(schema, cube, index, queries.number(), expressions, spelling);
    List<Term> stored = star.bound(index);
    List<Term> scope =
        stored.isEmpty() || dice.percent(20) ? dimensions(cube, index, star) : stored;
    List<String> where = new ArrayList<>(star.conjuncts);
    where.addAll(
        dice.times(schema.values.crowded() ? 0 : 1, 2, () -> expressions.filter(dice.pick(scope))));
    cube.filter.stream().filter(star::has).map(star::bind).forEach(where::add);
    cube.partition.stream()
        .filter(time -> star.has(time.sql()) && dice.percent(15))
        .forEach(time -> where.add(expressions.range(time.map(star::bind))));
    return grouped(
        dice.some(scope, 0, 3).stream().distinct().toList(),
        dice.times(1, 3, () -> call(cube, index, star, scope)),
        Rel.from(star.from, dice.shuffled(where)),
        List.of());
  }

  private String fromWhere(
      Cube cube, List<Term> index, Star star, List<Term> dimensions, List<Term> outer) {
    List<String> where = new ArrayList<>(star.conjuncts);
    where.addAll(queries.conditions(dimensions, outer));
    cube.filter.stream()
        .filter(filter -> star.has(filter) && dice.percent(93))
        .forEach(filter -> where.add(star.bind(filter)));
    Stream.concat(cube.partition.stream(), index.stream().map(cube.grains::get))
        .filter(time -> time != null && star.has(time.sql()) && dice.percent(18))
        .forEach(time -> where.add(expressions.range(time.map(star::bind))));
    if (dice.percent(4)) {
      where.add(expressions.condition(star.columns));
    }
    return Rel.from(star.from, dice.shuffled(where));
  }

  private List<Term> dimensions(Cube cube, List<Term> index, Star star) {
    List<Term> dimensions = new ArrayList<>(star.bound(index));
    dimensions.addAll(dice.some(star.derived, 1, 3));
    for (Term bucket : index) {
      Term time = cube.grains.get(bucket);
      if (time != null && star.has(time.sql()) && dice.percent(60)) {
        Term bound = time.map(star::bind);
        dimensions.add(expressions.derived(bound, List.of(bound)));
      }
    }
    if (dimensions.isEmpty() || dice.percent(4)) {
      dimensions.add(dice.pick(star.columns));
    }
    return dimensions;
  }

  private Term call(Cube cube, List<Term> index, Star star, List<Term> dimensions) {
    if (cube.tableIndexes.contains(index) && dice.percent(70)) {
      return Measure.of(expressions.any(dimensions), dimensions, schema.values, dice).term();
    }
    Measure stored = dice.pick(cube.measures);
    if (!star.has(stored.term().sql()) || dice.percent(12)) {
      return Measure.ROWS.varied(dimensions, expressions, schema.values, dice);
    }
    if (stored.form().contains("FILTER")) {
      return stored.map(star::bind).term();
    }
    Measure measure =
        dice.percent(85)
            ? stored.map(star::bind)
            : Measure.of(
                expressions.any(dice.percent(85) ? dimensions : star.columns),
                dimensions,
                schema.values,
                dice);
    return measure.varied(dimensions, expressions, schema.values, dice);
  }

  /** Adds the SELECT list, GROUP BY and what follows it to a FROM and WHERE. */
  Rel grouped(List<Term> keys, List<Term> calls, String rest, List<Term> outer) {
    List<Term> results = Stream.concat(keys.stream(), calls.stream()).toList();
    List<Term> items = new ArrayList<>(keys);
    calls.forEach(call -> items.add(dice.percent(12) ? computed(call, calls) : call));
    String groupBy = keys.isEmpty() ? "" : " GROUP BY " + Term.list(keys);
    boolean hasSets = !keys.isEmpty() && dice.percent(12);
    if (hasSets) {
      groupBy = " GROUP BY " + groupingSets(keys, !outer.isEmpty());
      if (dice.percent(60)) {
        items.add(grouping(dice.some(keys, 1, 2), !outer.isEmpty()));
      }
    } else if (!keys.isEmpty() && dice.percent(25)) {
      // A subquery's columns have the same names as the aliases, and would come first.
      List<String> names =
          rest.contains(" AS c0") || dice.percent(60)
              ? List.of("1", "2", "3")
              : List.of("c0", "c1", "c2");
      groupBy = " GROUP BY " + String.join(", ", names.subList(0, keys.size()));
    }
    if (!Term.exact(results).isEmpty() && dice.percent(8)) {
      items.add(Windows.call(Term.exact(results), dice));
    }
    List<String> having = new ArrayList<>();
    if (dice.percent(12)) {
      having.add(expressions.condition(results));
    }
    if (dice.percent(3)) {
      having.addAll(queries.subqueryCondition(calls, List.of()));
    }
    Rel rel = Rel.select(false, items, rest + groupBy + Rel.clause("HAVING", having));
    return keys.isEmpty() || hasSets ? rel : rel.keyedByFirst(keys.size());
  }

  /**
   * GROUPING is never NULL, yet DuckDB makes it so in a correlated grand total over no rows, as in
   * {@code FROM (SELECT 1 x), LATERAL (SELECT GROUPING(y) FROM t WHERE x = 2 GROUP BY CUBE(y))}.
   */
  private static Term grouping(List<Term> keys, boolean correlated) {
    String call = "GROUPING(" + Term.list(keys) + ")";
    int total = (1 << keys.size()) - 1;
    return new Term(correlated ? "COALESCE(" + call + ", " + total + ")" : call, INTEGER);
  }

  private Term computed(Term call, List<Term> calls) {
    Term divisor = dice.pick(calls);
    return call.kind().isNumber() && divisor.kind().isNumber() && dice.percent(40)
        ? new Term("(" + call.sql() + " / NULLIF(" + divisor.sql() + ", 0))", INEXACT)
        : expressions.derived(call, calls);
  }

  /** Of two correlated grand totals over no rows, DuckDB gives one. */
  private String groupingSets(List<Term> keys, boolean correlated) {
    if (dice.percent(60)) {
      int plain = dice.between(0, keys.size() - 1);
      return (plain == 0 ? "" : Term.list(keys.subList(0, plain)) + ", ")
          + dice.pick("ROLLUP(", "CUBE(")
          + Term.list(keys.subList(plain, keys.size()))
          + ")";
    }
    List<String> sets = new ArrayList<>(List.of(Term.list(keys)));
    sets.addAll(dice.times(1, 2, () -> Term.list(dice.some(keys, 0, 2))));
    if (correlated && sets.indexOf("") != sets.lastIndexOf("")) {
      sets.set(sets.indexOf(""), Term.list(keys));
    }
    return "GROUPING SETS ((" + String.join("), (", dice.shuffled(sets)) + "))";
  }
}
