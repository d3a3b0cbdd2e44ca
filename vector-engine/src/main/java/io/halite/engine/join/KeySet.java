package io.halite.engine.join;

import com.google.common.base.Suppliers;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.hash.EntryMemo;
import io.halite.engine.hash.ValueIndex;
import io.halite.engine.memory.Reservation;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Sieve;
import io.halite.engine.vector.TextVector;
import io.halite.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The values, other than NULL, that one key takes on a join's build side. */
public final class KeySet {
  private static final int MAX_POINTS = 32;
  private static final int KEYS_PER_ROW = 2;
  private static final long FREE_BITS = 1 << 17;
  private static final long BITS_PER_KEY = 1024;
  private static final long MAX_BITS = 1 << 28;

  private final ValueIndex index;
  private final int count;

  /** Text becomes strings only if this is asked for. */
  private final Supplier<Vector> byId;

  private volatile @Nullable Vector dictionary;
  private final ValueSet constraint;
  private long @Nullable [] bitmap;
  private long low = Long.MAX_VALUE;

  /** It does without a bitmap if the memory for one is refused. */
  KeySet(ValueIndex index, boolean isText, Reservation memory) {
    this.index = index;
    count = index.size() - (index.nullId() < 0 ? 0 : 1);
    byId = Suppliers.memoize(index::values);
    ValueSet bounds =
        !isText && keys() instanceof LongVector longs ? mapBits(longs, memory) : ValueSet.NOT_NULL;
    constraint = count <= MAX_POINTS ? points(keys()) : bounds;
  }

  private Vector keys() {
    return byId.get().select(Nulls.present(byId.get()));
  }

  /** Whether a test of this set gave the vector, whose codes are then its keys' numbers. */
  @SuppressWarnings("ReferenceEquality") // Nothing else gives out that dictionary.
  boolean hasNumbered(DictionaryVector values) {
    return values.dictionary() == dictionary;
  }

  /**
   * A set that holds the keys and perhaps more, by which a source can skip files. It is exact for
   * up to {@code listed} keys, and always for a handful.
   */
  public ValueSet constraint(int listed) {
    return count > MAX_POINTS && count <= listed ? points(keys()) : constraint;
  }

  /** For one thread: selects at least the rows whose value is a key. */
  public Sieve newTest() {
    Sieve general = new Lookup();
    return bitmap == null ? general : new KeyBits(bitmap, low, general);
  }

  private final class Lookup implements Sieve {
    private final EntryMemo memo =
        new EntryMemo((columns, size, ids) -> index.find(columns[0], false, ids));
    private long textsPassed;

    /**
     * Text that had no codes comes out with the keys', so that the join need not hash it again,
     * once enough of it has passed to repay making strings of all the keys.
     */
    @Override
    public Sifted sift(Vector values) {
      int size = values.size();
      int[] ids = new int[size];
      int[] rows = new int[size];
      memo.map(new Vector[] {values}, size, ids);
      Selection passed = Selection.of(rows, JoinTable.found(ids, size, rows), size);
      textsPassed += values instanceof TextVector ? passed.count() : 0;
      if (!(values instanceof TextVector) || textsPassed * KEYS_PER_ROW < count) {
        return Sifted.of(values, passed);
      }
      Vector keys = byId.get();
      dictionary = keys;
      return new Sifted(passed, new DictionaryVector(passed.pick(ids), keys, passed.count()));
    }
  }

  /** Fills the bitmap if it is small enough, and returns the keys' bounds. */
  private ValueSet mapBits(LongVector keys, Reservation memory) {
    long[] values = keys.values();
    long high = Long.MIN_VALUE;
    for (int i = 0; i < keys.size(); i++) {
      low = Math.min(low, values[i]);
      high = Math.max(high, values[i]);
    }
    long span = high - low;
    if (span >= 0
        && span < Math.min(MAX_BITS, FREE_BITS + BITS_PER_KEY * keys.size())
        && (span < FREE_BITS || memory.tryKeep(Long.highestOneBit(span) / 4))) {
      int bits = Long.SIZE - Long.numberOfLeadingZeros(span | 63);
      long[] words = new long[1 << (bits - 6)];
      for (int i = 0; i < keys.size(); i++) {
        long offset = values[i] - low;
        words[(int) (offset >>> 6)] |= 1L << offset;
      }
      bitmap = words;
    }
    return ValueSet.range(low, true, high, true);
  }

  private static ValueSet points(Vector keys) {
    List<Object> points = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      points.add(keys.get(i));
    }
    return ValueSet.of(points);
  }
}
