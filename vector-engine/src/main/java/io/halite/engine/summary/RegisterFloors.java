package io.halite.engine.summary;

import io.halite.engine.vector.TextVector;

/**
 * What the registers of a HyperLogLog sketch are known to have reached. Few values raise one, and
 * the library takes far longer to find that out. So this hashes a value as the library does, by the
 * 128-bit MurmurHash3, which the stored format fixes.
 */
final class RegisterFloors {
  private static final long SEED = 9001;
  private static final long FIRST_FACTOR = 0x87c37b91114253d5L;
  private static final long SECOND_FACTOR = 0x4cf5ad432745937fL;
  private static final int BLOCK = 2 * Long.BYTES;

  /** The zeros that must follow the bytes of a value. */
  static final int PADDING = BLOCK;

  private final byte[] floors;

  /** Until it is well past a tenth of them, a sketch keeps more of a hash than a register does. */
  private int raised;

  RegisterFloors(int logRegisters) {
    floors = new byte[1 << logRegisters];
  }

  /** Whether the sketch may change. If so, it must be given the value. */
  boolean admits(long value) {
    return admits(SEED ^ scrambleFirst(value), SEED, Long.BYTES);
  }

  boolean admits(byte[] padded, int length) {
    long first = SEED;
    long second = SEED;
    int at = 0;
    for (; at + BLOCK <= length; at += BLOCK) {
      first ^= scrambleFirst(TextVector.word(padded, at));
      first = (Long.rotateLeft(first, 27) + second) * 5 + 0x52dce729;
      second ^= scrambleSecond(TextVector.word(padded, at + Long.BYTES));
      second = (Long.rotateLeft(second, 31) + first) * 5 + 0x38495ab5;
    }
    return admits(
        first ^ scrambleFirst(TextVector.word(padded, at)),
        second ^ scrambleSecond(TextVector.word(padded, at + Long.BYTES)),
        length);
  }

  private boolean admits(long first, long second, int length) {
    long sum = (first ^ length) + (second ^ length);
    long other = avalanche(sum + (second ^ length));
    long low = avalanche(sum) + other;
    int register = (int) low & (floors.length - 1);
    int rank = Math.min(Long.numberOfLeadingZeros(low + other), 62) + 1;
    if (rank <= floors[register]) {
      return raised < floors.length / 4;
    }
    raised += floors[register] == 0 ? 1 : 0;
    floors[register] = (byte) rank;
    return true;
  }

  private static long scrambleFirst(long word) {
    return Long.rotateLeft(word * FIRST_FACTOR, 31) * SECOND_FACTOR;
  }

  private static long scrambleSecond(long word) {
    return Long.rotateLeft(word * SECOND_FACTOR, 33) * FIRST_FACTOR;
  }

  private static long avalanche(long bits) {
    long mixed = (bits ^ (bits >>> 33)) * 0xff51afd7ed558ccdL;
    mixed = (mixed ^ (mixed >>> 33)) * 0xc4ceb9fe1a85ec53L;
    return mixed ^ (mixed >>> 33);
  }
}
