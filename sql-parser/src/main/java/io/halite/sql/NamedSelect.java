package io.halite.sql;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.sql.SqlSelect;

/**
 * Marks the rows of a SELECT in a WITH item or a view, which Calcite converts anew for each use.
 */
public final class NamedSelect extends SingleRel {
  private final SqlSelect written;

  public NamedSelect(RelNode input, SqlSelect written) {
    super(input.getCluster(), input.getTraitSet(), input);
    this.written = written;
  }

  /** The same object in each use. */
  public SqlSelect written() {
    return written;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new NamedSelect(sole(inputs), written);
  }
}
