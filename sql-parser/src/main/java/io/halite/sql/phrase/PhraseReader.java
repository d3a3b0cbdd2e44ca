package io.halite.sql.phrase;

import io.halite.error.HaliteException;
import io.halite.sql.AnalyzedQuery;
import io.halite.sql.CopiedRows;
import io.halite.sql.FilteredTable;
import io.halite.sql.Origin;
import io.halite.sql.TableLookup;
import io.halite.sql.operator.HaliteRexBuilder;
import io.halite.sql.operator.Operators;
import io.halite.sql.parser.FromItems;
import io.halite.sql.parser.StatementParser;
import io.halite.sql.parser.Trees;
import io.halite.sql.statement.Statement;
import io.halite.sql.text.LiftedSql;
import io.halite.sql.text.LiteralLifter;
import io.halite.sql.type.CalciteTypes;
import io.halite.sql.validate.QueryAnalyzer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptAbstractTable;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a phrase means by analyzing a query that has little else. Each method gives null if
 * the phrase fails there, or if its meaning could depend on the rest of a query.
 */
final class PhraseReader {
  private static final Set<SqlKind> DIRECTIONS =
      Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST);

  private final QueryAnalyzer analyzer;
  private final String tables;

  /** The filter keeps Calcite from merging the phrase into a view's own projection. */
  private final String from;

  PhraseReader(QueryAnalyzer analyzer, String tables) {
    this.analyzer = analyzer;
    this.tables = tables;
    this.from = " FROM " + tables + " WHERE FALSE ";
  }

  Phrase.@Nullable Tables tables() {
    AnalyzedQuery query = analyze("SELECT COUNT(*)" + from);
    Filter filter = query == null ? null : filterUnder(query.rel());
    if (query == null || filter == null || !isPlain(filter.getInput())) {
      return null;
    }
    RelNode rows = filter.getInput();
    // A series' own name stands for its column only while no select item has that alias.
    return rows.getRowType().getFieldNames().contains(FromItems.SERIES)
        ? null
        : new Phrase.Tables(detached(rows), RelOptUtil.toString(rows), query.tables());
  }

  @Nullable Phrase condition(Phrase.Tables rows, Outline.Condition condition) {
    String start = "SELECT COUNT(*) FROM " + tables + " WHERE (";
    LiftedSql lifted = LiteralLifter.lift(start + condition.text() + ")");
    AnalyzedQuery query =
        lifted.key().equals(start + condition.shape() + ")") ? analyze(lifted) : null;
    Filter filter = query == null ? null : filterUnder(query.rel());
    return filter != null
            && reads(filter, rows)
            && readsFields(filter.getCondition())
            && isConjunct(condition.text())
        ? new Phrase.Expression(filter.getCondition())
        : null;
  }

  /** The parser, unlike the outline, finds the OR in {@code a = 1OR b = 2}. */
  private boolean isConjunct(String condition) {
    return parse("SELECT 1" + from + "AND " + condition) instanceof SqlSelect select
        && select.getWhere() instanceof SqlCall where
        && where.getOperator().equals(Operators.AND);
  }

  /** Said twice, since a word such as ALL means something else at the start of the list. */
  @Nullable Phrase key(Phrase.Tables rows, String key) {
    AnalyzedQuery query = analyze("SELECT COUNT(*)" + from + "GROUP BY " + key + ", " + key);
    if (query == null
        || !(withoutProject(query.rel()) instanceof Aggregate groups)
        || groups.getGroupCount() != 1
        || groups.getGroupSets().size() != 1
        || !reads(filterUnder(groups), rows)) {
      return null;
    }
    RexNode value = field(groups.getInput(), groups.getGroupSet().nth(0));
    return isKey(value) ? new Phrase.Expression(value) : null;
  }

  /** It is also parsed after another, as a key is. */
  @Nullable Phrase item(Phrase.Tables rows, String item) {
    AnalyzedQuery query =
        parse("SELECT 1, " + item) != null ? analyze("SELECT " + item + from) : null;
    if (query == null || query.columns().size() != 1 || !reads(filterUnder(query.rel()), rows)) {
      return null;
    }
    RexNode value = field(query.rel(), 0);
    if (!(withoutProject(query.rel()) instanceof Aggregate totals)) {
      return isKey(value) ? new Phrase.Item(query.columns().get(0), value, List.of()) : null;
    }
    List<Phrase.Call> calls = new ArrayList<>();
    for (AggregateCall call : totals.getAggCallList()) {
      List<RexNode> arguments =
          call.getArgList().stream()
              .map(index -> nullable(field(totals.getInput(), index)))
              .toList();
      RexNode filter = call.hasFilter() ? field(totals.getInput(), call.filterArg) : null;
      if (call.hasCollation()
          || call.distinctKeys != null
          || !arguments.stream().allMatch(PhraseReader::isPlain)
          || (filter != null && !isPlain(filter))) {
        return null;
      }
      calls.add(new Phrase.Call(call, arguments, filter));
    }
    return totals.getGroupCount() == 0 && !calls.isEmpty() && isPlain(value)
        ? new Phrase.Item(query.columns().get(0), value, List.copyOf(calls))
        : null;
  }

  /** Null unless it is an order by that item. Any other would need a column of its own. */
  @Nullable Phrase order(String item, String order) {
    String sql = "SELECT " + item + from + "ORDER BY " + order;
    AnalyzedQuery query = analyze(sql);
    if (query == null
        || !(query.rel() instanceof Sort sort)
        || sort.getCollation().getFieldCollations().size() != 1
        || sort.offset != null
        || sort.fetch != null
        || !(parse(sql) instanceof SqlOrderBy parsed)) {
      return null;
    }
    SqlNode key = parsed.orderList.get(0);
    while (key.isA(DIRECTIONS)) {
      key = ((SqlCall) key).operand(0);
    }
    // ALL is read as a star, and (1) is an ordinal that the caller did not take for one.
    if ((key instanceof SqlIdentifier name && name.isStar())
        || (key instanceof SqlLiteral && !order.startsWith("1 "))) {
      return null;
    }
    return new Phrase.Order(
        sort.getCollation().getFieldCollations().get(0),
        Trees.columns(key).stream().map(name -> Util.last(((SqlIdentifier) name).names)).toList());
  }

  @Nullable Phrase limit(String limit) {
    AnalyzedQuery query = analyze("SELECT COUNT(*)" + from + limit);
    return query != null
            && query.rel() instanceof Sort sort
            && sort.getCollation().getFieldCollations().isEmpty()
            && withoutProject(sort.getInput()) instanceof Aggregate
            && (sort.offset == null || sort.offset instanceof RexLiteral)
            && (sort.fetch == null || sort.fetch instanceof RexLiteral)
        ? new Phrase.Limit(sort.offset, sort.fetch)
        : null;
  }

  private static @Nullable SqlNode parse(String sql) {
    try {
      return StatementParser.parseQuery(sql).node();
    } catch (HaliteException notByItself) {
      return null;
    }
  }

  private @Nullable AnalyzedQuery analyze(String sql) {
    return analyze(new LiftedSql(sql, sql, List.of(), new int[0], 0));
  }

  private @Nullable AnalyzedQuery analyze(LiftedSql lifted) {
    try {
      Statement.Query parsed = StatementParser.parseQuery(lifted.sql());
      AnalyzedQuery query = analyzer.analyze(parsed, lifted, List.of());
      return query.shareable() && query.attributes().isEmpty() ? query : null;
    } catch (HaliteException notByItself) {
      return null; // If the whole query is wrong too, its own analysis will say so.
    }
  }

  private static RelNode withoutProject(RelNode rel) {
    return rel instanceof Project project ? project.getInput() : rel;
  }

  /** The WHERE clause of a query that at most aggregates above it. */
  private static @Nullable Filter filterUnder(RelNode query) {
    RelNode rel = withoutProject(query);
    rel = rel instanceof Aggregate aggregate ? withoutProject(aggregate.getInput()) : rel;
    return rel instanceof Filter filter ? filter : null;
  }

  /** The rows differ if the phrase names a hidden column. */
  private static boolean reads(@Nullable Filter filter, Phrase.Tables rows) {
    return filter != null && RelOptUtil.toString(filter.getInput()).equals(rows.plan());
  }

  private static RexNode field(RelNode rel, int index) {
    return rel instanceof Project project
        ? project.getProjects().get(index)
        : RexInputRef.of(index, rel.getRowType());
  }

  /** Calcite requires a call's type to be the one it infers, with GROUP BY or without. */
  private static RexNode nullable(RexNode argument) {
    RelDataType type = CalciteTypes.FACTORY.createTypeWithNullability(argument.getType(), true);
    return argument.getType().isNullable()
        ? argument
        : HaliteRexBuilder.STATELESS.makeAbstractCast(type, argument, false);
  }

  private static boolean isKey(RexNode value) {
    return readsFields(value) && !CalciteTypes.toDataType(value.getType()).isNested();
  }

  /** A constant can be an ordinal, or have a type that its place decides. */
  private static boolean readsFields(RexNode value) {
    return isPlain(value) && !RelOptUtil.InputFinder.bits(value).isEmpty();
  }

  /** It has no subquery, window or random value. */
  private static boolean isPlain(RexNode node) {
    if (node instanceof RexCall call) {
      return call.getClass() == RexCall.class
          && call.getOperator().isDeterministic()
          && call.getOperands().stream().allMatch(PhraseReader::isPlain);
    }
    return node instanceof RexFieldAccess access
        ? isPlain(access.getReferenceExpr())
        : node instanceof RexInputRef
            || node instanceof RexLiteral
            || node instanceof RexDynamicParam;
  }

  /** Threads may share these. The rules would write to the cluster of an aggregate among them. */
  private static boolean isPlain(RelNode rel) {
    boolean plain =
        rel instanceof TableScan
            || rel instanceof FilteredTable
            || (rel instanceof CopiedRows rows && rows.origin() instanceof Origin.NamedSelect)
            || (rel instanceof Join join && isPlain(join.getCondition()))
            || (rel instanceof Filter filter && isPlain(filter.getCondition()))
            || (rel instanceof Project project
                && project.getProjects().stream().allMatch(PhraseReader::isPlain));
    return plain && rel.getInputs().stream().allMatch(PhraseReader::isPlain);
  }

  /** The same rows, with no hold on the analysis, and so on a session and a catalog's version. */
  private static RelNode detached(RelNode rows) {
    RelNode copy =
        rows.accept(
            new RelHomogeneousShuttle() {
              @Override
              public RelNode visit(TableScan scan) {
                return new LogicalTableScan(
                    scan.getCluster(), scan.getTraitSet(), List.of(), new Detached(scan));
              }
            });
    copy.getCluster().invalidateMetadataQuery();
    return copy;
  }

  private static final class Detached extends RelOptAbstractTable {
    private final TableLookup.Table table;

    Detached(TableScan scan) {
      super(null, String.join(".", scan.getTable().getQualifiedName()), scan.getRowType());
      table = scan.getTable().unwrapOrThrow(TableLookup.Table.class);
    }

    @Override
    public <T> @Nullable T unwrap(Class<T> type) {
      return type.isInstance(table) ? type.cast(table) : null;
    }
  }
}
