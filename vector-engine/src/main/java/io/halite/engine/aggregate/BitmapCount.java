package io.halite.engine.aggregate;

import io.halite.type.DataType;
import java.util.List;

/** COUNT(DISTINCT) as a layout holds it: a Roaring bitmap of ids. */
public record BitmapCount(Identifiers identifiers) implements BitmapFunction {
  public static BitmapCount of(List<DataType> types) {
    return new BitmapCount(new Identifiers(types, null));
  }

  @Override
  public String name() {
    return "BITMAP";
  }

  @Override
  public AggregateFunction withDictionary(ValueIds dictionary) {
    return new BitmapCount(identifiers.with(dictionary));
  }

  @Override
  public Accumulator newAccumulator() {
    return new IdSets(identifiers);
  }
}
