package io.halite.engine.window;

import io.halite.engine.exec.Execution;

/**
 * Finds the nth least number in any stretches of a sequence. It has a level for each bit, from the
 * highest. A level holds that bit of each number, and the next has those with a zero there first.
 */
final class WaveletMatrix {
  private final Level[] levels;

  /** {@code onesBefore} is by word. */
  private record Level(long[] words, int[] onesBefore, int zeros) {
    int onesBefore(int position) {
      int word = position >>> 6;
      return onesBefore[word] + Long.bitCount(words[word] & ((1L << position) - 1));
    }
  }

  /** Uses up the numbers, which are less than their count. */
  WaveletMatrix(int[] numbers, Execution execution) {
    levels = new Level[Integer.SIZE - Integer.numberOfLeadingZeros(numbers.length)];
    int[] ones = new int[numbers.length];
    for (int level = 0; level < levels.length; level++) {
      execution.checkCancelled();
      levels[level] = divide(numbers, levels.length - 1 - level, ones);
    }
  }

  /** Moves the numbers that have this bit after the others, by way of {@code ones}. */
  private static Level divide(int[] numbers, int bit, int[] ones) {
    long[] words = new long[numbers.length / Long.SIZE + 1];
    int zeros = 0;
    for (int i = 0; i < numbers.length; i++) {
      int number = numbers[i];
      int isOne = (number >>> bit) & 1;
      words[i >>> 6] |= (long) isOne << i;
      numbers[zeros] = number;
      ones[i - zeros] = number;
      zeros += 1 - isOne;
    }
    System.arraycopy(ones, 0, numbers, zeros, numbers.length - zeros);
    int[] onesBefore = new int[words.length];
    for (int word = 1; word < words.length; word++) {
      onesBefore[word] = onesBefore[word - 1] + Long.bitCount(words[word - 1]);
    }
    return new Level(words, onesBefore, zeros);
  }

  /** The number that has {@code rank} less than it, given each stretch's start and end in turn. */
  int select(int[] stretches, int rank) {
    int[] ends = stretches.clone();
    int left = rank;
    int number = 0;
    for (Level level : levels) {
      int zeros = 0;
      for (int i = 0; i < ends.length; i += 2) {
        zeros += ends[i + 1] - level.onesBefore(ends[i + 1]) - ends[i] + level.onesBefore(ends[i]);
      }
      boolean isOne = left >= zeros;
      left -= isOne ? zeros : 0;
      number = 2 * number + (isOne ? 1 : 0);
      for (int i = 0; i < ends.length; i++) {
        int ones = level.onesBefore(ends[i]);
        ends[i] = isOne ? level.zeros + ones : ends[i] - ones;
      }
    }
    return number;
  }
}
