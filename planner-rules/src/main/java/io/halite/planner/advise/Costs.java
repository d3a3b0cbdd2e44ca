package io.halite.planner.advise;

import io.halite.planner.logical.Input;
import io.halite.planner.logical.Relation;
import io.halite.planner.match.ModelMatch;
import org.jspecify.annotations.Nullable;

/** How long things take, in the time that a query spends on one row of a cached cube. */
final class Costs {
  /** Planning and running a query that reads next to nothing. */
  static final double CUBE_QUERY = 10_000;

  static final double SOURCE_QUERY = 60_000;

  /** Finding a range in one stretch of a sorted column. */
  static final double SEARCH = 8;

  static final double TABLE_INDEX_ROW = 2;

  /** The part of a scan of the source that the two ends of a time range take. */
  static final double EDGES_SHARE = 0.1;

  private static final double COLUMNAR_ROW = 1.3;
  private static final double TEXT_ROW = 12;
  private static final double JOINED_ROW = 0.7;

  private Costs() {}

  static double ofSource(Shape shape, Site site) {
    double perRow = ofRow(shape.star.fact(), site) + JOINED_ROW * shape.star.links().size();
    return SOURCE_QUERY + shape.factRows * perRow + ofTablesBeside(shape, null, site);
  }

  /** Of reading the block's other tables, less those that a model has joined already. */
  static double ofTablesBeside(Shape shape, @Nullable ModelMatch match, Site site) {
    double cost = 0;
    for (Input input : shape.question.block().inputs()) {
      if (input.relation() instanceof Relation.Table table
          && !table.equals(shape.star.fact())
          && (match == null || !match.joins().has(input))) {
        cost += (double) site.rows(table) * ofRow(table, site);
      }
    }
    return cost;
  }

  private static double ofRow(Relation.Table table, Site site) {
    return site.definition(table).format().isText() ? TEXT_ROW : COLUMNAR_ROW;
  }
}
