package io.halite.differential;

import static io.halite.differential.Kind.BOOLEAN;
import static io.halite.differential.Kind.DATE;
import static io.halite.differential.Kind.DAY_NUMBER;
import static io.halite.differential.Kind.DAY_TEXT;
import static io.halite.differential.Kind.DECIMAL;
import static io.halite.differential.Kind.DOUBLE;
import static io.halite.differential.Kind.INSTANT;
import static io.halite.differential.Kind.INTEGER;
import static io.halite.differential.Kind.TEXT;
import static io.halite.differential.Kind.TIMESTAMP;

import io.halite.differential.Table.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * A fact table, {@code sales f}, and its lookups. The seed decides the columns' types, which have
 * NULLs, which keys repeat and which have orphans.
 */
final class Schema {
  /** A way to join a table, whose condition reads the alias {@code parent} besides its own. */
  record Link(Table table, String alias, String parent, List<String> on) {
    List<Term> terms() {
      return table.terms(alias);
    }
  }

  /** Each lookup has at least this many keys, unless it is empty. */
  private static final int KEYS = 4;

  final Values values;
  final Table fact;
  final List<Table> tables = new ArrayList<>();

  /** Parents come first. */
  final List<Link> lookups = new ArrayList<>();

  /** To a table that no model has. */
  final List<Link> outside = new ArrayList<>();

  private final Dice dice;

  Schema(Dice dice, Size size) {
    this.dice = dice;
    values = Values.random(dice, size);
    Kind shopKey = dice.pick(List.of(INTEGER, INTEGER, INTEGER, TEXT, DECIMAL, DOUBLE));
    fact =
        table(
            "sales",
            4,
            30,
            foreignKey("shop_id", shopKey, KEYS),
            foreignKey("item_id", INTEGER, 2),
            foreignKey("variant", TEXT, 2),
            foreignKey("buyer_id", INTEGER, KEYS),
            foreignKey("payer_id", INTEGER, KEYS),
            column("region", TEXT),
            column("paid", BOOLEAN),
            column("qty", INTEGER),
            column("points", INTEGER),
            column("amount", DECIMAL),
            column("ratio", DOUBLE),
            column("sold_on", DATE),
            column("day_number", DAY_NUMBER),
            column("day_text", DAY_TEXT),
            column("sold_at", TIMESTAMP),
            column("paid_at", INSTANT));
    Table shop =
        lookup(
            "shop",
            key("id", shopKey, row -> row),
            foreignKey("city_id", INTEGER, KEYS),
            column("name", TEXT),
            column("area", INTEGER));
    Table city = lookup("city", key("id", INTEGER, row -> row), column("country", TEXT));
    Table item =
        lookup(
            "item",
            key("id", INTEGER, row -> row / 2),
            key("variant", TEXT, row -> row % 2),
            column("brand", TEXT),
            column("weight", dice.pick(List.of(DECIMAL, DOUBLE))));
    Table person =
        lookup(
            "person", key("id", INTEGER, row -> row), column("tier", TEXT), column("born", DATE));
    Table price =
        table(
            "price",
            6,
            8,
            key("item_id", INTEGER, row -> row / 3),
            new Column("since", DATE, "DATE", (row, unused) -> Table.boundary(values, row % 3)),
            new Column("until", DATE, "DATE", (row, unused) -> Table.boundary(values, row % 3 + 1)),
            column("cost", DECIMAL));
    Table target =
        lookup(
            "target", column("region", TEXT), column("buyer_id", INTEGER), column("goal", INTEGER));
    link(lookups, shop, "s", "f", "f#.shop_id = s#.id");
    link(lookups, city, "y", "s", "s#.city_id = y#.id");
    link(lookups, item, "i", "f", "f#.item_id = i#.id", "i#.variant = f#.variant");
    link(lookups, person, "b", "f", "f#.buyer_id = b#.id");
    link(lookups, person, "p", "f", "p#.id = f#.payer_id");
    link(
        lookups,
        price,
        "r",
        "f",
        "f#.item_id = r#.item_id",
        "f#.sold_on >= r#.since",
        "f#.sold_on < r#.until");
    link(outside, target, "t", "f", "f#.region = t#.region");
    link(outside, target, "t", "f", "f#.region IS NOT DISTINCT FROM t#.region");
    link(outside, target, "t", "f", "t#.buyer_id = f#.buyer_id");
    link(outside, target, "t", "f", "f#.qty < t#.goal");
    link(outside, person, "t", "f", "f#.points >= t#.id", "t#.id + 2 > f#.points");
  }

  /** Each table has a view, named for it, and a few of those leave out rows. */
  String view(Table table) {
    return "CREATE OR REPLACE VIEW %s_view AS SELECT * FROM %s%s"
        .formatted(
            table.name(),
            table.name(),
            dice.percent(15) ? " WHERE " + dice.pick(table.columns()).name() + " IS NOT NULL" : "");
  }

  private static void link(
      List<Link> links, Table table, String alias, String parent, String... on) {
    links.add(new Link(table, alias, parent, List.of(on)));
  }

  private Table lookup(String name, Column... columns) {
    return table(name, KEYS, KEYS + 2, columns);
  }

  private Table table(String name, int leastRows, int mostRows, Column... columns) {
    Table table = new Table(name, List.of(columns), leastRows, mostRows);
    tables.add(table);
    return table;
  }

  private Column column(String name, Kind kind) {
    String type = type(kind);
    int nulls = dice.pick(List.of(0, 0, 10, 10, 30));
    return new Column(
        name,
        kind,
        type,
        (row, roll) -> roll.percent(nulls) ? "NULL" : values.stored(kind, type, roll));
  }

  private Column key(String name, Kind kind, IntUnaryOperator ofRow) {
    int strays = dice.percent(15) ? 30 : 0;
    return new Column(
        name,
        kind,
        type(kind),
        (row, roll) ->
            roll.percent(strays)
                ? roll.pick("NULL", "'0'", "'1'")
                : "'" + ofRow.applyAsInt(row) + "'");
  }

  private Column foreignKey(String name, Kind kind, int keys) {
    int orphans = dice.percent(25) ? 10 : 0;
    return new Column(
        name,
        kind,
        type(kind),
        (row, roll) ->
            roll.percent(orphans)
                ? roll.pick("NULL", "'9'")
                : "'" + roll.between(0, keys - 1) + "'");
  }

  private String type(Kind kind) {
    return switch (kind) {
      case INTEGER -> dice.pick("INTEGER", "INTEGER", "INTEGER", "BIGINT", "BIGINT", "SMALLINT");
      case DECIMAL -> dice.pick("DECIMAL(9,2)", "DECIMAL(18,2)", "DECIMAL(28,4)");
      default -> kind.type;
    };
  }
}
