package io.halite.sql;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;

/** Marks the rows of a view whose reader has not been granted all that is beneath it. */
public final class LentRows extends SingleRel {
  public LentRows(RelNode input) {
    super(input.getCluster(), input.getTraitSet(), input);
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new LentRows(sole(inputs));
  }
}
