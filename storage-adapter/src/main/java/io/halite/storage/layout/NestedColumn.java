package io.halite.storage.layout;

import io.halite.engine.vector.Footprint;
import io.halite.engine.vector.Vector;

/** A measure's lists, structs or maps as they are, since codes would lose a zero's sign in them. */
record NestedColumn(Vector values, long bytes) implements StoredColumn {
  NestedColumn(Vector values) {
    this(values, Footprint.withoutDictionary(values));
  }

  @Override
  public Vector gather(int[] rows, int count) {
    return values.gather(rows, count);
  }

  @Override
  public long heapBytes() {
    return bytes;
  }

  @Override
  public void close() {}
}
