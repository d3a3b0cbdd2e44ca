package io.halite.sql.operator;

import io.halite.error.HaliteException;
import io.halite.sql.text.SourceText;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/**
 * An operator that is validated by converting it over placeholders, so that validation and
 * conversion cannot disagree. Calcite tells two of them apart by name alone.
 */
public final class TypedOperator extends SqlOperator {
  /** Builds the expression, or throws if the operands have the wrong types. */
  public interface Rule {
    RexNode apply(HaliteRexBuilder builder, List<RexNode> operands);
  }

  private final Rule rule;

  public TypedOperator(String name, Rule rule) {
    super(name, SqlKind.OTHER, MDX_PRECEDENCE, true, null, null, null);
    this.rule = rule;
  }

  public RexNode convert(HaliteRexBuilder builder, List<RexNode> operands) {
    return rule.apply(builder, operands);
  }

  @Override
  public SqlSyntax getSyntax() {
    return SqlSyntax.FUNCTION;
  }

  @Override
  public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
    List<RexNode> placeholders = new ArrayList<>(call.operandCount());
    for (SqlNode operand : call.getOperandList()) {
      placeholders.add(new RexInputRef(0, validator.deriveType(scope, operand)));
    }
    try {
      return rule.apply(HaliteRexBuilder.STATELESS, placeholders).getType();
    } catch (HaliteException e) {
      throw e.at(SourceText.place(call.getParserPosition()));
    }
  }
}
