package io.halite.sql.validate;

import io.halite.engine.expr.NestedTypes;
import io.halite.error.ErrorCode;
import io.halite.sql.operator.Markers;
import io.halite.sql.parser.FromItems;
import io.halite.sql.parser.NestedNodes;
import io.halite.sql.parser.Nodes;
import io.halite.sql.parser.Trees;
import io.halite.sql.parser.UnnestItem;
import io.halite.sql.text.SourceText;
import io.halite.sql.type.CalciteTypes;
import io.halite.table.Names;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.ListScope;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Splits each dotted name into a column and the fields below it, so that Calcite resolves only
 * columns. As in DuckDB, {@code a.b} is a table's column if there is one, and otherwise a field.
 */
final class FieldPaths {
  /** A schema and a table. */
  private static final int LONGEST_TABLE_NAME = 2;

  private static final Set<String> CALLS_UNLESS_COLUMNS =
      Set.of("user", "current_role", "current_schema", "current_catalog");

  private final SqlValidatorScope scope;
  private final SqlNameMatcher matcher;
  private final EnclosingTables enclosing;
  private final Set<String> aliases = new HashSet<>();

  FieldPaths(SqlValidatorScope scope) {
    this.scope = scope;
    this.enclosing = new EnclosingTables(scope);
    this.matcher = scope.getValidator().getCatalogReader().nameMatcher();
  }

  /** Rewrites every clause after FROM. A path that is selected is named by its last part. */
  void resolveIn(SqlSelect select) {
    Map<String, SqlNode> selected = new HashMap<>();
    SqlNodeList items = select.getSelectList();
    for (int i = 0; i < items.size(); i++) {
      SqlNode item = items.get(i);
      if (item instanceof SqlIdentifier name && !name.isStar()) {
        SqlNode path = path(name);
        if (path != null) {
          items.set(i, named(path, Util.last(name.names)));
          selected.putIfAbsent(Names.fold(Util.last(name.names)), path);
        }
      } else {
        items.set(i, resolve(item));
        Optional.ofNullable(Nodes.alias(item)).map(Names::fold).ifPresent(aliases::add);
      }
    }
    Trees.replaceClauses(select, SqlSelect.WHERE_OPERAND, this::resolve);
    SqlNodeList order = select.getOrderList();
    selected.keySet().removeAll(aliases);
    for (int i = 0; order != null && !selected.isEmpty() && i < order.size(); i++) {
      order.set(i, orderKey(order.get(i), selected));
    }
  }

  private static SqlNode orderKey(SqlNode key, Map<String, SqlNode> selected) {
    if (key.isA(Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST))) {
      SqlCall call = (SqlCall) key;
      return Nodes.call(
          call.getOperator(), key.getParserPosition(), orderKey(call.operand(0), selected));
    }
    return key instanceof SqlIdentifier name && name.isSimple()
        ? selected.getOrDefault(Names.fold(name.getSimple()), key)
        : key;
  }

  /** The name is no alias, which would hide a column of an enclosing query. */
  private static SqlNode named(SqlNode value, String name) {
    return Nodes.named(value, new SqlIdentifier(name, SqlParserPos.ZERO));
  }

  SqlNode resolve(SqlNode expression) {
    return Trees.replace(
        expression, node -> node instanceof SqlIdentifier name ? path(name) : null);
  }

  /** The items that {@code s.*} or {@code (…).*} stands for; null for any other item. */
  @Nullable List<SqlNode> fields(SqlNode item) {
    SqlNode value;
    if (SqlUtil.stripAs(item) instanceof SqlCall call && Markers.is(call, Markers.FIELDS)) {
      value = call.operand(0);
    } else if (item instanceof SqlIdentifier star && star.isStar() && star.names.size() > 1) {
      SqlIdentifier name = star.skipLast(1);
      if (table(name.names) != null || (name.isSimple() && columnType(name) == null)) {
        return null;
      }
      value = resolve(name);
    } else {
      return null;
    }
    DataType type = CalciteTypes.toDataType(scope.getValidator().deriveType(scope, value));
    SqlParserPos position = item.getParserPosition();
    String unnest =
        value instanceof SqlIdentifier name ? UnnestItem.hiddenName(name.toString()) : "";
    RelDataType row = table(List.of(unnest));
    if (type.kind() != TypeKind.STRUCT && row != null) {
      return row.getFieldNames().stream()
          .<SqlNode>map(column -> new SqlIdentifier(List.of(unnest, column), position))
          .toList();
    }
    if (type.kind() != TypeKind.STRUCT) {
      throw SourceText.error(
          ErrorCode.WRONG_OBJECT_TYPE, position, ".* takes a table or a struct, not " + type);
    }
    return type.members().stream()
        .map(
            field -> {
              // A dot is the spelling that GROUP BY is likely to have.
              boolean unique =
                  type.members().stream().filter(f -> Names.same(f.name(), field.name())).count()
                      == 1;
              return named(
                  unique
                      ? NestedNodes.field(value, field.name(), position)
                      : NestedNodes.subscript(value, NestedNodes.text(field.name()), position),
                  field.name());
            })
        .toList();
  }

  /** Null if the name is a column as it stands, or nothing, which Calcite will report. */
  private @Nullable SqlNode path(SqlIdentifier name) {
    List<String> parts = name.names;
    if (parts.size() == 1) {
      checkNotOuter(name);
      SqlNode shared = enclosing.sharedColumn(name);
      return shared == null || aliases.contains(Names.fold(name.getSimple()))
          ? besideColumns(name)
          : shared;
    }
    if (enclosing.startsWithNearerStruct(parts)) {
      return below(name.getComponent(0), name);
    }
    boolean startsWithTable = false;
    for (int length = Math.min(LONGEST_TABLE_NAME, parts.size() - 1); length > 0; length--) {
      RelDataType row = table(parts.subList(0, length));
      if (row != null && matcher.field(row, parts.get(length)) != null) {
        return length + 1 == parts.size() ? null : below(name.getComponent(0, length + 1), name);
      }
      startsWithTable |= row != null;
    }
    SqlIdentifier first = name.getComponent(0);
    checkNotOuter(first);
    DataType type = columnType(first);
    if (type == null) {
      return !startsWithTable && aliases.contains(Names.fold(parts.get(0)))
          ? below(first, name)
          : null;
    }
    String unnest = UnnestItem.hiddenName(parts.get(0));
    RelDataType beside = table(List.of(unnest));
    if (beside != null
        && matcher.field(beside, parts.get(1)) != null
        && (type.kind() != TypeKind.STRUCT || NestedTypes.indexOf(type, parts.get(1)) < 0)) {
      return below(name.setName(0, unnest).getComponent(0, 2), name);
    }
    return startsWithTable && !type.isNested() ? null : below(first, name);
  }

  /**
   * Once {@code territories} had lost its column, the filter {@code region IN (SELECT region FROM
   * territories)} would compare each row with itself, and pass them all.
   */
  private void checkNotOuter(SqlIdentifier name) {
    String word = name.getSimple();
    if (schemas().isForRowFilter()
        && scope instanceof ListScope own
        && !own.getChildren().isEmpty()
        && own.getChildren().stream()
            .allMatch(each -> matcher.field(each.getRowType(), word) == null)
        && !aliases.contains(Names.fold(word))
        && columnType(name) != null) {
      throw SourceText.error(
          ErrorCode.UNDEFINED_COLUMN,
          name.getParserPosition(),
          "the subquery's tables have no column "
              + Names.quote(word)
              + "; to mean an outer table's, put that table's name before it");
    }
  }

  private Schemas schemas() {
    return (Schemas) scope.getValidator().getCatalogReader();
  }

  /** What PostgreSQL takes a name for: a series' value by its alias, or a function. */
  private @Nullable SqlNode besideColumns(SqlIdentifier name) {
    String word = Names.fold(name.getSimple());
    SqlParserPos position = name.getParserPosition();
    RelDataType row = table(name.names);
    boolean isSeries = row != null && row.getFieldNames().equals(List.of(FromItems.SERIES));
    if (!(isSeries || CALLS_UNLESS_COLUMNS.contains(word))
        || aliases.contains(word)
        || columnType(name) != null) {
      return null;
    }
    if (isSeries) {
      return name.plus(FromItems.SERIES, position);
    }
    SqlOperator function = schemas().supplied(word);
    return function == null ? null : Nodes.call(function, position);
  }

  private static SqlNode below(SqlIdentifier column, SqlIdentifier path) {
    SqlNode value = column;
    for (String field : path.names.subList(column.names.size(), path.names.size())) {
      value = NestedNodes.field(value, field, path.getParserPosition());
    }
    return value;
  }

  private @Nullable RelDataType table(List<String> name) {
    SqlValidatorScope.ResolvedImpl found = new SqlValidatorScope.ResolvedImpl();
    scope.resolve(name, matcher, false, found);
    return found.count() == 1 ? found.only().rowType() : null;
  }

  private @Nullable DataType columnType(SqlIdentifier name) {
    return scope.findQualifyingTableNames(name.getSimple(), name, matcher).isEmpty()
        ? null
        : CalciteTypes.toDataType(scope.getValidator().deriveType(scope, name));
  }
}
