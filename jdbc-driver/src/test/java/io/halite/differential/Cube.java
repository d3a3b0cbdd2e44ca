package io.halite.differential;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.halite.differential.Schema.Link;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A random model, and what a query needs to know to aim at it. */
final class Cube {
  record Join(Link link, boolean inner) {}

  private static final ObjectMapper JSON = new ObjectMapper();

  final String name;
  final List<Join> joins = new ArrayList<>();
  final List<String> filter = new ArrayList<>();

  /** The partition column, if there is one. */
  final List<Term> partition = new ArrayList<>();

  final List<Measure> measures = new ArrayList<>();

  /** Sets of dimensions that some index has, unless a cap or an exclusion leaves it out. */
  final List<List<Term>> indexes = new ArrayList<>();

  /** The columns of each table index. Those are among the {@link #indexes} too. */
  final List<List<Term>> tableIndexes = new ArrayList<>();

  /** The times that some dimension cuts into buckets, by that dimension. */
  final Map<Term, Term> grains = new LinkedHashMap<>();

  private final Dice dice;
  private final Values values;
  private final Expressions expressions;
  private final List<Term> columns = new ArrayList<>();
  private final Map<String, Object> definition = new LinkedHashMap<>();
  private final Map<String, String> storedMeasures = new LinkedHashMap<>();
  private final Map<String, String> computedColumns = new LinkedHashMap<>();
  private final List<Object> groups = new ArrayList<>();
  private final List<Object> singleIndexes = new ArrayList<>();

  Cube(String name, Schema schema, String zone, Dice dice) {
    this.name = name;
    this.dice = dice;
    this.values = schema.values;
    this.expressions = new Expressions(dice, dice, values, dice.percent(10));
    columns.addAll(schema.fact.terms("f"));
    definition.putAll(Map.of("name", name, "fact", "sales", "fact_as", "f", "time_zone", zone));
    if (values.crowded() && dice.percent(20)) {
      addCoarseCount();
      return;
    }
    boolean large = values.crowded() && dice.percent(50);
    if (dice.percent(large ? 25 : 65)) {
      partition();
    }
    join(schema);
    if (large) {
      addLargeIndex();
      return;
    }
    if (dice.percent(20)) {
      filter.add(Query.withoutParameters(expressions.condition(columns)));
      definition.put("filter", text(filter.get(0)));
    }
    for (int i = dice.between(3, 7); i > 0; i--) {
      addMeasure();
    }
    addGroup();
    addIndex();
    for (int i = dice.pick(List.of(0, 1, 1, 2)); i > 0; i--) {
      addTableIndex();
    }
  }

  String json() {
    definition.put("computed_columns", computedColumns);
    definition.put("measures", storedMeasures);
    definition.put("aggregation_groups", groups);
    definition.put("indexes", singleIndexes);
    return JSON.valueToTree(definition).toString();
  }

  /** A small edit, after which some of what was built may still be used. */
  void edit() {
    switch (dice.between(0, 9)) {
      case 2 -> definition.put("time_zone", dice.pick(values.zones()));
      case 3 -> {
        // Its name goes to the next measure.
        measures.remove(measures.size() - 1);
        addMeasure();
      }
      case 0 -> addMeasure();
      case 1 -> addGroup();
      case 4, 5, 6 -> addTableIndex();
      default -> addIndex();
    }
  }

  private static String text(String marked) {
    return Query.plain(marked).replace("#", "");
  }

  private void partition() {
    Term column =
        dice.pick(
            columns.stream()
                .filter(term -> term.kind().isTime() || term.kind().name().startsWith("DAY_"))
                .toList());
    partition.add(column);
    Map<String, String> keys = new LinkedHashMap<>();
    keys.put("column", column.sql().substring("f#.".length()));
    keys.put("segment", dice.pick("day", "month", "month", "year"));
    if (!column.kind().isTime()) {
      keys.put("format", column.kind() == Kind.DAY_NUMBER ? "yyyyMMdd" : "yyyy-MM-dd");
    }
    definition.put("partition", keys);
  }

  private void join(Schema schema) {
    List<String> aliases = new ArrayList<>(List.of("f"));
    List<Object> listed = new ArrayList<>();
    int chance = dice.pick(List.of(0, 25, 40, 60));
    for (Link link : schema.lookups) {
      if (aliases.contains(link.parent()) && dice.percent(chance)) {
        Join join = new Join(link, dice.percent(50));
        joins.add(join);
        aliases.add(link.alias());
        columns.addAll(link.terms());
        listed.add(
            Map.of(
                "table", link.table().name(),
                "as", link.alias(),
                "type", join.inner ? "inner" : "left",
                "on", text(String.join(" AND ", link.on()))));
      }
    }
    definition.put("joins", listed);
  }

  private void addMeasure() {
    List<Term> numbers = columns.stream().filter(term -> term.kind().isNumber()).toList();
    Measure measure =
        Measure.of(expressions.any(dice.percent(75) ? numbers : columns), columns, values, dice);
    if (measure.takesFilter() && dice.percent(5)) {
      String condition = expressions.fixedCondition(columns);
      measure =
          new Measure(measure.form() + " FILTER (WHERE " + condition + ")", measure.argument());
    }
    store(measure);
  }

  private void store(Measure measure) {
    measures.add(measure);
    storedMeasures.put("m" + measures.size(), text(measure.term().sql()));
  }

  private List<Term> dimensions(int most) {
    List<Term> dimensions =
        dice.some(columns, 2, most).stream().map(this::dimension).distinct().toList();
    indexes.add(dimensions);
    return dimensions;
  }

  private Term dimension(Term chosen) {
    Term column = !partition.isEmpty() && dice.percent(10) ? partition.get(0) : chosen;
    if (!column.kind().isTime() || dice.percent(25)) {
      return dice.percent(12) ? expressions.derived(column, columns) : column;
    }
    String units =
        column.kind() == Kind.DATE ? "week;month;quarter" : "minute;hour;day;day;week;month";
    Term bucket =
        dice.percent(20)
            ? new Term("CAST(" + column.sql() + " AS DATE)", Kind.DATE)
            : new Term(
                dice.spell("DATE_TRUNC('{" + units + "}', " + column.sql() + ")"),
                column.kind() == Kind.INSTANT ? Kind.INSTANT : Kind.TIMESTAMP);
    grains.put(bucket, column);
    return bucket;
  }

  private List<String> names(List<Term> dimensions) {
    List<String> names = new ArrayList<>();
    for (Term dimension : dimensions) {
      if (dimension.sql().contains("(") && dice.percent(30)) {
        names.add("computed" + computedColumns.size());
        computedColumns.put("computed" + computedColumns.size(), text(dimension.sql()));
      } else {
        names.add(text(dimension.sql()));
      }
    }
    return names;
  }

  private void addGroup() {
    List<String> includes = names(dimensions(4));
    List<String> shuffled = dice.shuffled(includes);
    Map<String, Object> group = arrangement(includes);
    group.put("includes", includes);
    if (includes.size() >= 3) {
      group.put(dice.pick("hierarchies", "joints"), List.of(shuffled.subList(0, 2)));
      if (dice.percent(60)) {
        group.put("mandatory", shuffled.subList(2, 3));
      }
    }
    if (dice.percent(10)) {
      group.put("dim_cap", 1);
    }
    groups.add(group);
  }

  private void addIndex() {
    List<String> dimensions = names(dimensions(6));
    Map<String, Object> index = arrangement(dimensions);
    index.put("dimensions", dimensions);
    if (dice.percent(15)) {
      index.put("measures", dice.some(List.copyOf(storedMeasures.keySet()), 1, 3));
    }
    singleIndexes.add(index);
  }

  /**
   * Sums by bare columns, sorted by a few with few values and then by some with many. Queries aim
   * at its first columns too, and since no smaller index has those, they roll up thousands of rows.
   */
  private void addLargeIndex() {
    List<Term> exactNumbers =
        columns.stream().filter(term -> Measure.isExactNumber(term.kind())).toList();
    for (Term column : dice.some(exactNumbers, 3, 4)) {
      store(new Measure(dice.pick("SUM($)", "SUM($)", "COUNT($)"), column));
    }
    if (dice.percent(40)) {
      addMeasure();
    }
    List<Term> first = dice.percent(40) ? hierarchy() : dice.some(columns, 1, 3);
    List<Term> dimensions =
        Stream.concat(first.stream(), dice.some(manyValued(), 2, 3).stream()).distinct().toList();
    indexes.addAll(List.of(first.subList(0, 1), first, dimensions));
    List<String> names = names(dimensions);
    Map<String, Object> index = arrangement(names);
    index.put("dimensions", names);
    singleIndexes.add(index);
  }

  /** Counts many values by a column with few, so that each stored set has thousands of them. */
  private void addCoarseCount() {
    store(new Measure("COUNT(DISTINCT $)", dice.pick(manyValued())));
    List<Term> dimensions = List.of(new Term(dice.pick("f#.qty", "f#.payer_id"), Kind.INTEGER));
    indexes.add(dimensions);
    singleIndexes.add(Map.of("dimensions", names(dimensions)));
  }

  private List<Term> manyValued() {
    return columns.stream().filter(Crowd::hasManyValues).toList();
  }

  /** A coarser level and then a column, each of whose values so has its rows side by side. */
  private List<Term> hierarchy() {
    Term column = new Term(dice.pick("f#.qty", "f#.payer_id"), Kind.INTEGER);
    return List.of(column.map(sql -> "(" + sql + " % 2)"), column);
  }

  /** Often some columns of an earlier one, which then needs no source. */
  private void addTableIndex() {
    List<Term> terms;
    if (!tableIndexes.isEmpty() && dice.percent(50)) {
      List<Term> earlier = dice.pick(tableIndexes);
      terms = dice.some(earlier, Math.min(2, earlier.size()), earlier.size());
      indexes.add(terms);
    } else {
      terms = dimensions(12);
    }
    tableIndexes.add(terms);
    List<String> names = names(terms);
    Map<String, Object> index = arrangement(names);
    index.put("columns", names);
    if (dice.percent(50)) {
      index.put("bloom", dice.some(names, 1, 3));
    }
    singleIndexes.add(index);
  }

  private Map<String, Object> arrangement(List<String> dimensions) {
    Map<String, Object> keys = new LinkedHashMap<>();
    Stream.of("shard_by", "sort_by", "partition_by")
        .filter(key -> dice.percent(key.equals("partition_by") ? 5 : 15))
        .forEach(key -> keys.put(key, dice.some(dimensions, 1, key.equals("shard_by") ? 2 : 1)));
    return keys;
  }
}
