package io.halite.sql.validate;

import static java.util.Objects.requireNonNull;

import io.halite.error.ErrorCode;
import io.halite.error.NearMiss;
import io.halite.sql.AnalyzedQuery.Hint;
import io.halite.sql.function.HaliteOperators;
import io.halite.sql.operator.Markers;
import io.halite.sql.parser.FromItems;
import io.halite.sql.parser.Limits;
import io.halite.sql.parser.Nodes;
import io.halite.sql.parser.RandomCalls;
import io.halite.sql.parser.SelectedUnnests;
import io.halite.sql.parser.TableNames;
import io.halite.sql.parser.Trees;
import io.halite.sql.parser.Unions;
import io.halite.sql.parser.Unsupported;
import io.halite.sql.text.SourceText;
import io.halite.table.Names;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlHint;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/**
 * Copies a parsed query for the validator, which changes what it is given. On the way it puts in
 * parameters, enforces the limits, and notes the tables, aliases and hints.
 */
final class Normalizer {
  private static final int WINDOW_OPERAND = 6;

  /** What they give has no type here. */
  private static final Set<String> MISSING_FUNCTIONS =
      Set.of("explode", "generate_series", "range", "unnest");

  private final Parameters parameters;
  private final Function<String, @Nullable SqlOperator> supplied;
  private final List<SqlIdentifier> tables = new ArrayList<>();
  private final List<SqlIdentifier> names = new ArrayList<>();
  private final List<String> aliases = new ArrayList<>();
  private final List<Hint> hints = new ArrayList<>();
  private final IdentityHashMap<SqlNode, SqlNode> originals = new IdentityHashMap<>(2);
  private final WithItems withItems = new WithItems(this::copy);
  private NamedWindows windows = NamedWindows.NONE;
  private int depth;
  private int nodes;
  private boolean callsRandom;

  Normalizer(Parameters parameters) {
    this(parameters, name -> null);
  }

  /** {@code supplied} is asked for any function that is not built in. */
  Normalizer(Parameters parameters, Function<String, @Nullable SqlOperator> supplied) {
    this.parameters = parameters;
    this.supplied = supplied;
  }

  /** The tables and views in FROM clauses. */
  List<SqlIdentifier> tables() {
    return tables;
  }

  /** Every name in the query, of a column or of anything else. */
  List<SqlIdentifier> names() {
    return names;
  }

  List<String> aliases() {
    return aliases;
  }

  List<Hint> hints() {
    return hints;
  }

  /** The parsed SELECT behind each copy. The parser may have put one in several places. */
  Map<SqlNode, SqlNode> originals() {
    return originals;
  }

  SqlNode copy(SqlNode node) {
    if (++nodes > Limits.NODES) {
      throw Limits.exceeded("operators and operands", Limits.NODES);
    }
    SqlNode parameter = parameters.replacement(node);
    if (parameter != null) {
      return parameter;
    }
    if (node instanceof SqlIdentifier name) {
      names.add(name);
      boolean withCatalog = name.names.size() == 4 && Names.same(name.names.get(0), "halite");
      return withCatalog ? name.getComponent(1, 4) : name.clone(name.getParserPosition());
    }
    if (node instanceof SqlNodeList list) {
      SqlNodeList copy = new SqlNodeList(list.getParserPosition());
      list.forEach(each -> copy.add(copy(each)));
      return copy;
    }
    if (!(node instanceof SqlCall call)) {
      return node;
    }
    if (++depth > Limits.DEPTH) {
      throw Limits.exceeded("operators or joins in a chain", Limits.DEPTH)
          .at(SourceText.place(node.getParserPosition()));
    }
    NamedWindows enclosing = windows;
    if (call instanceof SqlSelect || call instanceof SqlOrderBy) {
      windows = NamedWindows.of(call instanceof SqlOrderBy order ? order.query : call);
    }
    SqlNode copy =
        copyCall(call instanceof SqlSelect select ? SelectedUnnests.moveToFrom(select) : call);
    if (call instanceof SqlSelect) {
      originals.put(copy, call);
    }
    windows = enclosing;
    depth--;
    return copy;
  }

  private SqlNode copyCall(SqlCall call) {
    if (call.getOperator().equals(SqlStdOperatorTable.UNION_ALL)) {
      return union(unionInputs(call).stream().map(this::copy).toList(), call);
    }
    if (Unions.isByName(call)) {
      List<SqlSelect> wrappers =
          unionInputs(call).stream()
              .map(input -> (SqlSelect) copy(FromItems.selectAll(input)))
              .toList();
      NamedColumns.mark(wrappers);
      return union(wrappers, call);
    }
    if (call instanceof SqlOrderBy order) {
      return ordered(order.query, order);
    }
    if (call instanceof SqlWith with) {
      return withItems.copy(with, () -> copy(with.body));
    }
    if (call.getKind() == SqlKind.OVER) {
      SqlNode window = windows.of(call.operand(0), call.operand(1));
      return Nodes.call(
          call.getOperator(), call.getParserPosition(), copy(call.operand(0)), copy(window));
    }
    if (call.getOperator() instanceof SqlUnresolvedFunction function) {
      String name = function.getNameAsId().toString();
      SqlOperator found = HaliteOperators.INSTANCE.find(name);
      SqlOperator own = found == null ? supplied.apply(name) : null;
      if (own != null) {
        return copyCall(Nodes.call(own, call.getParserPosition(), call.getOperandList()));
      }
      checkExists(name, call);
      callsRandom |= RandomCalls.is(call);
    }
    if (call.isA(SqlKind.SET_QUERY)) {
      call.getOperandList().forEach(Nodes::query);
    }
    List<@Nullable SqlNode> operands = new ArrayList<>(call.operandCount());
    for (SqlNode operand : call.getOperandList()) {
      operands.add(operand == null ? null : copy(operand));
    }
    SqlCall copy =
        call.getOperator()
            .createCall(
                call.getFunctionQuantifier(),
                call.getParserPosition(),
                operands.toArray(SqlNode[]::new));
    if (copy instanceof SqlSelect select) {
      note(select);
    } else if (copy.getKind() == SqlKind.EXPLICIT_TABLE) {
      copy.setOperand(0, from(copy.operand(0)));
    }
    return copy;
  }

  private SqlNode ordered(SqlNode query, SqlOrderBy order) {
    if (query instanceof SqlWith with) {
      // As in DuckDB, the keys can use the items of a WITH.
      return withItems.copy(with, () -> ordered(with.body, order));
    }
    // Calcite cannot order what it has to rewrite first.
    boolean wraps = query instanceof SqlOrderBy || query.getKind() == SqlKind.EXPLICIT_TABLE;
    SqlNode copy = copy(wraps ? FromItems.selectAll(query) : query);
    return new SqlOrderBy(
        order.getParserPosition(),
        copy,
        (SqlNodeList) copy(order.orderList),
        rowCount(order.offset),
        rowCount(order.fetch));
  }

  /**
   * Before validation, which would take an unknown aggregate's argument for an ungrouped column.
   */
  private static void checkExists(String function, SqlCall call) {
    if (HaliteOperators.INSTANCE.find(function) == null) {
      if (MISSING_FUNCTIONS.contains(Names.fold(function))) {
        throw Unsupported.error(
            call.getParserPosition(), function.toUpperCase(Locale.ROOT) + " in an expression");
      }
      String hint = NearMiss.hint(function, new TreeSet<>(HaliteOperators.INSTANCE.names()));
      throw SourceText.error(
          ErrorCode.UNDEFINED_FUNCTION,
          call.getParserPosition(),
          "there is no function " + Names.quote(function) + hint);
    }
  }

  private void note(SqlSelect select) {
    select.setOperand(WINDOW_OPERAND, SqlNodeList.EMPTY);
    SqlNode from = select.getFrom();
    if (from != null) {
      select.setFrom(from(from));
    }
    if (callsRandom) {
      RandomCalls.setApart(select.getSelectList());
    }
    SqlNodeList group = select.getGroup();
    if (group != null) {
      GroupingSetCount.check(group);
      if (Nodes.isGroupByAll(group)
          && select.getSelectList().stream().noneMatch(Normalizer::mayBeKey)) {
        select.setGroupBy(null); // An empty list would mean GROUP BY ().
      }
    }
    for (SqlNode item : select.getSelectList()) {
      String alias = Nodes.alias(item);
      if (alias != null) {
        aliases.add(alias);
      }
    }
    if (select.hasHints()) {
      for (SqlNode node : requireNonNull(select.getHints())) {
        SqlHint hint = (SqlHint) node;
        hints.add(new Hint(hint.getName().toUpperCase(Locale.ROOT), hint.getOptionList()));
      }
      select.setHints(null);
    }
  }

  private static boolean mayBeKey(SqlNode item) {
    Predicate<SqlNode> readsRow = part -> part instanceof SqlIdentifier || part.isA(SqlKind.QUERY);
    return readsRow.test(item)
        || (item instanceof SqlCall star && Markers.is(star, Markers.STAR))
        || Trees.find(item, readsRow.or(part -> part.getKind() == SqlKind.OVER)).stream()
            .anyMatch(readsRow);
  }

  private SqlNode from(SqlNode item) {
    if (item instanceof SqlIdentifier name) {
      TableNames.of(name);
      SqlNode withItem = withItems.use(name);
      if (withItem != null) {
        return withItem;
      }
      SqlIdentifier table = name.names.size() == 3 ? name.getComponent(1, 3) : name;
      tables.add(table);
      return table;
    }
    if (item instanceof SqlJoin join) {
      join.setLeft(from(join.getLeft()));
      join.setRight(from(join.getRight()));
      return FromItems.isAsof(join.getJoinType()) ? new NearestJoin(join) : join;
    }
    if (item.getKind() == SqlKind.AS || item.getKind() == SqlKind.LATERAL) {
      SqlCall call = (SqlCall) item;
      SqlNode inner = call.operand(0);
      call.setOperand(
          0, inner.getKind() == SqlKind.AS ? from(inner) : SqlUtil.stripAs(from(inner)));
    } else if (!item.isA(SqlKind.QUERY)) {
      throw Unsupported.error(
          item.getParserPosition(), "a FROM item other than a table, view, join or query");
    }
    return item;
  }

  private @Nullable SqlNode rowCount(@Nullable SqlNode count) {
    if (count == null || SqlUtil.isNullLiteral(count, false)) {
      return null;
    }
    if (count instanceof SqlDynamicParam parameter) {
      return parameters.rowCount(parameter);
    }
    if (count instanceof SqlNumericLiteral number
        && !(number.isExact()
            && number.isInteger()
            && requireNonNull(number.bigDecimalValue()).toBigInteger().bitLength() < Long.SIZE)) {
      throw SourceText.error(
          ErrorCode.TYPE_MISMATCH, count.getParserPosition(), "LIMIT and OFFSET need a BIGINT");
    }
    List<SqlNode> varying =
        Trees.find(
            count,
            part ->
                part instanceof SqlIdentifier
                    || part.isA(SqlKind.QUERY)
                    || Trees.isAggregate(part));
    if (!varying.isEmpty()) {
      throw Unsupported.error(
          varying.get(0).getParserPosition(), "a column, aggregate or subquery in LIMIT or OFFSET");
    }
    return copy(count);
  }

  private static List<SqlNode> unionInputs(SqlCall union) {
    Deque<SqlNode> inputs = new ArrayDeque<>();
    SqlNode rest = union;
    while (rest instanceof SqlCall call && call.getOperator().equals(union.getOperator())) {
      inputs.addFirst(Nodes.query(call.operand(1)));
      rest = call.operand(0);
    }
    inputs.addFirst(Nodes.query(rest));
    return List.copyOf(inputs);
  }

  /** A balanced tree, so that a long UNION ALL is not a deep one. */
  private static SqlNode union(List<? extends SqlNode> inputs, SqlCall written) {
    if (inputs.size() == 1) {
      return inputs.get(0);
    }
    int half = (inputs.size() + 1) / 2;
    return Nodes.call(
        Unions.byPosition(written),
        written.getParserPosition(),
        union(inputs.subList(0, half), written),
        union(inputs.subList(half, inputs.size()), written));
  }
}
