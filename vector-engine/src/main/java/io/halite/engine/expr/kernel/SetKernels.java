package io.halite.engine.expr.kernel;

import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import io.halite.type.TypeKind.Representation;
import io.halite.type.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Membership of the one argument in a list of constants. */
public final class SetKernels {
  /** A bitmap may spend this many bits on each member, and a kibibyte in any case. */
  private static final long BITS_PER_MEMBER = 256;

  private static final long FREE_BITS = 8192;

  private SetKernels() {}

  /** A value that is not found gives NULL if {@code hasNull}, as SQL's IN does. */
  public static Kernel in(List<Object> members, boolean hasNull, DataType type) {
    Kernel lookup = lookup(members, type);
    if (!hasNull) {
      return lookup;
    }
    return (arguments, size) -> {
      LongVector found = (LongVector) lookup.apply(arguments, size);
      boolean[] nulls = new boolean[size];
      for (int row = 0; row < size; row++) {
        nulls[row] = found.isNull(row) || found.values()[row] == 0;
      }
      return new LongVector(found.values(), nulls, size);
    };
  }

  private static Kernel lookup(List<Object> members, DataType type) {
    if (type.kind().representation() == Representation.LONG) {
      return type.isWide() ? Kernels.narrowOrElse(longs(members), hashed(members)) : longs(members);
    }
    if (type.isFloating() || !type.members().isEmpty()) {
      // Equal doubles are not always equal objects.
      Set<Object> sorted = new TreeSet<>(Values::compare);
      sorted.addAll(members);
      return Kernels.test(sorted::contains);
    }
    return hashed(members);
  }

  private static Kernel hashed(List<Object> members) {
    Set<Object> set = new HashSet<>(members);
    return Kernels.test(set::contains);
  }

  private static Kernel longs(List<Object> members) {
    List<Long> narrow = new ArrayList<>(members.size());
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (Object member : members) {
      if (member instanceof Long value) {
        narrow.add(value);
        min = Math.min(min, value);
        max = Math.max(max, value);
      }
    }
    long span = max - min;
    long affordable = Math.min(Integer.MAX_VALUE, FREE_BITS + BITS_PER_MEMBER * narrow.size());
    return span >= 0 && span < affordable ? bitmap(narrow, min, span) : table(narrow);
  }

  private static Kernel bitmap(List<Long> members, long min, long span) {
    long[] words = new long[(int) (span >> 6) + 1];
    for (long member : members) {
      words[(int) ((member - min) >> 6)] |= 1L << (member - min);
    }
    return (arguments, size) -> {
      LongVector input = (LongVector) arguments[0];
      long[] values = input.values();
      long[] results = new long[size];
      for (int row = 0; row < size; row++) {
        long offset = values[row] - min;
        long inside = ~(offset | (span - offset)) >> 63;
        results[row] = (words[(int) ((offset & inside) >> 6)] >>> offset) & inside & 1;
      }
      return new LongVector(results, input.nulls(), size);
    };
  }

  /** Open addressing. Free slots hold the first member, which is tested on its own. */
  private static Kernel table(List<Long> members) {
    long free = members.get(0);
    long[] slots = new long[Integer.highestOneBit(members.size()) * 8];
    Arrays.fill(slots, free);
    for (long member : members) {
      slots[slot(slots, member, free)] = member;
    }
    return (Vector[] arguments, int size) -> {
      LongVector input = (LongVector) arguments[0];
      long[] values = input.values();
      long[] results = new long[size];
      for (int row = 0; row < size; row++) {
        results[row] =
            slots[slot(slots, values[row], free)] == values[row] || values[row] == free ? 1 : 0;
      }
      return new LongVector(results, input.nulls(), size);
    };
  }

  private static int slot(long[] slots, long value, long free) {
    int mask = slots.length - 1;
    int slot = (int) ((value * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(mask));
    while (slots[slot] != value && slots[slot] != free) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
