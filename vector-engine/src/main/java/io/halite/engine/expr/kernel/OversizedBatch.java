package io.halite.engine.expr.kernel;

/**
 * A function's results for one batch would take too much of the heap, so its caller should give it
 * fewer rows. It is no error of any row, and so is not a HaliteException.
 */
public final class OversizedBatch extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Values of an ordinary size never count, however many there are. */
  private static final long FREE_BYTES_PER_ROW = 512;

  private static final long MAX_BYTES = Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 128);

  private final int rowsThatFit;

  private OversizedBatch(int rowsThatFit) {
    super("a batch of very large values does not fit in the heap", null, false, false);
    this.rowsThatFit = rowsThatFit;
  }

  /** Refuses results of this size for this many rows, unless that is one. */
  public static void check(long bytes, int rows) {
    if (bytes > MAX_BYTES + FREE_BYTES_PER_ROW * rows && rows > 1) {
      throw new OversizedBatch(rows - 1 - rows / 4);
    }
  }

  /** At least one, and fewer than the batch had. */
  public int rowsThatFit() {
    return rowsThatFit;
  }
}
