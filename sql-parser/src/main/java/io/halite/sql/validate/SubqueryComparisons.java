package io.halite.sql.validate;

import com.google.common.collect.ImmutableList;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.sql.operator.Coercion;
import io.halite.sql.operator.HaliteRexBuilder;
import io.halite.sql.text.SourceText;
import io.halite.sql.type.CalciteTypes;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/** Types IN, ANY and ALL of a subquery as any other comparison. Calcite has rules of its own. */
final class SubqueryComparisons {
  private SubqueryComparisons() {}

  static boolean is(SqlNode node) {
    SqlKind kind = node.getKind();
    return kind == SqlKind.IN || kind == SqlKind.SOME || kind == SqlKind.ALL;
  }

  /** The comparison's type, if its sides fit. */
  static RelDataType check(SqlCall comparison, SqlValidatorScope scope) {
    SqlValidator validator = scope.getValidator();
    RelDataType left = validator.deriveType(scope, comparison.operand(0));
    List<RelDataType> values =
        comparison.operand(0).getKind() == SqlKind.ROW
            ? RelOptUtil.getFieldTypeList(left)
            : List.of(left);
    List<RelDataType> columns =
        RelOptUtil.getFieldTypeList(validator.deriveType(scope, comparison.operand(1)));
    try {
      if (values.size() != columns.size()) {
        throw ErrorCode.SYNTAX_ERROR.error(
            "the subquery has too "
                + (columns.size() > values.size() ? "many" : "few")
                + " columns");
      }
      for (int i = 0; i < values.size(); i++) {
        Coercion.commonType(List.of(values.get(i), columns.get(i)), "compare");
      }
    } catch (HaliteException e) {
      throw e.at(SourceText.place(comparison.getParserPosition()));
    }
    return CalciteTypes.toRelType(DataType.BOOLEAN);
  }

  /** Casts both sides of a comparison with a subquery's rows. */
  static RexNode withCommonTypes(HaliteRexBuilder builder, RexNode comparison) {
    if (comparison.getKind() == SqlKind.NOT) {
      RexCall not = (RexCall) comparison;
      return not.clone(not.getType(), List.of(withCommonTypes(builder, not.getOperands().get(0))));
    }
    RexSubQuery subquery = (RexSubQuery) comparison;
    List<RelDataType> columns = new ArrayList<>();
    ImmutableList.Builder<RexNode> values = ImmutableList.builder();
    for (RexNode value : subquery.getOperands()) {
      RelDataType column = subquery.rel.getRowType().getFieldList().get(columns.size()).getType();
      RelDataType common =
          CalciteTypes.toRelType(Coercion.commonType(List.of(value.getType(), column), "compare"));
      if (subquery.getOperator() instanceof SqlQuantifyOperator quantifier
          && SqlKind.ORDER_COMPARISON.contains(quantifier.comparisonKind)) {
        Coercion.unifyUnrounded(
            builder, List.of(value, builder.makeInputRef(column, 0)), "compare");
      }
      columns.add(common);
      values.add(builder.coerce(value, common));
    }
    return subquery
        .clone(subquery.getType(), values.build())
        .clone(builder.coerce(subquery.rel, columns));
  }
}
