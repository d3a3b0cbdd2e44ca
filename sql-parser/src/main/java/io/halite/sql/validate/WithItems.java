package io.halite.sql.validate;

import io.halite.error.ErrorCode;
import io.halite.sql.parser.Nodes;
import io.halite.sql.parser.Unions;
import io.halite.sql.parser.Unsupported;
import io.halite.sql.text.SourceText;
import io.halite.table.Names;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Copies WITH clauses, keeping track of which items are in scope and which refer to themselves. */
final class WithItems {
  /** The first query of a recursive item. In the second, its name means the latest round's rows. */
  static final class Seed extends SqlWithItem {
    private Seed(SqlWithItem item, SqlNode query) {
      super(item.getParserPosition(), hidden(item.name), item.columnList, query, notRecursive());
    }
  }

  /**
   * {@code r AS (a UNION b)}, written as {@code r AS (WITH r AS (a) b)}, in which Calcite finds the
   * right names and types with no recursion of its own.
   */
  static final class Recursive extends SqlWithItem {
    final Seed seed;
    final boolean all;

    private Recursive(Seed seed, SqlNode step, boolean all) {
      super(
          seed.getParserPosition(),
          seed.name,
          seed.columnList,
          new SqlWith(seed.getParserPosition(), SqlNodeList.of(seed), step),
          notRecursive());
      this.seed = seed;
      this.all = all;
    }
  }

  private static final class Visible {
    final SqlIdentifier name;
    boolean used;

    Visible(SqlIdentifier name) {
      this.name = name;
    }
  }

  private final UnaryOperator<SqlNode> copier;

  /** The innermost first. */
  private final Deque<Visible> scope = new ArrayDeque<>();

  WithItems(UnaryOperator<SqlNode> copier) {
    this.copier = copier;
  }

  /** The FROM item for a name that means a WITH item, or else null. */
  @Nullable SqlNode use(SqlIdentifier table) {
    for (Visible item : scope) {
      if (table.isSimple() && Names.same(item.name.getSimple(), table.getSimple())) {
        item.used = true;
        return Nodes.call(
            SqlStdOperatorTable.AS, table.getParserPosition(), hidden(item.name), table);
      }
    }
    return null;
  }

  /** Calcite minds the case of an item's name, and confuses it with an enclosing query's alias. */
  private static SqlIdentifier hidden(SqlIdentifier name) {
    return new SqlIdentifier("WITH " + name.getSimple(), name.getParserPosition());
  }

  /** Copies the items, and then the query that they are for. */
  SqlNode copy(SqlWith with, Supplier<SqlNode> body) {
    SqlNodeList items = new SqlNodeList(with.withList.getParserPosition());
    Set<String> names = new HashSet<>();
    for (SqlNode node : with.withList) {
      SqlWithItem item = (SqlWithItem) node;
      if (!names.add(Names.fold(item.name.getSimple()))) {
        throw SourceText.error(
            ErrorCode.DUPLICATE_OBJECT,
            item.getParserPosition(),
            "WITH defines " + Names.quote(item.name.getSimple()) + " twice");
      }
      Visible visible = new Visible(item.name);
      if (item.recursive.booleanValue()) {
        scope.push(visible);
        items.add(recursive(item, visible));
      } else {
        items.add(plain(item, copier.apply(item.query)));
        scope.push(visible);
      }
    }
    SqlNode copy = new SqlWith(with.getParserPosition(), items, body.get());
    items.forEach(item -> scope.pop());
    return copy;
  }

  private SqlWithItem recursive(SqlWithItem item, Visible self) {
    SqlCall union =
        item.query instanceof SqlCall call
                && call.getKind() == SqlKind.UNION
                && !Unions.isByName(call)
            ? call
            : null;
    SqlNode first = copier.apply(union == null ? item.query : Nodes.query(union.operand(0)));
    if (self.used) {
      throw Unsupported.error(
          item.getParserPosition(),
          "a recursive item other than a query, UNION [ALL] and a last query that reads the item");
    }
    if (union == null) {
      return plain(item, first);
    }
    SqlNode second = copier.apply(Nodes.query(union.operand(1)));
    if (!self.used) {
      return plain(item, Nodes.call(union.getOperator(), union.getParserPosition(), first, second));
    }
    return new Recursive(
        new Seed(item, first), second, ((SqlSetOperator) union.getOperator()).isAll());
  }

  private static SqlWithItem plain(SqlWithItem item, SqlNode query) {
    return new SqlWithItem(
        item.getParserPosition(), hidden(item.name), item.columnList, query, notRecursive());
  }

  private static SqlLiteral notRecursive() {
    return SqlLiteral.createBoolean(false, SqlParserPos.ZERO);
  }
}
