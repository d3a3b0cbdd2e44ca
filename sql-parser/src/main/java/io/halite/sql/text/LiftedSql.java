package io.halite.sql.text;

import io.halite.engine.expr.Expr;
import java.util.List;

/**
 * A statement with its filter literals taken out.
 *
 * @param key equal for statements that differ only in the values of lifted literals
 * @param literals in the order of the text. The i-th is the plan's parameter {@code parameterCount
 *     + i}
 * @param spans for each literal, the offsets in {@code sql} of its start and of its end
 * @param parameterCount how many times {@code ?} occurs
 */
public record LiftedSql(
    String sql, String key, List<Expr.Literal> literals, int[] spans, int parameterCount) {
  /** For an analysis that leaves every literal in place. */
  public static final LiftedSql NONE = new LiftedSql("", "", List.of(), new int[0], 0);
}
