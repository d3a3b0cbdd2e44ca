package io.halite.planner.match;

import io.halite.planner.logical.Select;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;

/** A tree of joins, filters and projections, flattened into one node. */
final class JoinGraph extends AbstractRelNode {
  private final Select select;

  JoinGraph(RelNode tree, Select select) {
    super(tree.getCluster(), tree.getTraitSet());
    this.rowType = tree.getRowType();
    this.select = select;
  }

  Select select() {
    return select;
  }
}
