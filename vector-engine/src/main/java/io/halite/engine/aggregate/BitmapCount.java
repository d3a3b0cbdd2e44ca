package io.halite.engine.aggregate;

import io.halite.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** COUNT(DISTINCT) as a layout holds it: a Roaring bitmap of ids. */
public record BitmapCount(Identifiers identifiers) implements AggregateFunction {
  public static BitmapCount of(List<DataType> types) {
    return new BitmapCount(new Identifiers(types, null));
  }

  @Override
  public String name() {
    return "BITMAP";
  }

  @Override
  public DataType resultType() {
    return DataType.BIGINT;
  }

  @Override
  public DataType stateType() {
    return DataType.VARBINARY;
  }

  @Override
  public boolean ignoresDuplicates() {
    return true;
  }

  @Override
  public boolean hasGrowingState() {
    return true;
  }

  @Override
  public @Nullable DataType dictionaryType() {
    return identifiers.dictionaryType();
  }

  @Override
  public @Nullable ValueIds dictionary() {
    return identifiers.dictionary();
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
