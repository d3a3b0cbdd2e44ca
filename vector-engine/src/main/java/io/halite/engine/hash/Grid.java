package io.halite.engine.hash;

import java.util.Arrays;

/** A cell for every combination of some columns' codes, and which of the cells have had a row. */
public final class Grid {
  private final int[] sides;
  private final int cellCount;
  private final long[] occupied;
  private int size;

  /** Each column's codes are below its side. */
  public Grid(int[] sides) {
    this.sides = sides;
    cellCount = Math.toIntExact(cellCount(sides));
    occupied = new long[cellCount / Long.SIZE + 1];
  }

  /** {@link Long#MAX_VALUE} if there are more. */
  public static long cellCount(int[] sides) {
    double cells = 1;
    for (int side : sides) {
      cells *= side;
    }
    return (long) cells;
  }

  int cellCount() {
    return cellCount;
  }

  /** How many cells are occupied. */
  public int size() {
    return size;
  }

  /** Its marks, and the longest list that {@link #occupiedCells} can make. */
  long bytes() {
    return (long) Long.BYTES * occupied.length + (long) Integer.BYTES * cellCount;
  }

  boolean hasSides(int[] cardinalities) {
    return Arrays.equals(sides, cardinalities);
  }

  /** Writes each row's cell to {@code cells}, without occupying it. */
  public void locate(int[][] codes, int count, int[] cells) {
    System.arraycopy(codes[0], 0, cells, 0, count);
    for (int column = 1; column < sides.length; column++) {
      appendDigit(codes[column], sides[column], count, cells);
    }
  }

  private static void appendDigit(int[] digits, int base, int count, int[] numbers) {
    for (int row = 0; row < count; row++) {
      numbers[row] = numbers[row] * base + digits[row];
    }
  }

  public void occupy(int[] cells, int count) {
    if (size == cellCount) {
      return;
    }
    long[] words = occupied;
    int added = 0;
    for (int row = 0; row < count; row++) {
      int cell = cells[row];
      long word = words[cell >>> 6];
      added += (int) (~word >>> cell) & 1;
      words[cell >>> 6] = word | 1L << cell;
    }
    size += added;
  }

  /** Replaces each occupied cell by its position in the list of them all, which it returns. */
  public int[] rank(int[]... parts) {
    int[] listed = occupiedCells();
    long rows = 0;
    for (int[] cells : parts) {
      rows += cells.length;
    }
    if (size < cellCount && cellCount <= rows) {
      rankByTable(listed, parts);
    } else if (size < cellCount) {
      rankByCounting(parts);
    }
    return listed;
  }

  private void rankByTable(int[] listed, int[][] parts) {
    int[] positions = new int[cellCount];
    for (int i = 0; i < listed.length; i++) {
      positions[listed[i]] = i;
    }
    for (int[] cells : parts) {
      for (int row = 0; row < cells.length; row++) {
        cells[row] = positions[cells[row]];
      }
    }
  }

  private void rankByCounting(int[][] parts) {
    long[] words = occupied;
    int[] before = new int[words.length];
    for (int i = 1; i < before.length; i++) {
      before[i] = before[i - 1] + Long.bitCount(words[i - 1]);
    }
    for (int[] cells : parts) {
      for (int row = 0; row < cells.length; row++) {
        int cell = cells[row];
        cells[row] = before[cell >>> 6] + Long.bitCount(words[cell >>> 6] & ((1L << cell) - 1));
      }
    }
  }

  /** Ascending. */
  int[] occupiedCells() {
    int[] cells = new int[size];
    int count = 0;
    for (int i = 0; count < cells.length; i++) {
      for (long word = occupied[i]; word != 0; word &= word - 1) {
        cells[count++] = i * Long.SIZE + Long.numberOfTrailingZeros(word);
      }
    }
    return cells;
  }

  /** Each column's codes for the cells that are listed {@code from} up to {@code to}. */
  public int[][] codes(int[] cells, int from, int to) {
    int[][] codes = new int[sides.length][];
    codes[0] = Arrays.copyOfRange(cells, from, to);
    for (int column = sides.length - 1; column > 0; column--) {
      codes[column] = removeDigit(codes[0], sides[column]);
    }
    return codes;
  }

  private static int[] removeDigit(int[] numbers, int base) {
    int[] digits = new int[numbers.length];
    for (int row = 0; row < numbers.length; row++) {
      int rest = numbers[row] / base;
      digits[row] = numbers[row] - rest * base;
      numbers[row] = rest;
    }
    return digits;
  }
}
