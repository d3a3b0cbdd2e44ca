package io.halite.connector.hive;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.plan.Split;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.error.ErrorCode;
import io.halite.storage.file.FileErrors;
import io.halite.storage.file.RangedFile;
import io.halite.storage.file.SourceFile;
import io.halite.storage.lake.SourceFiles;
import io.halite.storage.scan.FileScan;
import io.halite.storage.text.Pieces;
import io.halite.storage.text.TextFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.util.LineReader;
import org.jspecify.annotations.Nullable;

/**
 * The lines of a text file that start after {@code from}, or at 0, and no later than {@code to}.
 * Lines and codecs are Hadoop's, as they are for Hive.
 */
record TextSplit(
    SourceFiles files, SourceFile file, TextLayout layout, FileScan scan, long from, long to)
    implements Split {
  private static final long SPLIT_BYTES = 8 << 20;
  private static final long BATCH_BYTES = 1 << 20;
  private static final CompressionCodecFactory CODECS =
      new CompressionCodecFactory(new Configuration(/* loadDefaults= */ false));

  static List<Split> of(SourceFiles files, SourceFile file, TextLayout layout, FileScan scan) {
    if (file.location().endsWith(".lzo") || file.location().endsWith(".lzo_deflate")) {
      throw ErrorCode.NOT_SUPPORTED.error(
          file.location() + " is compressed with LZO, which cannot be read");
    }
    if (codec(file) != null || layout.headerLines() > 0 || layout.footerLines() > 0) {
      return List.of(new TextSplit(files, file, layout, scan, 0, Long.MAX_VALUE));
    }
    List<Split> splits = new ArrayList<>();
    for (long from = 0; from < file.version().size(); from += SPLIT_BYTES) {
      splits.add(new TextSplit(files, file, layout, scan, from, from + SPLIT_BYTES));
    }
    return splits;
  }

  @Override
  public long estimatedRows() {
    long size = file.version().size();
    double share = (Math.min(to, size) - from) / (double) size;
    return (long) (share * (double) Pieces.statistics(file, scan.table()).rows());
  }

  @Override
  public Cursor<Chunk> open() {
    return new Lines(files.open(file));
  }

  private static @Nullable CompressionCodec codec(SourceFile file) {
    String location = file.location();
    return CODECS.getCodec(new Path("/" + location.substring(location.lastIndexOf('/') + 1)));
  }

  private final class Lines implements Cursor<Chunk> {
    private final RangedFile bytes;
    private final TextRows rows = new TextRows(layout, scan.table());
    private final Charset charset = Charset.forName(layout.charset());
    private final Text line = new Text();

    /** The latest lines, which are the footer if no more follow. */
    private final Deque<byte[]> held = new ArrayDeque<>();

    private @Nullable LineReader reader;
    private long position = from;

    Lines(RangedFile bytes) {
      this.bytes = bytes;
    }

    @Override
    public @Nullable Chunk next() {
      scan.execution().checkCancelled();
      rows.clear();
      try {
        LineReader lines = reader == null ? start() : reader;
        long stop = position + BATCH_BYTES;
        while (rows.size() < scan.execution().batchSize()
            && (rows.size() == 0 || position < stop)
            && position <= to
            && readLine(lines)) {
          held.add(inUtf8());
          if (held.size() > layout.footerLines()) {
            rows.add(held.remove());
          }
        }
      } catch (IOException | RuntimeException e) {
        throw FileErrors.at(bytes.path(), TextFile.explain(e));
      }
      scan.execution().count(Counter.ROWS_SCANNED, rows.size());
      return rows.size() == 0 ? null : rows;
    }

    @Override
    public void close() {
      try (bytes) {
        if (reader != null) {
          reader.close();
        }
      } catch (IOException e) {
        throw FileErrors.failed("close", bytes.path(), e);
      }
    }

    private LineReader start() throws IOException {
      InputStream stored = bytes.stream(from, bytes.size());
      CompressionCodec codec = codec(file);
      reader = new LineReader(codec == null ? stored : codec.createInputStream(stored));
      // The line that is under way at a split's start belongs to the split before.
      int toSkip = from > 0 ? 1 : layout.headerLines();
      while (toSkip > 0 && readLine(reader)) {
        toSkip--;
      }
      return reader;
    }

    private boolean readLine(LineReader lines) throws IOException {
      int length = lines.readLine(line, TextFile.MAX_FIELD, TextFile.MAX_FIELD);
      if (length >= TextFile.MAX_FIELD) {
        throw ErrorCode.LIMIT_EXCEEDED.error(
            "a line is longer than the limit of " + TextFile.MAX_FIELD + " bytes");
      }
      byte[] text = line.getBytes();
      boolean marked =
          position == 0
              && line.getLength() >= 3
              && text[0] == (byte) 0xEF
              && text[1] == (byte) 0xBB
              && text[2] == (byte) 0xBF;
      if (marked) {
        line.set(line.copyBytes(), 3, line.getLength() - 3);
      }
      position += length;
      return length > 0;
    }

    private byte[] inUtf8() {
      return charset.equals(UTF_8)
          ? line.copyBytes()
          : new String(line.getBytes(), 0, line.getLength(), charset).getBytes(UTF_8);
    }
  }
}
