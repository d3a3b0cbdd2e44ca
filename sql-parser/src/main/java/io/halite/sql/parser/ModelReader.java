package io.halite.sql.parser;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.model.ModelDefinition;
import io.halite.model.ModelDefinition.Join;
import io.halite.model.ModelDefinition.JoinType;
import io.halite.model.ModelDefinition.Partition;
import io.halite.model.ShortForm;
import io.halite.segment.Granularity;
import io.halite.sql.parser.generated.ParseException;
import io.halite.sql.parser.generated.Token;
import io.halite.sql.text.SourceText;
import io.halite.table.Names;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.jspecify.annotations.Nullable;

/**
 * Turns the short form of a model into a definition, keeping the user's text of each expression.
 */
final class ModelReader {
  private final SourceText source;
  private final SqlSelect select;
  private final String schema;
  private final Map<String, String> computedColumns = new LinkedHashMap<>();

  /** The expressions in which a name is always a column, never an alias. */
  private final List<SqlNode> overColumns = new ArrayList<>();

  private final List<SqlNode> dimensions = new ArrayList<>();

  private ModelReader(SourceText source, SqlSelect select, String schema) {
    this.schema = schema;
    this.source = source;
    this.select = select;
  }

  /** Reads from the model's name to the end of its query. */
  static ModelDefinition read(String name, Tokens tokens, String schema) throws ParseException {
    Partition partition = null;
    if (tokens.accept("PARTITION", "BY")) {
      Token first = tokens.next();
      tokens.grammar().WholeExpression();
      String column = tokens.since(first);
      String format = tokens.accept("FORMAT") ? tokens.text() : null;
      tokens.expect("EVERY");
      partition = new Partition(column, format, tokens.oneOf(Granularity.values()));
    }
    ZoneId zone = tokens.accept("TIME", "ZONE") ? zone(tokens) : ModelDefinition.DEFAULT_ZONE;
    tokens.expect("AS");
    SqlNode query = tokens.grammar().WholeQuery();
    if (!(query instanceof SqlSelect select)) {
      throw refusal(query, "a model is one SELECT, without WITH, UNION, ORDER BY or LIMIT");
    }
    return new ModelReader(tokens.grammar().source, select, schema).define(name, partition, zone);
  }

  private static ZoneId zone(Tokens tokens) throws ParseException {
    Token token = tokens.next();
    try {
      return ZoneId.of(tokens.text());
    } catch (DateTimeException e) {
      throw SourceText.error(
          ErrorCode.INVALID_ARGUMENT,
          Tokens.position(token),
          token.image + " is not a time zone such as 'Europe/Paris'");
    }
  }

  private ModelDefinition define(String name, @Nullable Partition partition, ZoneId zone) {
    refuseClauses();
    ShortForm form = from(name, requireNonNull(select.getFrom()));
    SqlNode filter = select.getWhere();
    if (filter != null) {
      overColumns.add(filter);
    }
    overColumns.addAll(select.getSelectList());
    List<SqlNode> plainItems = new ArrayList<>();
    for (SqlNode item : select.getSelectList()) {
      SqlNode value = SqlUtil.stripAs(item);
      String alias = Nodes.alias(item);
      if (Trees.hasAggregate(value)) {
        form.measure(alias, text(value));
        continue;
      }
      plainItems.add(value);
      if (alias != null && !isColumn(alias) && computedColumns.put(alias, text(value)) != null) {
        throw refusal(item, "two items are named " + Names.quote(alias));
      }
    }
    SqlNodeList group = select.getGroup();
    if (group != null) {
      (Nodes.isGroupByAll(group) ? plainItems : group).forEach(item -> groupItem(form, item));
    }
    for (SqlNode item : plainItems) {
      if (!isGrouped(item)) {
        throw SourceText.error(
            ErrorCode.GROUPING_ERROR,
            item.getParserPosition(),
            text(item) + " must be in GROUP BY or inside an aggregate function");
      }
    }
    computedColumns.forEach(form::computedColumn);
    return form.build(filter == null ? null : text(filter), partition, zone);
  }

  private void refuseClauses() {
    if (select.getFrom() == null) {
      throw refusal(select, "a model needs a FROM clause");
    }
    if (select.isDistinct()) {
      throw refusal(select, "a model cannot be SELECT DISTINCT; use GROUP BY");
    }
    for (SqlNode clause : new SqlNode[] {select.getHaving(), select.getQualify()}) {
      if (clause != null) {
        throw refusal(clause, "a model keeps every group, so HAVING and QUALIFY belong in queries");
      }
    }
    if (!select.getWindowList().isEmpty()) {
      throw refusal(select.getWindowList(), "a model cannot have a window");
    }
    for (SqlNode item : select.getSelectList()) {
      if (item instanceof SqlIdentifier column && column.isStar()) {
        throw refusal(item, "a model lists its measures, so it cannot select *");
      }
    }
  }

  private boolean isColumn(String name) {
    return overColumns.stream()
        .flatMap(expression -> Trees.columns(expression).stream())
        .anyMatch(
            column -> Trees.same(column, new SqlIdentifier(name, column.getParserPosition())));
  }

  private boolean isGrouped(SqlNode item) {
    return Trees.find(item, node -> node instanceof SqlIdentifier || indexOf(node) >= 0).stream()
        .allMatch(node -> indexOf(node) >= 0);
  }

  private int indexOf(SqlNode expression) {
    for (int i = 0; i < dimensions.size(); i++) {
      if (Trees.same(dimensions.get(i), expression)) {
        return i;
      }
    }
    return -1;
  }

  private ShortForm from(String name, SqlNode from) {
    if (!(from instanceof SqlJoin join)) {
      return new ShortForm(name, TableNames.of(table(from), schema), alias(from));
    }
    ShortForm form = from(name, join.getLeft());
    if (join.getRight() instanceof UnnestItem unnest) {
      form.unnest(unnest(join, unnest));
      return form;
    }
    JoinType type =
        switch (join.getJoinType()) {
          case INNER -> JoinType.INNER;
          case LEFT -> JoinType.LEFT;
          default ->
              throw refusal(
                  join.getRight(), "a model joins each table with JOIN … ON or LEFT JOIN … ON");
        };
    SqlNode table = join.getRight();
    form.join(new Join(TableNames.of(table(table), schema), alias(table), type, condition(join)));
    return form;
  }

  private ModelDefinition.Unnest unnest(SqlJoin join, UnnestItem item) {
    JoinType type =
        switch (join.getJoinType()) {
          case COMMA, CROSS, INNER -> JoinType.INNER;
          case LEFT -> JoinType.LEFT;
          default -> null;
        };
    SqlNode on = join.getCondition();
    if (type == null
        || join.isNatural()
        || !(on == null
            || (on instanceof SqlLiteral literal && Boolean.TRUE.equals(literal.getValue())))) {
      throw refusal(
          item,
          "a model's UNNEST follows a comma, CROSS JOIN or LEFT JOIN, with no condition but ON"
              + " TRUE");
    }
    overColumns.addAll(item.lists);
    String lists = item.lists.stream().map(this::text).collect(joining(", "));
    boolean zips = item.lists.size() > 1;
    List<String> columns = new ArrayList<>(item.columns);
    if (zips && item.withOrdinality && columns.size() == item.lists.size()) {
      columns.add(UnnestItem.ORDINALITY);
    }
    return new ModelDefinition.Unnest(
        zips ? "list_zip(" + lists + ")" : lists, item.alias, columns, item.withOrdinality, type);
  }

  private String condition(SqlJoin join) {
    SqlNode condition = join.getCondition();
    if (condition == null) {
      throw refusal(join.getRight(), "each join of a model needs ON or USING");
    }
    overColumns.add(condition);
    if (!(condition instanceof SqlNodeList columns)) {
      return text(condition);
    }
    SqlNode fact = join;
    while (fact instanceof SqlJoin inner) {
      fact = inner.getLeft();
    }
    String left = Names.quote(alias(fact));
    String right = Names.quote(alias(join.getRight()));
    return columns.stream()
        .map(column -> left + "." + text(column) + " = " + right + "." + text(column))
        .collect(joining(" AND "));
  }

  private static SqlIdentifier table(SqlNode item) {
    if (SqlUtil.stripAs(item) instanceof SqlIdentifier name
        && !(item instanceof SqlCall as && as.operandCount() > 2)) {
      return name;
    }
    throw refusal(item, "a model reads tables and views by name; put anything else in a view");
  }

  private static String alias(SqlNode item) {
    return item instanceof SqlCall as && as.getKind() == SqlKind.AS
        ? as.<SqlIdentifier>operand(1).getSimple()
        : TableNames.of(table(item)).name();
  }

  private void groupItem(ShortForm form, SqlNode item) {
    switch (item.getKind()) {
      case ROLLUP -> form.rollup(tuples((SqlCall) item));
      case CUBE -> form.cube(tuples((SqlCall) item));
      case GROUPING_SETS, GROUP_BY_DISTINCT ->
          throw refusal(
              item,
              "a model groups by plain items, ROLLUP and CUBE; list other sets as \"indexes\" in"
                  + " the JSON form");
      default -> tuple(item).forEach(form::mandatory);
    }
  }

  private List<List<String>> tuples(SqlCall call) {
    return call.getOperandList().stream().map(this::tuple).toList();
  }

  private List<String> tuple(SqlNode item) {
    List<String> texts = new ArrayList<>();
    Trees.replaceGroupKeys(
        item,
        key -> {
          texts.add(dimension(key));
          return key;
        });
    return texts;
  }

  private String dimension(SqlNode key) {
    SqlNode value = key;
    String text = text(key);
    if (key instanceof SqlNumericLiteral ordinal) {
      value = SqlUtil.stripAs(Trees.byOrdinal(select.getSelectList(), ordinal));
      text = text(value);
    } else if (key instanceof SqlIdentifier name && name.isSimple()) {
      for (SqlNode item : select.getSelectList()) {
        String alias = Nodes.alias(item);
        if (alias == null || !Names.same(alias, name.getSimple())) {
          continue;
        }
        if (!isColumn(alias)) {
          value = SqlUtil.stripAs(item);
        } else if (SqlUtil.stripAs(item) instanceof SqlIdentifier path && Trees.same(path, name)) {
          // In "geo.city AS city" the name may be no column's, but only a field's.
          text = text(path);
        }
      }
    }
    if (Trees.hasAggregate(value)) {
      throw SourceText.error(
          ErrorCode.GROUPING_ERROR, key.getParserPosition(), "GROUP BY cannot hold an aggregate");
    }
    dimensions.add(value);
    return text;
  }

  private String text(SqlNode node) {
    String text = source.slice(node.getParserPosition());
    return node.isA(SqlKind.QUERY) ? "(" + text + ")" : text;
  }

  private static HaliteException refusal(SqlNode node, String reason) {
    return SourceText.error(ErrorCode.INVALID_DEFINITION, node.getParserPosition(), reason);
  }
}
