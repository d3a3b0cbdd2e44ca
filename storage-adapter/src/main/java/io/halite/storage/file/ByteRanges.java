package io.halite.storage.file;

import com.google.common.collect.Range;
import io.halite.engine.exec.Execution;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Supplier;

/** Where a {@link RangedFile} gets its bytes. */
public interface ByteRanges extends AutoCloseable {
  /** Fills what remains of a heap buffer with the bytes from this position. */
  void read(long position, ByteBuffer target);

  /** See {@link RangedFile#expect}. */
  default void expect(Supplier<List<Range<Long>>> ranges, Execution execution) {}

  @Override
  void close();
}
