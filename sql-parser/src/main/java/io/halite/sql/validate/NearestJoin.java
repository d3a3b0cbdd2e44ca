package io.halite.sql.validate;

import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlJoin;

/** An ASOF join, which Calcite takes for an inner or left one. Its own has another syntax. */
final class NearestJoin extends SqlJoin {
  NearestJoin(SqlJoin asof) {
    super(
        asof.getParserPosition(),
        asof.getLeft(),
        asof.isNaturalNode(),
        (asof.getJoinType() == JoinType.LEFT_ASOF ? JoinType.LEFT : JoinType.INNER)
            .symbol(asof.getParserPosition()),
        asof.getRight(),
        asof.getConditionTypeNode(),
        asof.getCondition());
  }
}
