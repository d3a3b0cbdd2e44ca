package io.halite.planner.advise;

import io.halite.model.DataModel;
import io.halite.model.LayoutEntity;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/**
 * What the advisor may do, and for whom.
 *
 * @param schema that of a table name that has none, where the statements will run
 * @param edits the models that it may extend and build
 * @param ownsBudget whether the advisor's present indexes are its concern, and count against the
 *     budget
 * @param dropsUnused the workload is evidence enough that an index which it does not need is of no
 *     use
 * @param inUse the layouts that other queries have read lately
 * @param everUsed false for a person's layout that should be pointed out as never read
 */
public record Mandate(
    String schema,
    Predicate<DataModel> edits,
    boolean ownsBudget,
    boolean dropsUnused,
    BiPredicate<DataModel, LayoutEntity> inUse,
    BiPredicate<DataModel, LayoutEntity> everUsed) {

  /** For advice that only adds. */
  public static Mandate toAdd(String schema, Predicate<DataModel> edits) {
    return new Mandate(
        schema,
        edits,
        /* ownsBudget= */ false,
        /* dropsUnused= */ false,
        (model, layout) -> true,
        (model, layout) -> true);
  }
}
