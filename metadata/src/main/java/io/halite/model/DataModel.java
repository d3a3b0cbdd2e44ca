package io.halite.model;

import java.io.Serializable;
import java.util.List;

/**
 * A compiled model: its definition, with numbered dimensions and measures, and its indexes.
 *
 * @param id survives edits, and tells this model from a dropped one of the same name
 * @param measures COUNT(*) comes first
 * @param nextDimensionId above every id that the model has ever used, as is {@code nextMeasureId}
 */
public record DataModel(
    String id,
    ModelDefinition definition,
    List<Dimension> dimensions,
    List<Measure> measures,
    IndexPlan indexPlan,
    int nextDimensionId,
    int nextMeasureId)
    implements Serializable {

  public DataModel {
    dimensions = List.copyOf(dimensions);
    measures = List.copyOf(measures);
  }

  public String name() {
    return definition.name();
  }

  public Dimension dimension(int dimensionId) {
    for (Dimension dimension : dimensions) {
      if (dimension.id() == dimensionId) {
        return dimension;
      }
    }
    throw new IllegalArgumentException(name() + " has no dimension " + dimensionId);
  }

  public Measure measure(int measureId) {
    for (Measure measure : measures) {
      if (measure.id() == measureId) {
        return measure;
      }
    }
    throw new IllegalArgumentException(name() + " has no measure " + measureId);
  }

  /** COUNT(*), which every index stores. */
  public Measure rowCount() {
    return measures.get(0);
  }
}
