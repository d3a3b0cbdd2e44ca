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
import java.util.List;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * Turns USING and NATURAL into ON, and each shared column into the column of one side. Calcite
 * would hide it in a COALESCE, which no model matches, and would find it ambiguous in WHERE.
 */
final class SharedColumns {
  // The positions of a SqlJoin's operands.
  private static final int NATURAL = 1;
  static final int TYPE = 2;
  private static final int CONDITION_TYPE = 4;
  static final int CONDITION = 5;

  private record Field(String name, SqlNode value, boolean shared) {}

  private final SqlValidator validator;
  private final SqlSelect select;
  private final List<Field> fields;

  private SharedColumns(SqlValidator validator, SqlSelect select, SqlNode from) {
    this.validator = validator;
    this.select = select;
    this.fields = fields(from);
  }

  /** Rewrites the joins and the stars of a SELECT. Null if it shares no column. */
  static @Nullable SharedColumns rewrite(SqlValidator validator, SqlSelect select) {
    SqlNode from = select.getFrom();
    if (from == null || !sharesColumns(from)) {
      return null;
    }
    SharedColumns columns = new SharedColumns(validator, select, from);
    columns.expandStars();
    return columns;
  }

  private static boolean sharesColumns(SqlNode from) {
    return from instanceof SqlJoin join
        && (join.isNatural()
            || join.getConditionType() == JoinConditionType.USING
            || sharesColumns(join.getLeft())
            || sharesColumns(join.getRight()));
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
          all.add(new Field(name, new SqlIdentifier(List.of(table, name), position), false));
        }
      }
      return all;
    }
    all.addAll(fields(join.getLeft()));
    List<Field> right = fields(join.getRight());
    SqlNode condition = join.getCondition();
    if (!join.isNatural() && !(condition instanceof SqlNodeList)) {
      List<Field> both = new ArrayList<>(all);
      both.addAll(right);
      if (condition != null) {
        join.setOperand(CONDITION, resolve(condition, both));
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
      all.set(index, new Field(left.name, value, true));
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
        items.addAll(items(item));
      } else {
        items.add(item);
      }
    }
    select.setSelectList(items);
  }

  /** The select items that a bare star stands for. */
  List<SqlNode> items(SqlNode star) {
    return fields.stream().map(field -> item(field.value, field.name, star)).toList();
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
                    ? item(resolve(item, fields), name.getSimple(), item)
                    : resolve(item, fields));
    Trees.replaceClauses(select, SqlSelect.WHERE_OPERAND, clause -> resolve(clause, fields));
  }

  private static SqlNode resolve(SqlNode expression, List<Field> fields) {
    return Trees.replace(
        expression,
        node -> {
          if (!(node instanceof SqlIdentifier name) || !name.isSimple()) {
            return null;
          }
          return value(name, fields);
        });
  }

  /** What a bare name stands for, if it is that of a shared column. */
  @Nullable SqlNode value(SqlIdentifier name) {
    return value(name, fields);
  }

  private static @Nullable SqlNode value(SqlIdentifier name, List<Field> fields) {
    List<Field> found = named(fields, name.getSimple());
    return found.size() == 1 && found.get(0).shared ? found.get(0).value : null;
  }
}
