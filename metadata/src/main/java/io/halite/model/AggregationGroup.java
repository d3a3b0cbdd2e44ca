package io.halite.model;

import io.halite.model.ModelDefinition.Arrangement;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rules that generate indexes from some dimensions.
 *
 * @param includes the dimensions, in the order that layouts hold them
 * @param measures names of the model's measures; null for all of them
 * @param mandatory in every index
 * @param hierarchies each contributes a prefix of itself
 * @param joints each is in an index whole or not at all
 * @param arrangement each of its lists applies to the layouts that have all of that list's columns
 */
public record AggregationGroup(
    List<String> includes,
    @Nullable List<String> measures,
    List<String> mandatory,
    List<List<String>> hierarchies,
    List<List<String>> joints,
    @Nullable Integer dimCap,
    Arrangement arrangement)
    implements Serializable {

  public AggregationGroup {
    includes = List.copyOf(includes);
    measures = measures == null ? null : List.copyOf(measures);
    mandatory = List.copyOf(mandatory);
    hierarchies = hierarchies.stream().map(List::copyOf).toList();
    joints = joints.stream().map(List::copyOf).toList();
  }
}
