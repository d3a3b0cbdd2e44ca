package io.halite.storage.parquet;

import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import org.apache.parquet.format.Type;

/**
 * The two delta encodings of bytes: each value is a prefix of the one before it, and then bytes of
 * its own. Only the current value is kept, since all of them may be far larger than the page.
 */
final class PrefixedValues implements PageValues {
  private final ColumnType column;
  private final long[] prefixes;
  private final long[] suffixes;
  private final ByteInput input;
  private final ByteOutput current = new ByteOutput();
  private int next;

  /** The input starts with the lengths of the suffixes. */
  PrefixedValues(ColumnType column, long[] prefixes, ByteInput input) {
    Malformed.unless(column.isBytes(), "only bytes can have prefixes");
    this.column = column;
    this.prefixes = prefixes;
    this.suffixes = DeltaDecoder.decode(input, prefixes.length);
    this.input = input;
  }

  @Override
  public Vector read(int first, Selection rows) {
    VectorBuilder values = new VectorBuilder(column.type(), rows.count());
    for (int i = 0; i < rows.count(); i++) {
      for (int row = first + rows.row(i); next <= row; next++) {
        step((int) prefixes[next], (int) suffixes[next]);
      }
      values.add(column.fromBytes(current.array(), 0, current.size()));
    }
    return values.build();
  }

  private void step(int prefix, int suffix) {
    int source = input.skip(suffix);
    Malformed.unless(prefix >= 0 && prefix <= current.size(), "a prefix is longer than its text");
    Malformed.unless(
        column.physical() == Type.BYTE_ARRAY || prefix + suffix == column.width(),
        "a value does not have its column's width");
    current.clear();
    current.extend(prefix + suffix);
    System.arraycopy(input.array, source, current.array(), prefix, suffix);
  }
}
