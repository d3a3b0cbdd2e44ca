package io.halite.sql.validate;

import io.halite.sql.parser.Limits;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;

/** Refuses a GROUP BY of too many sets before they are listed, since each key may double them. */
final class GroupingSetCount {
  private GroupingSetCount() {}

  static void check(List<SqlNode> items) {
    double sets = 1;
    for (SqlNode item : items) {
      sets *= of(item);
    }
    if (sets > Limits.GROUPING_SETS) {
      throw Limits.exceeded("grouping sets in one GROUP BY", Limits.GROUPING_SETS);
    }
  }

  private static double of(SqlNode item) {
    if (!(item instanceof SqlCall call)) {
      return 1;
    }
    return switch (call.getKind()) {
      case CUBE -> Math.pow(2, call.operandCount());
      case ROLLUP -> call.operandCount() + 1;
      case GROUPING_SETS -> call.getOperandList().stream().mapToDouble(GroupingSetCount::of).sum();
      default -> 1;
    };
  }
}
