package io.halite.sql;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;

/** Marks the input of repeated grouping sets, which Calcite gives to several aggregates. */
public final class GroupedRows extends SingleRel {
  private final Object key;

  public GroupedRows(RelNode input, Object key) {
    super(input.getCluster(), input.getTraitSet(), input);
    this.key = key;
  }

  /** The same object under each of the aggregates. */
  public Object key() {
    return key;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new GroupedRows(sole(inputs), key);
  }
}
