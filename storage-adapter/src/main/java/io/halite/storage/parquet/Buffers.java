package io.halite.storage.parquet;

/** Lends padded arrays for pages. */
interface Buffers {
  /** An array of arbitrary content with room for this many bytes and the padding. */
  byte[] take(int size);

  void give(byte[] buffer);

  /**
   * The same array if it has room for this many bytes; otherwise another, in exchange for it. It
   * starts with the {@code kept} bytes that were at {@code from}.
   */
  default byte[] fit(byte[] buffer, int size, int from, int kept) {
    boolean fits = buffer.length - LittleEndian.PADDING >= size;
    byte[] fitting = fits ? buffer : take(size);
    System.arraycopy(buffer, from, fitting, 0, kept);
    if (!fits) {
      give(buffer);
    }
    return fitting;
  }
}
