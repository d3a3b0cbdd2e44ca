package io.halite.planner.match;

import org.apache.calcite.rel.AbstractRelNode;

/** A join graph, with the models whose table indexes may give its rows. */
final class IndexedRows extends AbstractRelNode {
  private final Candidates candidates;

  IndexedRows(JoinGraph original, Candidates candidates) {
    super(original.getCluster(), original.getTraitSet());
    this.rowType = original.getRowType();
    this.candidates = candidates;
  }

  Candidates candidates() {
    return candidates;
  }
}
