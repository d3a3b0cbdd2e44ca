package io.halite.sql.validate;

import com.google.common.collect.ImmutableList;
import io.halite.sql.operator.HaliteRexBuilder;
import io.halite.sql.parser.Nodes;
import io.halite.sql.type.CalciteTypes;
import io.halite.type.DataType;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.jspecify.annotations.Nullable;

/** Makes one RexOver of each window function, with its frame and its order of NULLs spelled out. */
final class WindowConverter {
  private final HaliteRexBuilder builder;
  private final SqlValidator validator;
  private final SqlValidatorScope scope;
  private final SqlRexContext context;

  WindowConverter(HaliteRexBuilder builder, SqlValidatorScope scope, SqlRexContext context) {
    this.builder = builder;
    this.validator = context.getValidator();
    this.scope = scope;
    this.context = context;
  }

  RexNode convert(SqlCall over) {
    RelDataType type = validator.deriveType(scope, over);
    SqlCall function = over.operand(0);
    boolean ignoreNulls = function.getKind() == SqlKind.IGNORE_NULLS;
    if (ignoreNulls || function.getKind() == SqlKind.RESPECT_NULLS) {
      function = function.operand(0);
    }
    SqlWindow window = validator.resolveWindow(over.operand(1), scope);
    boolean whole = window.getOrderList().isEmpty() && !window.isRows();
    SqlLiteral quantifier = function.getFunctionQuantifier();
    List<RexNode> partition =
        window.getPartitionList().stream().map(context::convertExpression).toList();
    ImmutableList<RexFieldCollation> order =
        window.getOrderList().stream().map(this::sortKey).collect(ImmutableList.toImmutableList());
    boolean groups = Nodes.countsGroups(window);
    return builder.makeOver(
        type,
        (SqlAggFunction) function.getOperator(),
        function.isCountStar() ? List.of() : Converter.operands(function, context),
        partition,
        groups ? byGroupNumber(partition, order) : order,
        bound(window.getLowerBound(), RexWindowBounds.UNBOUNDED_PRECEDING),
        bound(
            window.getUpperBound(),
            whole && window.getLowerBound() == null
                ? RexWindowBounds.UNBOUNDED_FOLLOWING
                : RexWindowBounds.CURRENT_ROW),
        RexWindowExclusion.create(window.getExclude()),
        window.isRows() && !groups,
        /* allowPartial= */ true,
        /* nullWhenCountZero= */ false,
        quantifier != null && quantifier.getValue() == SqlSelectKeyword.DISTINCT,
        ignoreNulls);
  }

  /** A frame of GROUPS is a RANGE of dense ranks. */
  private ImmutableList<RexFieldCollation> byGroupNumber(
      List<RexNode> partition, ImmutableList<RexFieldCollation> order) {
    RexNode rank =
        builder.makeOver(
            CalciteTypes.toRelType(DataType.BIGINT, false),
            SqlStdOperatorTable.DENSE_RANK,
            List.of(),
            partition,
            order,
            RexWindowBounds.UNBOUNDED_PRECEDING,
            RexWindowBounds.CURRENT_ROW,
            /* rows= */ false,
            /* allowPartial= */ true,
            /* nullWhenCountZero= */ false,
            /* distinct= */ false,
            /* ignoreNulls= */ false);
    return ImmutableList.of(new RexFieldCollation(rank, Set.of(SqlKind.NULLS_LAST)));
  }

  private RexFieldCollation sortKey(SqlNode item) {
    Set<SqlKind> flags = EnumSet.noneOf(SqlKind.class);
    SqlNode key = item;
    while (key.isA(Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST))) {
      flags.add(key.getKind());
      key = ((SqlCall) key).operand(0);
    }
    if (!flags.contains(SqlKind.NULLS_FIRST)) {
      flags.add(SqlKind.NULLS_LAST);
    }
    return new RexFieldCollation(context.convertExpression(key), flags);
  }

  private RexWindowBound bound(@Nullable SqlNode bound, RexWindowBound absent) {
    if (bound instanceof SqlCall call) {
      RexNode offset = context.convertExpression(call.operand(0));
      return call.getKind() == SqlKind.PRECEDING
          ? RexWindowBounds.preceding(offset)
          : RexWindowBounds.following(offset);
    }
    return bound == null ? absent : RexWindowBounds.create(bound, null);
  }
}
