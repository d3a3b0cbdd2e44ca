package io.halite.sql.validate;

import static java.util.Objects.requireNonNull;

import io.halite.error.ErrorCode;
import io.halite.error.NearMiss;
import io.halite.sql.operator.Operators;
import io.halite.sql.parser.Comparisons;
import io.halite.sql.parser.FromItems;
import io.halite.sql.parser.Nodes;
import io.halite.sql.parser.Trees;
import io.halite.sql.text.SourceText;
import io.halite.table.Names;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.JoinScope;
import org.apache.calcite.sql.validate.ListScope;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * Turns USING and NATURAL into ON, and each shared column into the column of one side. Calcite
 * would hide it in a COALESCE, which no model matches, and would find it ambiguous in WHERE. In a
 * join, a name also prefers the joined tables to those before a comma.
 */
final class SharedColumns {
  // The positions of a SqlJoin's operands.
  private static final int NATURAL = 1;
  static final int TYPE = 2;
  private static final int CONDITION_TYPE = 4;
  static final int CONDITION = 5;

  /** {@code columns} are the tables' own that it stands for. */
  private record Field(
      String name, SqlNode value, List<SqlNode> columns, boolean shared, boolean beforeComma) {}

  private final SqlValidator validator;
  private final SqlSelect select;

  /** The columns of all the tables, in the order of FROM. */
  private final List<SqlNode> columns = new ArrayList<>();

  private final IdentityHashMap<SqlNode, List<Field>> seenByCondition = new IdentityHashMap<>(2);

  /** What a LATERAL item sees, while it is being validated. */
  private List<Field> seenByLateral = List.of();

  private List<Field> fields = List.of();

  SharedColumns(SqlValidator validator, SqlSelect select) {
    this.validator = validator;
    this.select = select;
  }

  static boolean isNeeded(@Nullable SqlNode from) {
    return from instanceof SqlJoin join
        && (join.isNatural()
            || join.getConditionType() == JoinConditionType.USING
            || (!isComma(join) && isComma(join.getLeft()))
            || isNeeded(join.getLeft())
            || isNeeded(join.getRight()));
  }

  private static boolean isComma(SqlNode from) {
    return from instanceof SqlJoin join && join.getJoinType() == JoinType.COMMA;
  }

  /** Rewrites the joins and the stars, and on the way validates the items of FROM. */
  void rewrite() {
    fields = fields(requireNonNull(select.getFrom()));
    expandStars();
  }

  private List<Field> fields(SqlNode from) {
    if (from.getKind() == SqlKind.LATERAL) {
      return fields(((SqlCall) from).operand(0)); // A made-up alias stands inside it.
    }
    SqlParserPos position = from.getParserPosition();
    List<Field> all = new ArrayList<>();
    if (!(from instanceof SqlJoin join)) {
      String table = requireNonNull(SqlValidatorUtil.alias(from));
      SqlValidatorNamespace namespace = requireNonNull(validator.getNamespace(from));
      for (String name : namespace.getRowType().getFieldNames()) {
        if (!HiddenColumns.isHidden(namespace, name)) {
          SqlNode column = new SqlIdentifier(List.of(table, name), position);
          columns.add(column);
          all.add(new Field(name, column, List.of(column), false, false));
        }
      }
      return all;
    }
    all.addAll(fields(join.getLeft()));
    if (isComma(join)) {
      all.replaceAll(
          field -> new Field(field.name, field.value, field.columns, field.shared, true));
    }
    seenByLateral = all;
    List<Field> right = fields(join.getRight());
    if (FromItems.filters(join.getJoinType())) {
      right.forEach(field -> columns.removeAll(field.columns));
    }
    SqlNode condition = join.getCondition();
    if (!join.isNatural() && !(condition instanceof SqlNodeList)) {
      List<Field> both = new ArrayList<>(all);
      both.addAll(right);
      if (condition != null) {
        seenByCondition.put(join, both);
        join.setOperand(CONDITION, resolve(condition, name -> valueInJoin(name, both)));
      }
      return FromItems.filters(join.getJoinType()) ? all : both;
    }
    if (join.isNatural() && condition != null) {
      throw SourceText.error(ErrorCode.SYNTAX_ERROR, position, "NATURAL JOIN takes no ON or USING");
    }
    List<SqlNode> terms = new ArrayList<>();
    List<SqlNode> names =
        condition instanceof SqlNodeList using ? using : common(all, right, position);
    for (SqlNode name : names) {
      int index = only(all, (SqlIdentifier) name, "left");
      Field left = all.get(index);
      Field other = right.remove(only(right, (SqlIdentifier) name, "right"));
      boolean isTime = join instanceof NearestJoin && terms.size() == names.size() - 1;
      terms.add(
          Comparisons.compare(
              isTime ? SqlKind.GREATER_THAN_OR_EQUAL : SqlKind.EQUALS,
              left.value,
              other.value,
              name.getParserPosition()));
      SqlNode value =
          switch (join.getJoinType()) {
            case RIGHT -> other.value;
            case FULL -> Nodes.call(Operators.COALESCE, position, left.value, other.value);
            default -> left.value;
          };
      List<SqlNode> merged = new ArrayList<>(left.columns);
      merged.addAll(other.columns);
      all.set(index, new Field(left.name, value, merged, true, false));
    }
    if (terms.isEmpty()) {
      throw SourceText.error(
          ErrorCode.UNDEFINED_COLUMN, position, "the sides of the NATURAL JOIN share no column");
    }
    join.setOperand(NATURAL, SqlLiteral.createBoolean(false, position));
    join.setOperand(CONDITION_TYPE, JoinConditionType.ON.symbol(position));
    join.setOperand(CONDITION, Nodes.chain(Operators.AND, terms, position));
    if (!FromItems.filters(join.getJoinType())) {
      all.addAll(right);
    }
    return all;
  }

  private static List<SqlNode> common(List<Field> left, List<Field> right, SqlParserPos position) {
    return left.stream()
        .filter(field -> !named(right, field.name).isEmpty())
        .<SqlNode>map(field -> new SqlIdentifier(field.name, position))
        .toList();
  }

  private static List<Field> named(List<Field> fields, String name) {
    return fields.stream().filter(field -> Names.same(field.name, name)).toList();
  }

  private static int only(List<Field> fields, SqlIdentifier column, String side) {
    String name = column.getSimple();
    List<Field> found = named(fields, name);
    if (found.size() == 1) {
      return fields.indexOf(found.get(0));
    }
    String hint = NearMiss.hint(name, fields.stream().map(Field::name).toList());
    throw SourceText.error(
        found.isEmpty() ? ErrorCode.UNDEFINED_COLUMN : ErrorCode.AMBIGUOUS_COLUMN,
        column.getParserPosition(),
        "the "
            + side
            + " side of the join has "
            + (found.isEmpty()
                ? "no column " + Names.quote(name) + hint
                : "several columns " + Names.quote(name)));
  }

  private void expandStars() {
    SqlNodeList items = new SqlNodeList(select.getSelectList().getParserPosition());
    for (SqlNode item : select.getSelectList()) {
      if (item instanceof SqlIdentifier name && name.isStar() && name.names.size() == 1) {
        items.addAll(items(columns, item));
      } else {
        items.add(item);
      }
    }
    select.setSelectList(items);
  }

  List<SqlNode> columns() {
    return columns;
  }

  /**
   * The select items for some of the {@link #columns}. A shared one stands where its first does.
   */
  List<SqlNode> items(List<SqlNode> kept, SqlNode star) {
    IdentityHashMap<SqlNode, SqlNode> items = new IdentityHashMap<>();
    for (Field field : fields) {
      SqlNode item = item(field.value, field.name, star);
      field.columns.forEach(column -> items.put(column, item));
    }
    return kept.stream().map(items::get).distinct().toList();
  }

  private static SqlNode item(SqlNode value, String name, SqlNode original) {
    return value instanceof SqlIdentifier
        ? value
        : Nodes.named(value, new SqlIdentifier(name, original.getParserPosition()));
  }

  /** Replaces the bare names of shared columns in every clause. Aliases must be resolved first. */
  void resolveNames() {
    select
        .getSelectList()
        .replaceAll(
            item ->
                item instanceof SqlIdentifier name && name.isSimple()
                    ? item(resolve(item, this::value), name.getSimple(), item)
                    : resolve(item, this::value));
    Trees.replaceClauses(select, SqlSelect.WHERE_OPERAND, clause -> resolve(clause, this::value));
  }

  private static SqlNode resolve(
      SqlNode expression, Function<SqlIdentifier, @Nullable SqlNode> values) {
    return Trees.replace(
        expression,
        node -> node instanceof SqlIdentifier name && name.isSimple() ? values.apply(name) : null);
  }

  /** What a bare name stands for in a subquery, if Calcite would find it ambiguous in the scope. */
  @Nullable SqlNode value(SqlIdentifier name, ListScope scope) {
    if (scope instanceof SelectScope) {
      return value(name);
    }
    return valueInJoin(
        name,
        scope instanceof JoinScope
            ? seenByCondition.getOrDefault(scope.getNode(), List.of())
            : seenByLateral);
  }

  private @Nullable SqlNode value(SqlIdentifier name) {
    return onlyShared(named(fields, name.getSimple()));
  }

  private static @Nullable SqlNode valueInJoin(SqlIdentifier name, List<Field> fields) {
    List<Field> found = named(fields, name.getSimple());
    List<Field> joined = found.stream().filter(field -> !field.beforeComma).toList();
    return found.size() > 1 && joined.size() == 1 ? joined.get(0).value : onlyShared(found);
  }

  private static @Nullable SqlNode onlyShared(List<Field> found) {
    return found.size() == 1 && found.get(0).shared ? found.get(0).value : null;
  }
}
