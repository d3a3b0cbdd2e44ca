package io.halite.storage.parquet;

import static io.halite.storage.parquet.LittleEndian.getInt;

import io.halite.engine.vector.Selection;
import io.halite.engine.vector.TextVector;
import java.util.function.BooleanSupplier;

/** Text in the PLAIN encoding, which stays as bytes. Reads go forwards through the page. */
final class PlainTexts implements PageValues {
  private static final int PREFIX = Integer.BYTES;
  private static final String CUT_SHORT = "a page ends before its values do";

  private final ByteInput input;
  private final int count;
  private final BooleanSupplier lending;

  /** The first value that has not been passed, and where its length is. */
  private int next;

  private int position;

  /** While it is {@code lending}, neighbouring rows are left where they lie in the page. */
  PlainTexts(ByteInput input, int count, BooleanSupplier lending) {
    Malformed.unless(count <= input.remaining(), CUT_SHORT);
    this.input = input;
    this.count = count;
    this.lending = lending;
    position = input.position();
  }

  @Override
  public TextVector read(int first, Selection rows) {
    int from = rows.count() == 0 ? next : first + rows.row(0);
    int to = rows.count() == 0 ? next : first + rows.row(rows.count() - 1) + 1;
    Malformed.unless(from >= next && to <= count, CUT_SHORT);
    if (from > next) {
      advance(from);
    }
    int[] starts = advance(to);
    TextVector texts =
        rows.count() == to - from && lending.getAsBoolean()
            ? TextVector.within(input.array, starts, PREFIX)
            : TextVector.copyOf(input.array, starts, PREFIX, first - from, rows);
    if (!texts.isPlainlyAscii()) {
      for (int row = 0; row < texts.size(); row++) {
        ColumnType.requireUtf8(texts.bytes(), texts.offsets()[row], texts.length(row));
      }
    }
    return texts;
  }

  private int[] advance(int to) {
    int[] starts = starts(input, position, to - next);
    position = starts[to - next] - PREFIX;
    next = to;
    return starts;
  }

  /** Where each of some values starts after its length, and then where one more would. */
  static int[] starts(ByteInput input, int position, int count) {
    Malformed.unless(count <= input.end - position, CUT_SHORT);
    int[] starts = new int[count + 1];
    byte[] bytes = input.array;
    int i = fillWhileAlike(input, position, starts, count);
    for (int start = starts[i]; i < count; i++) {
      int length = getInt(bytes, start - PREFIX);
      Malformed.unless(length >= 0 && length <= input.end - start, CUT_SHORT);
      start += length + PREFIX;
      starts[i + 1] = start;
    }
    return starts;
  }

  /**
   * Keys often have one length, and then no load need wait for the one before. Returns the last
   * position that it has filled.
   */
  private static int fillWhileAlike(ByteInput input, int position, int[] starts, int count) {
    byte[] bytes = input.array;
    int length = Math.max(0, getInt(bytes, position));
    int most = (int) Math.min(count, (input.end - position) / ((long) length + PREFIX));
    int at = position;
    int i = 0;
    for (; i < most && getInt(bytes, at) == length; i++, at += length + PREFIX) {
      starts[i] = at + PREFIX;
    }
    starts[i] = at + PREFIX;
    return i;
  }
}
