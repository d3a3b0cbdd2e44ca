package io.halite.differential;

import io.halite.differential.Cube.Join;
import io.halite.differential.Schema.Link;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A FROM clause like a model's, with joins left out, added, reordered or of another kind. */
final class Star {
  private static final Pattern ALIAS = Pattern.compile("([a-z])#\\.");

  /** Those that belong in WHERE. */
  final List<String> conjuncts = new ArrayList<>();

  /** The columns that an index can give by joining their table to the keys that it has. */
  final List<Term> derived = new ArrayList<>();

  final List<Term> columns = new ArrayList<>();
  final String from;

  private final Dice dice;
  private final int number;
  private final List<Join> joins = new ArrayList<>();
  private final List<String> aliases = new ArrayList<>(List.of("f"));

  /** Whether the joins are inside a subquery, {@code w}, that renames their columns. */
  private final boolean wrapped;

  Star(Schema schema, Cube cube, List<Term> index, int number, Expressions expressions, Dice dice) {
    this.dice = dice;
    this.number = number;
    this.wrapped = dice.percent(8);
    List<Term> unbound = new ArrayList<>(schema.fact.terms("f"));
    for (Link link :
        Stream.concat(schema.lookups.stream(), Stream.of(dice.pick(schema.outside))).toList()) {
      List<Join> modelled = cube.joins.stream().filter(join -> join.link().equals(link)).toList();
      boolean hasKey = index.stream().anyMatch(key -> link.on().get(0).contains(key.sql()));
      if (aliases.contains(link.parent())
          && dice.percent(!modelled.isEmpty() ? 90 : hasKey ? 35 : 1)) {
        boolean same = !modelled.isEmpty() && dice.percent(90);
        joins.add(new Join(link, same ? modelled.get(0).inner() : dice.percent(50)));
        aliases.add(link.alias());
        unbound.addAll(link.terms());
        derived.addAll(hasKey ? bound(link.terms()) : List.of());
      }
    }
    columns.addAll(bound(unbound));
    if (wrapped) {
      String renamed =
          unbound.stream()
              .map(term -> term.sql() + " AS " + term.sql().replace("#.", "_"))
              .collect(Collectors.joining(", "));
      from = numbered("(SELECT " + renamed + " FROM " + explicit(expressions) + ") w#");
    } else if (joins.stream().allMatch(Join::inner) && dice.percent(30)) {
      from = numbered(withCommas());
    } else {
      from = numbered(explicit(expressions));
    }
  }

  /** Whether every table that a model's expression reads is here. */
  boolean has(String sql) {
    return ALIAS.matcher(sql).results().allMatch(alias -> aliases.contains(alias.group(1)));
  }

  /** A model's expression as this block writes it. */
  String bind(String sql) {
    return numbered(wrapped ? ALIAS.matcher(sql).replaceAll("w#.$1_") : sql);
  }

  List<Term> bound(List<Term> terms) {
    return terms.stream()
        .filter(term -> has(term.sql()))
        .map(term -> term.map(this::bind))
        .toList();
  }

  private String numbered(String sql) {
    return sql.replace("#", String.valueOf(number));
  }

  private String table(String name, String alias) {
    return name + (dice.percent(6) ? "_view " : " ") + alias + "#";
  }

  private String withCommas() {
    List<String> tables = new ArrayList<>(List.of(table("sales", "f")));
    for (Join join : joins) {
      tables.add(table(join.link().table().name(), join.link().alias()));
      join.link().on().forEach(conjunct -> conjuncts.add(numbered(conjunct)));
    }
    return String.join(", ", dice.shuffled(tables));
  }

  private String explicit(Expressions expressions) {
    String sql = table("sales", "f");
    List<String> placed = new ArrayList<>(List.of("f"));
    List<Join> waiting = new ArrayList<>(joins);
    while (!waiting.isEmpty()) {
      Join join =
          dice.pick(
              waiting.stream().filter(each -> placed.contains(each.link().parent())).toList());
      Link link = join.link();
      List<String> on = new ArrayList<>(link.on());
      if (dice.percent(6)) {
        on.add(expressions.condition(link.terms()));
      } else if (on.size() > 1 && dice.percent(4)) {
        on.remove(1);
      }
      String table = table(link.table().name(), link.alias());
      String condition = " ON " + String.join(" AND ", dice.shuffled(on));
      if (dice.percent(3)) {
        sql += dice.pick(" FULL JOIN ", " RIGHT JOIN ") + table + condition;
      } else if (placed.size() == 1 && dice.percent(25)) {
        sql = table + (join.inner() ? " JOIN " : " RIGHT JOIN ") + sql + condition;
      } else {
        sql += (join.inner() ? " JOIN " : " LEFT JOIN ") + table + condition;
      }
      placed.add(link.alias());
      waiting.remove(join);
    }
    return sql;
  }
}
