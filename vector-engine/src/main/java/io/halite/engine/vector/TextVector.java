package io.halite.engine.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serial;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Text that is still the UTF-8 of a file. It is hashed, compared and exported as it is, and becomes
 * strings, all at once, only when something asks for one. A NULL has no bytes.
 */
public final class TextVector implements Vector {
  /** Short texts are moved as two longs, so an array has this many spare bytes after its last. */
  public static final int PADDING = 2 * Long.BYTES;

  @Serial private static final long serialVersionUID = 1;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final byte[] bytes;
  private final int[] offsets;
  private final int gap;
  private final boolean @Nullable [] nulls;

  /** Threads may race to set it, as a record is safely published. */
  private transient @Nullable ObjectVector strings;

  /** Each row's bytes run from its offset to the next, and the first offset is zero. */
  public TextVector(byte[] bytes, int[] offsets, boolean @Nullable [] nulls) {
    this(bytes, offsets, 0, nulls);
  }

  private TextVector(byte[] bytes, int[] offsets, int gap, boolean @Nullable [] nulls) {
    this.bytes = bytes;
    this.offsets = offsets;
    this.gap = gap;
    this.nulls = nulls;
  }

  /**
   * Texts where they lie in a padded array, which is valid only while that is.
   *
   * @param starts where each text starts, and then where one more would. It ends {@code gap} bytes
   *     before the next does
   */
  public static TextVector within(byte[] source, int[] starts, int gap) {
    return new TextVector(source, starts, gap, null);
  }

  /**
   * Copies some texts out of a padded array.
   *
   * @param starts where each text starts. It ends {@code gap} bytes before the next does
   * @param rows the texts that are wanted, counted from {@code first}
   */
  public static TextVector copyOf(byte[] source, int[] starts, int gap, int first, Selection rows) {
    int[] offsets = new int[rows.count() + 1];
    for (int i = 0; i < rows.count(); i++) {
      int text = first + rows.row(i);
      offsets[i + 1] = Math.addExact(offsets[i], starts[text + 1] - gap - starts[text]);
    }
    byte[] bytes = new byte[Math.addExact(offsets[rows.count()], PADDING)];
    for (int i = 0; i < rows.count(); i++) {
      copy(source, starts[first + rows.row(i)], bytes, offsets[i], offsets[i + 1] - offsets[i]);
    }
    return new TextVector(bytes, offsets, null);
  }

  private static void copy(byte[] source, int from, byte[] target, int to, int length) {
    if (length > 2 * PADDING) {
      System.arraycopy(source, from, target, to, length);
      return;
    }
    copyTwoLongs(source, from, target, to);
    if (length > PADDING) {
      copyTwoLongs(source, from + PADDING, target, to + PADDING);
    }
  }

  private static void copyTwoLongs(byte[] source, int from, byte[] target, int to) {
    LONGS.set(target, to, (long) LONGS.get(source, from));
    LONGS.set(target, to + Long.BYTES, (long) LONGS.get(source, from + Long.BYTES));
  }

  public byte[] bytes() {
    return bytes;
  }

  /** Where each row starts. They say where it ends only in a vector that is {@link #packed}. */
  public int[] offsets() {
    return offsets;
  }

  public int length(int row) {
    return offsets[row + 1] - offsets[row] - gap;
  }

  /** The same texts from the start of an array, with nothing between them. */
  public TextVector packed() {
    return gap == 0 && offsets[0] == 0
        ? this
        : copyOf(bytes, offsets, gap, 0, Selection.all(size()));
  }

  public boolean @Nullable [] nulls() {
    return nulls;
  }

  /** The bytes of all the rows together. */
  public int byteCount() {
    return offsets[size()] - offsets[0] - gap * size();
  }

  /** True only if each byte is a character. What lies between the rows may make it false. */
  public boolean isPlainlyAscii() {
    int end = offsets[size()] - gap;
    long seen = 0;
    int at = offsets[0];
    for (; at <= end - Long.BYTES; at += Long.BYTES) {
      seen |= word(bytes, at);
    }
    for (; at < end; at++) {
      seen |= bytes[at];
    }
    return (seen & 0x8080_8080_8080_8080L) == 0;
  }

  public boolean hasBytes(int row, byte[] text) {
    return length(row) == text.length && areSame(bytes, offsets[row], text, 0, text.length);
  }

  /** Quicker than the JDK's for keys, which are short and often differ only at their ends. */
  public static boolean areSame(byte[] left, int from, byte[] right, int at, int length) {
    if (length < Long.BYTES) {
      int differences = 0;
      for (int i = 0; i < length; i++) {
        differences |= left[from + i] ^ right[at + i];
      }
      return differences == 0;
    }
    int last = length - Long.BYTES;
    if (word(left, from + last) != word(right, at + last) || word(left, from) != word(right, at)) {
      return false;
    }
    if (length > 4 * Long.BYTES) {
      return Arrays.equals(left, from, from + last, right, at, at + last);
    }
    int second = Math.min(Long.BYTES, last);
    int third = last - second;
    return word(left, from + second) == word(right, at + second)
        && word(left, from + third) == word(right, at + third);
  }

  /** Eight bytes, the first of them lowest. */
  public static long word(byte[] bytes, int at) {
    return (long) LONGS.get(bytes, at);
  }

  /** One row that is not NULL, without making strings of the others. */
  public String decode(int row) {
    return new String(bytes, offsets[row], length(row), UTF_8);
  }

  /** The same texts, at those of {@code count} rows that are not NULL. */
  public TextVector spread(boolean[] absent, int count) {
    TextVector packed = packed();
    int[] apart = new int[count + 1];
    for (int row = 0, next = 0; row < count; row++) {
      next += absent[row] ? 0 : 1;
      apart[row + 1] = packed.offsets[next];
    }
    return new TextVector(packed.bytes, apart, absent);
  }

  @Override
  public int size() {
    return offsets.length - 1;
  }

  @Override
  public boolean isNull(int row) {
    return nulls != null && nulls[row];
  }

  @Override
  public @Nullable Object get(int row) {
    return flatten().get(row);
  }

  /** Rows that repeat, as a join's may, share strings in place of copying their bytes. */
  @Override
  public Vector gather(int[] rows, int count) {
    long wanted = 0;
    for (int i = 0; i < count; i++) {
      wanted += length(rows[i]);
    }
    return strings != null || wanted > byteCount()
        ? flatten().gather(rows, count)
        : copyRows(rows, count);
  }

  /** As {@link #gather}, but always as bytes. */
  public TextVector copyRows(int[] rows, int count) {
    TextVector copy = copyOf(bytes, offsets, gap, 0, new Selection(rows, count));
    return new TextVector(copy.bytes, copy.offsets, Nulls.gather(nulls, rows, count));
  }

  @Override
  public ObjectVector flatten() {
    ObjectVector flat = strings;
    if (flat == null) {
      @Nullable Object[] values = new Object[size()];
      for (int row = 0; row < values.length; row++) {
        values[row] = isNull(row) ? null : decode(row);
      }
      flat = new ObjectVector(values, values.length);
      strings = flat;
    }
    return flat;
  }
}
