package io.halite.sql;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;

/** Marks the rows of a table that pass a user's row filters. Its input does the filtering. */
public final class FilteredTable extends SingleRel {
  public FilteredTable(RelNode input) {
    super(input.getCluster(), input.getTraitSet(), input);
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new FilteredTable(sole(inputs));
  }
}
