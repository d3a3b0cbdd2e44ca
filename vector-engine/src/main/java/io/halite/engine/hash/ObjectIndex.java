package io.halite.engine.hash;

import static io.halite.engine.hash.HashSlots.MULTIPLIER;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.halite.type.Bytes;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the numbers of boxed values. */
final class ObjectIndex {
  /** A longer text is hashed sooner by copying it out and taking eight bytes at a time. */
  private static final int SHORT_TEXT = 12;

  private final HashSlots slots = new HashSlots();
  private @Nullable Object[] values = {};

  @SuppressWarnings("UnusedVariable") // The compiler would drop loads that can have no effect.
  private int prefetched;

  boolean isEmpty() {
    return slots.size() == 0;
  }

  /** By number, with null where a number was not put. */
  @Nullable Object[] values(int count) {
    return Arrays.copyOf(values, count);
  }

  /** Java's own hashes multiply by 31, which makes numbered names and packed numbers collide. */
  static int hash(@Nullable Object value) {
    long hash = 0;
    if (value instanceof String text) {
      if (text.length() > SHORT_TEXT) {
        return hashBytes(text.getBytes(UTF_8));
      }
      for (int i = 0; i < text.length(); i++) {
        hash = (hash + text.charAt(i) + 1) * MULTIPLIER;
      }
    } else if (value instanceof Bytes bytes) {
      return hashBytes(bytes.array());
    } else if (value instanceof List<?> members) {
      for (Object member : members) {
        hash = (hash + hash(member) + 1) * MULTIPLIER;
      }
    } else if (value instanceof Double number) {
      hash = Double.hashCode(number + 0.0);
    } else if (value != null) {
      hash = value instanceof Long number ? number : value.hashCode();
    }
    return HashSlots.finish(hash);
  }

  private static int hashBytes(byte[] bytes) {
    return HashSlots.hash(bytes, 0, bytes.length);
  }

  /**
   * Writes the hashes of the values {@code from} up to {@code to}, at most a {@link HashSlots#TILE
   * tile}, to the start of {@code hashes}, and loads what finding them will read.
   */
  void prepare(@Nullable Object[] wanted, int from, int to, int[] hashes) {
    int count = to - from;
    for (int i = 0; i < count; i++) {
      hashes[i] = hash(wanted[from + i]);
    }
    prefetch(hashes, count);
  }

  private void prefetch(int[] hashes, int count) {
    if (!slots.isLarge()) {
      return;
    }
    int[] ids = new int[count];
    slots.guess(hashes, count, ids, new int[count]);
    @Nullable Object[] likely = new Object[count];
    for (int i = 0; i < count; i++) {
      likely[i] = values[Math.max(0, ids[i])];
    }
    int loaded = 0;
    for (Object value : likely) {
      loaded += value instanceof String text ? text.length() : 0;
    }
    // Hardly ever, so that threads do not fight over the field.
    if (loaded < 0) {
      prefetched = loaded;
    }
  }

  /** The value's number, or -1. Threads may call this at once. */
  int find(Object value, int hash) {
    int slot = slots.first(hash);
    while (slots.idAt(slot) >= 0 && !value.equals(values[slots.idAt(slot)])) {
      slot = slots.next(slot, hash);
    }
    return slots.idAt(slot);
  }

  /** Gives a number to a value that has none. */
  void put(Object value, int hash, int id) {
    if (id >= values.length) {
      values = Arrays.copyOf(values, id + (id >> 1) + 16);
    }
    values[id] = value;
    slots.put(hash, id);
  }
}
