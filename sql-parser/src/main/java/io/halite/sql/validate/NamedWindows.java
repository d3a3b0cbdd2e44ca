package io.halite.sql.validate;

import static java.util.Objects.requireNonNull;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.error.NearMiss;
import io.halite.sql.function.HaliteOperators;
import io.halite.sql.parser.Nodes;
import io.halite.sql.text.SourceText;
import io.halite.table.Names;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Writes out the window of each call, so that Calcite sees no WINDOW clause. It would drop the
 * EXCLUDE of a window that builds on another, and would not look for aggregates in the clause.
 */
final class NamedWindows {
  static final NamedWindows NONE = new NamedWindows();

  private final Map<String, SqlWindow> byName = new HashMap<>();

  private NamedWindows() {}

  /** The windows that a query's select list, QUALIFY and ORDER BY can name. */
  static NamedWindows of(SqlNode query) {
    if (query instanceof SqlWith with) {
      return of(with.body);
    }
    if (!(query instanceof SqlSelect select) || select.getWindowList().isEmpty()) {
      return NONE;
    }
    NamedWindows windows = new NamedWindows();
    for (SqlNode node : select.getWindowList()) {
      SqlIdentifier name = requireNonNull(((SqlWindow) node).getDeclName());
      if (windows.byName.put(Names.fold(name.getSimple()), windows.resolve(node)) != null) {
        throw error(ErrorCode.DUPLICATE_OBJECT, name, "is defined twice");
      }
    }
    return windows;
  }

  /** The window of a call. As in DuckDB, a rank or an offset needs no order and ignores a frame. */
  SqlWindow of(SqlCall function, SqlNode reference) {
    SqlWindow window = resolve(reference);
    SqlCall call =
        function.isA(Set.of(SqlKind.IGNORE_NULLS, SqlKind.RESPECT_NULLS))
            ? function.operand(0)
            : function;
    SqlOperator operator = HaliteOperators.INSTANCE.find(call.getOperator().getName());
    if (operator == null || !operator.requiresOver()) {
      return window;
    }
    SqlParserPos position = window.getParserPosition();
    SqlNodeList order =
        window.getOrderList().isEmpty() && operator.requiresOrder()
            ? SqlNodeList.of(SqlLiteral.createBoolean(true, position))
            : window.getOrderList();
    return operator.allowsFraming()
        ? combine(window.getPartitionList(), order, window)
        : Nodes.window(window.getPartitionList(), order, position);
  }

  private SqlWindow resolve(SqlNode reference) {
    if (reference instanceof SqlIdentifier name) {
      return named(name);
    }
    SqlWindow window = (SqlWindow) reference;
    SqlIdentifier name = window.getRefName();
    if (name == null) {
      return combine(window.getPartitionList(), window.getOrderList(), window);
    }
    SqlWindow base = named(name);
    if (!window.getPartitionList().isEmpty()) {
      throw error(ErrorCode.SYNTAX_ERROR, name, "cannot be given a PARTITION BY here");
    }
    boolean ordered = !window.getOrderList().isEmpty();
    if (ordered && !base.getOrderList().isEmpty()) {
      throw error(ErrorCode.SYNTAX_ERROR, name, "already has an ORDER BY");
    }
    if (base.getLowerBound() != null) {
      throw error(
          ErrorCode.SYNTAX_ERROR,
          name,
          "has a frame, so it can be used only as it is, with no parentheses");
    }
    return combine(base.getPartitionList(), (ordered ? window : base).getOrderList(), window);
  }

  private SqlWindow named(SqlIdentifier name) {
    SqlWindow window = byName.get(Names.fold(name.getSimple()));
    if (window == null) {
      throw error(
          ErrorCode.UNDEFINED_OBJECT,
          name,
          "is not defined" + NearMiss.hint(name.getSimple(), byName.keySet()));
    }
    return window;
  }

  private static SqlWindow combine(SqlNodeList partition, SqlNodeList order, SqlWindow frame) {
    SqlParserPos position = frame.getParserPosition();
    return SqlWindow.create(
        null,
        null,
        partition,
        order,
        SqlLiteral.createBoolean(frame.isRows(), position),
        frame.getLowerBound(),
        frame.getUpperBound(),
        Nodes.countsGroups(frame) ? SqlLiteral.createBoolean(true, position) : null,
        frame.getExclude(),
        position);
  }

  private static HaliteException error(ErrorCode code, SqlIdentifier name, String complaint) {
    return SourceText.error(
        code,
        name.getParserPosition(),
        "window " + Names.quote(name.getSimple()) + " " + complaint);
  }
}
