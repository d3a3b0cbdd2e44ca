package io.halite.connector.orc;

import com.google.common.base.Throwables;
import com.google.common.collect.Range;
import io.halite.engine.exec.Execution;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.storage.file.FileErrors;
import io.halite.storage.file.RangedFile;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileRange;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.VectoredReadUtils;
import org.apache.orc.FileFormatException;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.impl.OrcTail;
import org.jspecify.annotations.Nullable;

/** Shows orc-core one version of a file as the Hadoop file system that it insists on. */
final class OrcInput extends RawLocalFileSystem {
  private static final Configuration DEFAULTS = new Configuration(/* loadDefaults= */ false);
  private static final Path ONLY_FILE = new Path("/file");

  private final RangedFile file;
  private final @Nullable Execution execution;

  private OrcInput(RangedFile file, @Nullable Execution execution) {
    this.file = file;
    this.execution = execution;
    setConf(DEFAULTS);
  }

  /** A timestamp keeps the clock time that was written, and old dates their calendar day. */
  static Reader reader(RangedFile file, @Nullable OrcTail tail, @Nullable Execution execution)
      throws IOException {
    return OrcFile.createReader(
        ONLY_FILE,
        OrcFile.readerOptions(DEFAULTS)
            .filesystem(new OrcInput(file, execution))
            .maxLength(file.size())
            .orcTail(tail)
            .useUTCTimestamp(true)
            .convertToProlepticGregorian(true));
  }

  /** Damage can surface as any exception from the library. */
  static HaliteException failure(String place, Exception failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof HaliteException known) {
        return FileErrors.at(place, known);
      }
      if (cause instanceof FileFormatException) {
        return ErrorCode.BAD_FILE_FORMAT.error(
            place + ": this is not an ORC file, or it is truncated or still being written",
            failure);
      }
    }
    return ErrorCode.DATA_CORRUPTED.error(
        place + ": the file is damaged or not ORC: its bytes cannot be decoded", failure);
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) {
    return new FSDataInputStream(new Bytes());
  }

  private final class Bytes extends FSInputStream {
    private long position;

    @Override
    public void seek(long target) {
      position = target;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public boolean seekToNewSource(long target) {
      return false;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      if (position < 0) {
        throw new EOFException("a range starts before the file does");
      }
      if (position >= file.size()) {
        return -1;
      }
      int count = (int) Math.min(length, file.size() - position);
      file.read(position, ByteBuffer.wrap(target, offset, count));
      position += count;
      return count;
    }

    @Override
    public void readVectored(List<? extends FileRange> ranges, IntFunction<ByteBuffer> allocate)
        throws IOException {
      readVectored(ranges, allocate, unused -> {});
    }

    @Override
    public void readVectored(
        List<? extends FileRange> ranges,
        IntFunction<ByteBuffer> allocate,
        Consumer<ByteBuffer> release)
        throws IOException {
      if (execution != null) {
        file.expect(
            () ->
                ranges.stream()
                    .map(
                        range ->
                            Range.closedOpen(
                                range.getOffset(), range.getOffset() + range.getLength()))
                    .toList(),
            execution);
      }
      VectoredReadUtils.readVectored(this, ranges, allocate, release);
    }
  }
}
