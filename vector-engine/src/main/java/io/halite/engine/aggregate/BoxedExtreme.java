package io.halite.engine.aggregate;

import io.halite.type.Values;

/** MIN or MAX of text, binary, nested values and decimals past a long. */
final class BoxedExtreme extends BoxedAccumulator {
  private final boolean isMax;

  BoxedExtreme(Extreme function) {
    super(function.type());
    isMax = function.isMax();
  }

  @Override
  Object choose(Object current, Object next) {
    int order = Values.compareWithSigns(next, current);
    return (isMax ? order > 0 : order < 0) ? next : current;
  }
}
