package io.halite.engine.aggregate;

import io.halite.type.DataType;
import org.jspecify.annotations.Nullable;

/** A function whose state is made of bitmaps of ids. */
interface BitmapFunction extends DistinctFunction {
  Identifiers identifiers();

  @Override
  default @Nullable DataType dictionaryType() {
    return identifiers().dictionaryType();
  }

  @Override
  default @Nullable ValueIds dictionary() {
    return identifiers().dictionary();
  }

  @Override
  default boolean dependsOnOrder() {
    return false;
  }
}
