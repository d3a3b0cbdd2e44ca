package io.halite.sql;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;

/** Marks rows of which the plan may hold other copies, with what they are all copies of. */
public final class CopiedRows extends SingleRel {
  private final Origin origin;

  public CopiedRows(RelNode input, Origin origin) {
    super(input.getCluster(), input.getTraitSet(), input);
    this.origin = origin;
  }

  public Origin origin() {
    return origin;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new CopiedRows(sole(inputs), origin);
  }
}
