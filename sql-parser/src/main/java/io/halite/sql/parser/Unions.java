package io.halite.sql.parser;

import io.halite.error.ErrorCode;
import io.halite.sql.text.SourceText;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The operators of UNION BY NAME, which become plain ones before validation. */
public final class Unions {
  private static final SqlSetOperator BY_NAME = named("UNION BY NAME", false);
  private static final SqlSetOperator ALL_BY_NAME = named("UNION ALL BY NAME", true);

  private Unions() {}

  private static SqlSetOperator named(String name, boolean all) {
    return new SqlSetOperator(name, SqlKind.UNION, SqlStdOperatorTable.UNION.getLeftPrec(), all);
  }

  /** The operator before the words BY NAME, with them. */
  public static SqlBinaryOperator byName(SqlBinaryOperator operator, SqlParserPos position) {
    if (operator.getKind() != SqlKind.UNION) {
      throw SourceText.error(ErrorCode.SYNTAX_ERROR, position, "only UNION can be BY NAME");
    }
    return ((SqlSetOperator) operator).isAll() ? ALL_BY_NAME : BY_NAME;
  }

  public static boolean isByName(SqlCall call) {
    return call.getOperator().equals(BY_NAME) || call.getOperator().equals(ALL_BY_NAME);
  }

  /** The plain operator of any union. */
  public static SqlSetOperator byPosition(SqlCall union) {
    return ((SqlSetOperator) union.getOperator()).isAll()
        ? SqlStdOperatorTable.UNION_ALL
        : SqlStdOperatorTable.UNION;
  }
}
