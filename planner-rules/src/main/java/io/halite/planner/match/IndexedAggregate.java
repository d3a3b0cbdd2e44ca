package io.halite.planner.match;

import io.halite.planner.translate.AggregateTranslator.Translated;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.Aggregate;

/**
 * An aggregate, with the indexes that may answer it. Each run of the query picks among their
 * layouts.
 */
final class IndexedAggregate extends AbstractRelNode {
  private final Translated translated;
  private final Candidates candidates;

  IndexedAggregate(Aggregate original, Translated translated, Candidates candidates) {
    super(original.getCluster(), original.getTraitSet());
    this.rowType = original.getRowType();
    this.translated = translated;
    this.candidates = candidates;
  }

  Translated translated() {
    return translated;
  }

  Candidates candidates() {
    return candidates;
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return writer.item("block", translated.group().id());
  }
}
