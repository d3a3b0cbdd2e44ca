package io.halite.storage.parquet;

import io.halite.storage.file.RangedFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;
import org.jspecify.annotations.Nullable;

/** Steps through a column chunk's page headers, and fetches a page's bytes only when asked. */
final class PageReader implements AutoCloseable {
  private static final int READ_AHEAD = 1 << 20;
  private static final int FRUGAL_READ_AHEAD = 8 << 10;
  private static final int USUAL_HEADER = 1 << 10;
  private static final int USUAL_PAGE = 8 << 20;
  private static final int MAX_PAGE = Integer.MAX_VALUE - 1024;

  private final RangedFile file;
  private final CompressionCodec codec;
  private final Buffers buffers;
  private final long end;
  private final long largestPage;
  private long bytesRead;
  private @Nullable PageIndex index;

  /** With an index, this starts again at each jump, and grows while pages are read in turn. */
  private long readAhead = READ_AHEAD;

  private int mostAhead = READ_AHEAD - LittleEndian.PADDING;
  private long nextHeader;
  private long bodyStart;

  /** The file's bytes from {@link #windowStart} to {@link #windowEnd}. */
  private byte[] window = {};

  private long windowStart;
  private long windowEnd;
  private byte[] decompressed = {};

  PageReader(RangedFile file, Footer.ChunkInfo chunk, Buffers buffers) {
    this.file = file;
    this.codec = chunk.codec();
    this.buffers = buffers;
    nextHeader = chunk.start();
    end = chunk.end();
    // Some writers get the chunk's total wrong, so it only vouches for pages of an unusual size.
    largestPage = Math.min(MAX_PAGE, Math.max(USUAL_PAGE, chunk.uncompressedBytes()));
  }

  long bytesRead() {
    return bytesRead;
  }

  /** While it is frugal it reads little ahead, since the pages there may never be wanted. */
  void setFrugal(boolean isFrugal) {
    mostAhead = isFrugal ? FRUGAL_READ_AHEAD : READ_AHEAD - LittleEndian.PADDING;
  }

  void jumpBy(@Nullable PageIndex pages) {
    index = pages;
    if (pages != null) {
      readAhead = pages.offset(0) - nextHeader + USUAL_HEADER;
    }
  }

  /**
   * Makes the page of a row the next, if there is an index and the dictionary is behind. Returns
   * the first row of the next page, which was {@code nextRow}.
   */
  long jumpTowards(long row, long nextRow) {
    if (index == null || nextHeader < index.offset(0)) {
      return nextRow;
    }
    int page = index.pageOf(row);
    long length = index.offset(page + 1) - index.offset(page);
    if (index.firstRow(page) <= nextRow) {
      readAhead = Math.min(READ_AHEAD, readAhead + length);
      return nextRow;
    }
    nextHeader = index.offset(page);
    readAhead = length;
    return index.firstRow(page);
  }

  PageHeader next() throws IOException {
    Malformed.unless(nextHeader < end, "a column has fewer values than its row group has rows");
    // A header's length is not recorded, and statistics in it can be of any size.
    for (long guess = USUAL_HEADER; ; guess *= 16) {
      int length = (int) Math.min(Math.min(guess, MAX_PAGE), end - nextHeader);
      ByteArrayInputStream bytes = fetch(nextHeader, length).stream();
      PageHeader header;
      try {
        header = Thrift.read(new PageHeader(), bytes);
      } catch (IOException e) {
        if (length < guess || guess > READ_AHEAD * 16) {
          throw e;
        }
        continue;
      }
      bodyStart = nextHeader + length - bytes.available();
      nextHeader = bodyStart + header.compressed_page_size;
      Malformed.unless(
          bodyStart <= nextHeader
              && nextHeader <= file.size()
              && header.uncompressed_page_size >= 0,
          "a page's size is impossible");
      return header;
    }
  }

  /** The stored bytes of the page that {@link #next} gave last, valid until it is called again. */
  ByteInput body(PageHeader header) {
    ByteInput body = fetch(bodyStart, header.compressed_page_size);
    if (header.isSetCrc()) {
      CRC32 checksum = new CRC32();
      checksum.update(body.array, body.position(), body.remaining());
      Malformed.unless((int) checksum.getValue() == header.crc, "a page fails its checksum");
    }
    return body;
  }

  /** The result is valid until the next page's. {@code integers} says that it has plain ones. */
  ByteInput decompress(ByteInput stored, int size, boolean integers) throws IOException {
    if (codec == CompressionCodec.UNCOMPRESSED || size == 0) {
      return stored.slice(size);
    }
    Malformed.unless(
        size > 0 && size <= largestPage && size / Codecs.bestRatio(codec) <= stored.remaining(),
        "a page's size is impossible");
    decompressed = buffers.fit(decompressed, size, 0, 0);
    // A page that has hardly shrunk has few runs, and the native decoder is then the faster.
    boolean hasRuns = integers && stored.remaining() < size - size / 8;
    if (hasRuns && codec == CompressionCodec.SNAPPY) {
      Malformed.unless(
          SnappyRuns.decompress(stored, decompressed, size), "a page cannot be decompressed");
    } else {
      Codecs.decompress(codec, stored, decompressed, size);
    }
    return new ByteInput(decompressed, 0, size);
  }

  @Override
  public void close() {
    buffers.give(window);
    buffers.give(decompressed);
    window = new byte[0];
    decompressed = window;
  }

  private ByteInput fetch(long position, int length) {
    if (position < windowStart || position + length > windowEnd) {
      long ahead = Math.min(readAhead, mostAhead);
      int size = (int) Math.max(length, Math.min(ahead, end - position));
      // The start of a page has usually come with its header.
      int kept = position < windowStart ? 0 : (int) Math.max(0, windowEnd - position);
      int keptFrom = kept == 0 ? 0 : (int) (position - windowStart);
      window = buffers.fit(window, size, keptFrom, kept);
      windowEnd = windowStart;
      file.read(position + kept, ByteBuffer.wrap(window, kept, size - kept));
      bytesRead += size - kept;
      windowStart = position;
      windowEnd = position + size;
    }
    int start = (int) (position - windowStart);
    return new ByteInput(window, start, start + length);
  }
}
