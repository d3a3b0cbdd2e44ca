package io.halite.sql;

import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;

/** The rows of a seed, on the left, and of a step that is run on its own rows until it has none. */
public final class RecursiveRel extends BiRel {
  /** In the step, the rows of the round before. */
  public static final class Previous extends AbstractRelNode {
    private final int recursion;

    public Previous(RelOptCluster cluster, RelDataType rowType, int recursion) {
      super(cluster, cluster.traitSet());
      this.rowType = rowType;
      this.recursion = recursion;
    }

    /** Tells apart the recursions that enclose it. */
    public int recursion() {
      return recursion;
    }
  }

  private final Previous previous;
  private final boolean all;

  public RecursiveRel(RelNode seed, RelNode step, Previous previous, boolean all) {
    super(seed.getCluster(), seed.getCluster().traitSet(), seed, step);
    this.rowType = previous.getRowType();
    this.previous = previous;
    this.all = all;
  }

  public Previous previous() {
    return previous;
  }

  /** Whether a row counts although it has been seen before. */
  public boolean all() {
    return all;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new RecursiveRel(inputs.get(0), inputs.get(1), previous, all);
  }
}
