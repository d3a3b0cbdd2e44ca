package io.halite.planner.advise;

import io.halite.model.DataModel;
import io.halite.model.LayoutEntity;
import io.halite.segment.BloomIndex;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/**
 * What the advisor may do, and for whom.
 *
 * @param schema that of a table name that has none, where the statements will run
 * @param edits the models that it may extend and build
 * @param ownsBudget whether the advisor's present indexes are its concern, and count against the
 *     budget
 * @param evidence where an index that the workload does not need is thereby of no use
 * @param inUse the layouts that other queries have read lately
 * @param bloomInUse the same for Bloom indexes
 * @param everUsed false for a person's layout that should be pointed out as never read
 */
public record Mandate(
    String schema,
    Predicate<DataModel> edits,
    boolean ownsBudget,
    Evidence evidence,
    BiPredicate<DataModel, LayoutEntity> inUse,
    Predicate<BloomIndex> bloomInUse,
    BiPredicate<DataModel, LayoutEntity> everUsed) {
  /** How much of the database a workload speaks for. */
  public enum Evidence {
    NONE,
    /** A file of queries says nothing of the tables that it does not read. */
    ITS_TABLES,
    ALL
  }

  /** For advice that only adds. */
  public static Mandate toAdd(String schema, Predicate<DataModel> edits) {
    return new Mandate(
        schema,
        edits,
        /* ownsBudget= */ false,
        Evidence.NONE,
        (model, layout) -> true,
        index -> true,
        (model, layout) -> true);
  }
}
