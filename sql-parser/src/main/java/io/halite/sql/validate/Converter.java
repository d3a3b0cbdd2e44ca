package io.halite.sql.validate;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import io.halite.sql.CopiedRows;
import io.halite.sql.Origin;
import io.halite.sql.RecursiveRel;
import io.halite.sql.operator.HaliteRexBuilder;
import io.halite.sql.operator.Markers;
import io.halite.sql.operator.TypedOperator;
import io.halite.sql.parser.RandomCalls;
import io.halite.sql.parser.Trees;
import io.halite.sql.parser.Unsupported;
import io.halite.sql.type.CalciteTypes;
import io.halite.type.DataType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.AggregatingSelectScope;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's converter, for the shape of the plan. Each call becomes one RexCall here, because
 * Calcite's own table of conversions expands and folds them in ways that change values.
 */
final class Converter extends SqlToRelConverter {
  private static final Config CONFIG =
      config()
          .withExpand(false)
          .withTrimUnusedFields(false)
          .withDecorrelationEnabled(false)
          .withRemoveSortInSubQuery(false)
          .withRelBuilderConfigTransform(
              builder ->
                  builder
                      .withSimplify(false)
                      .withSimplifyValues(false)
                      .withPushJoinCondition(false)
                      .withBloat(-1));

  private final Analysis analysis;
  private final HaliteValidator types;
  private final Map<SqlNode, SqlNode> originals;
  private final HaliteRexBuilder builder;
  private final Set<SqlNode> leftToCalcite = Sets.newIdentityHashSet();
  private final IdentityHashMap<Blackboard, GroupReferences> groupings = new IdentityHashMap<>(2);

  /** The grouped queries around the subquery that is being converted. */
  private final Deque<GroupReferences> enclosingGroups = new ArrayDeque<>();

  /** For a union that is an input of one like it, the outermost of them. */
  private final IdentityHashMap<SqlNode, SqlCall> chains = new IdentityHashMap<>(0);

  private final Set<SqlNode> randomItems = Sets.newIdentityHashSet();

  /** How many WITH items the node that is being converted is inside. */
  private int openItems;

  Converter(Analysis analysis, Analysis.Validated query, RelOptCluster cluster) {
    super(null, query.validator(), query.schemas(), cluster, call -> null, CONFIG);
    this.analysis = analysis;
    this.types = query.validator();
    this.originals = query.originals();
    this.builder = (HaliteRexBuilder) cluster.getRexBuilder();
  }

  /** As if it were a subquery, so that columns needed only for sorting are dropped again. */
  RelNode convert(SqlNode query) {
    return convertQueryRecursive(query, false, null).rel;
  }

  @Override
  public RelNode convertSelect(SqlSelect select, boolean top) {
    analysis.countSelect();
    RelNode rel = super.convertSelect(select, top);
    // Under EXISTS Calcite strips projections, but not filters, and these projections make the
    // rows.
    if (rel instanceof Project project
        && project.getProjects().stream().anyMatch(Markers::makesRows)) {
      return LogicalFilter.create(rel, builder.makeLiteral(true));
    }
    return openItems > 0 || analysis.isInView()
        ? new CopiedRows(rel, new Origin.NamedSelect(select))
        : rel;
  }

  /** Calcite's would refuse a body whose columns' nullability is not exactly as validated. */
  @Override
  public RelRoot convertWith(SqlWith with, boolean top) {
    return convertQueryRecursive(with.body, top, null);
  }

  @Override
  protected RelNode convertSetOp(SqlCall call) {
    // An integer that went to a DOUBLE by way of the FLOAT beside it would lose digits.
    SqlCall chain = chains.getOrDefault(call, call);
    for (SqlNode operand : call.getOperandList()) {
      if (operand.getKind() == SqlKind.UNION
          && ((SqlCall) operand).getOperator().equals(call.getOperator())) {
        chains.put(operand, chain);
      }
    }
    RelNode rel = super.convertSetOp(call);
    List<RelDataType> columns =
        RelOptUtil.getFieldTypeList(
            chains.containsKey(call) ? types.getValidatedNodeType(chain) : rel.getRowType());
    return rel.copy(
        rel.getTraitSet(),
        rel.getInputs().stream().map(input -> builder.coerce(input, columns)).toList());
  }

  @Override
  protected void convertFrom(
      Blackboard board, @Nullable SqlNode from, @Nullable List<String> fieldNames) {
    int opened = from instanceof SqlWithItem ? 1 : 0;
    openItems += opened;
    int randomCalls = analysis.randomCalls();
    if (from instanceof WithItems.Recursive item) {
      RecursiveRel.Previous previous = previousRound(item.seed);
      List<RelDataType> columns = RelOptUtil.getFieldTypeList(previous.getRowType());
      RelNode seed = builder.coerce(convert(item.seed.query), columns);
      RelNode step = builder.coerce(convert(((SqlWith) item.query).body), columns);
      board.setRoot(new RecursiveRel(seed, step, previous, item.all), true);
    } else if (from instanceof WithItems.Seed seed) {
      board.setRoot(previousRound(seed), true);
    } else {
      super.convertFrom(board, from, fieldNames);
    }
    openItems -= opened;
    // Each use of an item computes it again, and would draw other values.
    if (from instanceof SqlWithItem
        && analysis.randomCalls() > randomCalls
        && !randomItems.add(from)) {
      throw Unsupported.error(
          from.getParserPosition(), "a second use of a WITH item that calls RANDOM");
    }
  }

  private RecursiveRel.Previous previousRound(WithItems.Seed seed) {
    return new RecursiveRel.Previous(
        cluster, types.getValidatedNodeType(seed), analysis.recursion(seed));
  }

  /**
   * A semi or anti join is a filter: whether the left row alone, joined to the right, has a row.
   */
  @Override
  protected RelNode createJoin(
      Blackboard board, RelNode left, RelNode right, RexNode condition, JoinRelType type) {
    boolean anti = Markers.is(condition, Markers.ANTI);
    if (!anti && !Markers.is(condition, Markers.SEMI)) {
      RelNode plain = super.createJoin(board, left, right, condition, type);
      if (plain instanceof Correlate && RexUtil.SubQueryFinder.find(condition) != null) {
        throw Unsupported.error(
            board.scope.getNode().getParserPosition(),
            "a subquery in the condition of a LATERAL join");
      }
      return plain;
    }
    RelNode join =
        super.createJoin(board, left, right, ((RexCall) condition).getOperands().get(0), type);
    CorrelationId variable = cluster.createCorrel();
    RexNode row = builder.makeCorrel(left.getRowType(), variable);
    List<RexNode> fields =
        left.getRowType().getFieldList().stream()
            .map(field -> builder.makeFieldAccess(row, field.getIndex()))
            .toList();
    RelNode alone =
        LogicalProject.create(
            LogicalValues.createOneRow(cluster), List.of(), fields, left.getRowType(), Set.of());
    RexNode exists =
        RexSubQuery.exists(join.copy(join.getTraitSet(), List.of(alone, join.getInput(1))));
    return LogicalFilter.create(
        left,
        anti ? builder.makeCall(SqlStdOperatorTable.NOT, exists) : exists,
        ImmutableSet.of(variable));
  }

  @Override
  protected @Nullable RexNode convertExtendedExpression(SqlNode node, Blackboard board) {
    if (leftToCalcite.remove(node)) {
      return null;
    }
    if (node instanceof SqlIdentifier name && !enclosingGroups.isEmpty()) {
      RexNode column = byCalcite(name, board);
      SqlValidatorNamespace table = board.scope.fullyQualify(name).namespace;
      boolean padded = false;
      for (GroupReferences groups : enclosingGroups) {
        padded |= groups.note(column, table) && groups.padsKeys();
      }
      // Calcite gives it the type that it had before grouping, and trusts that it is not NULL.
      return padded && !column.getType().isNullable()
          ? builder.makeAbstractCast(
              typeFactory.createTypeWithNullability(column.getType(), true), column, false)
          : column;
    }
    return node instanceof SqlCall call ? apartIfKey(call, convertCall(call, board), board) : null;
  }

  /**
   * Calcite finds GROUPING's argument among the converted keys, where {@code x} and a needless cast
   * of it are alike. So each key of grouping sets gets its own number of casts that do nothing.
   */
  private RexNode apartIfKey(SqlCall call, RexNode converted, Blackboard board) {
    if (!(board.scope instanceof SelectScope from
            && types.getSelectScope(from.getNode()) instanceof AggregatingSelectScope groups)
        || groups.resolved.get().groupSets.size() < 2) {
      return converted;
    }
    RexNode key = converted;
    for (int casts = groups.resolved.get().lookupGroupingExpr(call); casts >= 0; casts--) {
      key = builder.makeAbstractCast(key.getType(), key, false);
    }
    return key;
  }

  private RexNode convertCall(SqlCall call, Blackboard board) {
    if (RandomCalls.is(call)) {
      analysis.noteRandomCall();
    }
    for (GroupReferences groups : enclosingGroups) {
      RexNode key = groups.field(call, board.scope);
      if (key != null) {
        return key;
      }
    }
    if (call.getOperator() instanceof OuterColumn outer) {
      return board.convertExpression(outer.column);
    }
    if (Markers.is(call, Markers.COLUMN_NAMES)) {
      List<String> names = new ArrayList<>();
      for (SqlNode column : call.getOperandList()) {
        names.add(Util.last(((SqlIdentifier) Trees.columns(column).get(0)).names));
      }
      return builder.makeLiteral(String.join("_", names));
    }
    if (call.getOperator() instanceof TypedOperator operator) {
      return operator.convert(builder, operands(call, board));
    }
    return switch (call.getKind()) {
      case SCALAR_QUERY, EXISTS, IN, SOME, ALL -> subquery(call, board);
      case AS -> board.convertExpression(call.operand(0));
      case OVER -> new WindowConverter(builder, board.scope, board).convert(call);
      // Calcite writes this one itself, where it coerces the inputs of a set operation.
      case CAST ->
          builder.coerce(
              board.convertExpression(call.operand(0)), types.deriveType(board.scope, call));
      default -> {
        RelDataType type = types.deriveType(board.scope, call);
        yield builder.makeCall(type, call.getOperator(), operands(call, board));
      }
    };
  }

  private RexNode byCalcite(SqlNode node, Blackboard board) {
    leftToCalcite.add(node);
    return board.convertExpression(node);
  }

  @Override
  protected RelNode createAggregate(
      Blackboard board,
      ImmutableBitSet keys,
      ImmutableList<ImmutableBitSet> sets,
      List<AggregateCall> calls) {
    List<AggregateCall> all = new ArrayList<>(calls);
    if (Set.copyOf(sets).size() < sets.size()) {
      // Calcite makes a union for repeated sets, and botches a branch with no key and no measure.
      all.add(count());
      board.root = new CopiedRows(requireNonNull(board.root), new Origin.GroupedRows());
    }
    RelNode aggregate = super.createAggregate(board, keys, sets, all);
    if (board.scope instanceof SelectScope from
        && types.getSelectScope(from.getNode()) instanceof AggregatingSelectScope groups) {
      groupings.put(board, new GroupReferences(aggregate, from, groups));
    }
    return aggregate;
  }

  private static AggregateCall count() {
    return AggregateCall.create(
        SqlStdOperatorTable.COUNT,
        /* distinct= */ false,
        /* approximate= */ false,
        /* ignoreNulls= */ false,
        List.of(),
        List.of(),
        /* filterArg= */ -1,
        null,
        RelCollations.EMPTY,
        CalciteTypes.toRelType(DataType.BIGINT, false),
        null);
  }

  private RexNode subquery(SqlCall call, Blackboard board) {
    GroupReferences groups = groupings.get(board);
    if (groups == null) {
      return finished(call, byCalcite(call, board));
    }
    enclosingGroups.push(groups);
    RexNode subquery =
        groups.givingFields(board, () -> finished(call, byCalcite(call, board).accept(groups)));
    enclosingGroups.pop();
    return subquery;
  }

  private RexNode finished(SqlCall call, RexNode converted) {
    if (call.getKind() == SqlKind.SCALAR_QUERY && converted instanceof RexSubQuery scalar) {
      SqlNode query = call.operand(0);
      SqlNode body = query instanceof SqlWith with ? with.body : query;
      Origin origin = new Origin.Subquery(originals.getOrDefault(body, body));
      return scalar.clone(new CopiedRows(scalar.rel, origin));
    }
    return call.isA(Set.of(SqlKind.SCALAR_QUERY, SqlKind.EXISTS))
        ? converted
        : SubqueryComparisons.withCommonTypes(builder, converted);
  }

  static List<RexNode> operands(SqlCall call, SqlRexContext context) {
    List<RexNode> operands = new ArrayList<>(call.operandCount());
    for (SqlNode operand : call.getOperandList()) {
      operands.add(context.convertExpression(operand));
    }
    return operands;
  }
}
