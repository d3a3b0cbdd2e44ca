package io.halite.storage.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.google.common.base.Throwables;
import com.google.common.primitives.Ints;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.storage.file.RangedFile;
import io.halite.storage.file.SourceFile;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.file.FileSystem;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** One version of a file as text: decompressed, decoded, and without a byte order mark. */
public final class TextFile {
  /** The most characters of one field. */
  public static final int MAX_FIELD = 16 << 20;

  static final int BUFFER = 128 << 10;
  private static final int GZIP = 0x1F8B;
  private static final int ZSTANDARD = 0x28B52FFD;
  private static final int SKIPPABLE_FRAME = 0x502A4D18;
  private static final int XZ = 0xFD377A58;
  private static final int ZIP = 0x504B0304;
  private static final int OLD_WORKBOOK = 0xD0CF11E0;
  private static final int UTF_8_MARK = 0xEFBBBF;

  /** Its first four bytes are letters and a digit, so it takes those of a block as well. */
  private static final Pattern BZIP2 = Pattern.compile("BZh[1-9]1AY&SY");

  /** A header may start with these letters too, but not go on with a control character. */
  private static final Pattern PARQUET = Pattern.compile("PAR1[\\x00-\\x08\\x15]");

  private static final int SIGNATURE_BYTES = 10;

  /** The bytes of some whole records. */
  public record Range(long from, long to) {}

  /** Is shown a file's bytes block by block. */
  public interface Search {
    /** The index in this block of what is sought, which may be its length, or -1. */
    int find(byte[] block, int length, long position);
  }

  private final FileSystem fileSystem;
  private final SourceFile source;
  private final Charset encoding;

  /** {@code encoding} holds unless the file starts with a byte order mark. */
  public TextFile(FileSystem fileSystem, SourceFile file, Charset encoding) {
    this.fileSystem = fileSystem;
    source = file;
    this.encoding = encoding;
  }

  public String path() {
    return source.location();
  }

  public long size() {
    return source.version().size();
  }

  /** Whether any line's start is a place to begin, and every ASCII byte is that character. */
  public boolean hasPlainBytes() {
    int head = head();
    boolean asciiSafe =
        encoding.equals(UTF_8)
            || encoding.name().startsWith("ISO-8859-")
            || encoding.name().startsWith("windows-125");
    return asciiSafe && !isCompressed(head) && !isUtf16(head);
  }

  /** Where the text starts in a file of plain bytes. */
  public int start() {
    return head() >>> 8 == UTF_8_MARK ? 3 : 0;
  }

  /**
   * A range that does not start at 0 needs plain bytes.
   *
   * @param cells where the reader's parser will put fields, if anywhere
   */
  public Reader open(Range range, @Nullable Cells cells) throws IOException {
    return open(range, cells == null ? null : cells.text(), false);
  }

  /**
   * As {@link #open}, for a parser that looks only for ASCII and hands the rest to the cells
   * unread. It may be given UTF-8 as a character for each byte.
   */
  public Reader openForAsciiSyntax(Range range, Cells cells) throws IOException {
    // The parser will count a field's bytes, so none may come near the limit on its characters.
    return open(range, cells.text(), range.to - range.from <= MAX_FIELD - BUFFER);
  }

  private Reader open(Range range, @Nullable CellText kept, boolean undecoded) throws IOException {
    int buffer = (int) Math.min(BUFFER, 8 * (range.to - range.from) + 16);
    if (range.from > 0) {
      CharsetDecoder decoder = decoder(start() > 0 ? UTF_8 : encoding, undecoded ? kept : null);
      return new StrictReader(
          RangedFile.open(fileSystem, source).stream(range.from, range.to), decoder, buffer, kept);
    }
    RangedFile file = RangedFile.open(fileSystem, source);
    InputStream bytes = file.stream(0, range.to);
    try {
      int head = head(file);
      boolean isCompressed = isCompressed(head);
      if (head >>> 16 == GZIP) {
        bytes = new WholeGzip(bytes, file, buffer);
      } else if (isZstandard(head)) {
        bytes = new ZstdInputStreamNoFinalizer(bytes);
      }
      PushbackInputStream text = new PushbackInputStream(bytes, SIGNATURE_BYTES);
      byte[] first = text.readNBytes(SIGNATURE_BYTES);
      head = toInt(first);
      if (head == ZIP || head == OLD_WORKBOOK) {
        throw ErrorCode.BAD_FILE_FORMAT.error(
            "this is a workbook or a zip archive, not text; save the sheet as CSV, or unpack it");
      }
      if (PARQUET.matcher(new String(first, ISO_8859_1)).lookingAt()) {
        throw ErrorCode.BAD_FILE_FORMAT.error("this is a Parquet file, not text; check STORED AS");
      }
      if (head == XZ || BZIP2.matcher(new String(first, ISO_8859_1)).matches()) {
        throw ErrorCode.NOT_SUPPORTED.error(
            "this file is compressed with "
                + (head == XZ ? "xz" : "bzip2")
                + "; unpack it, or use gzip or Zstandard");
      }
      int mark = head >>> 8 == UTF_8_MARK ? 3 : 0;
      text.unread(first, mark, first.length - mark);
      Charset charset = isUtf16(head) ? UTF_16 : mark > 0 ? UTF_8 : encoding;
      return new StrictReader(
          text, decoder(charset, undecoded && !isCompressed ? kept : null), buffer, kept);
    } catch (IOException | RuntimeException e) {
      bytes.close();
      throw e;
    }
  }

  /** The position of what is sought from {@code from} on, or the file's size. */
  public long search(long from, Search search) {
    byte[] block = new byte[(int) Math.min(BUFFER, size() - from)];
    try (RangedFile file = RangedFile.open(fileSystem, source)) {
      for (long position = from; position < size(); position += block.length) {
        int length = (int) Math.min(block.length, size() - position);
        file.read(position, ByteBuffer.wrap(block, 0, length));
        int found = search.find(block, length, position);
        if (found >= 0) {
          return position + found;
        }
      }
    }
    return size();
  }

  /** Where the line after so many starts, in a file of plain bytes. */
  public long skipLines(long count) {
    return count == 0 ? start() : search(0, new Lines(count, Long.MAX_VALUE));
  }

  /** How many lines come before a range. It reads them all, so it is for messages. */
  public long linesBefore(Range range) {
    Lines lines = new Lines(Long.MAX_VALUE, range.from);
    search(0, lines);
    return lines.count;
  }

  /** What went wrong in reading, in a user's words and without its place. */
  public static HaliteException explain(Throwable failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof HaliteException known) {
        return known;
      }
    }
    Throwable root = Throwables.getRootCause(failure);
    if (root instanceof Error error) {
      throw error;
    }
    String problem =
        root instanceof EOFException
            ? "the compressed data is truncated; the file may still be being written"
            : root instanceof IOException
                ? "the compressed data is damaged or truncated: " + root.getMessage()
                : root.getMessage();
    return ErrorCode.BAD_FILE_FORMAT.error(String.valueOf(problem), failure);
  }

  public static HaliteException fieldTooLong() {
    return ErrorCode.LIMIT_EXCEEDED.error(
        "a field is longer than the limit of "
            + MAX_FIELD
            + " characters; perhaps a quote is never closed");
  }

  /** {@code takesBytes} are the cells, if they may be given UTF-8 undecoded. */
  private static CharsetDecoder decoder(Charset charset, @Nullable CellText takesBytes) {
    if (takesBytes == null || !charset.equals(UTF_8)) {
      return charset.newDecoder();
    }
    takesBytes.expectUndecoded();
    return new UndecodedUtf8();
  }

  private int head() {
    try (RangedFile file = RangedFile.open(fileSystem, source)) {
      return head(file);
    }
  }

  private static int head(RangedFile file) {
    return toInt(file.read(0, (int) Math.min(Integer.BYTES, file.size())));
  }

  private static int toInt(byte[] first) {
    return Ints.fromByteArray(Arrays.copyOf(first, Integer.BYTES));
  }

  private static boolean isCompressed(int head) {
    return head >>> 16 == GZIP || isZstandard(head);
  }

  /** pzstd starts with a frame that has no content. */
  private static boolean isZstandard(int head) {
    return head == ZSTANDARD || head == SKIPPABLE_FRAME;
  }

  private static boolean isUtf16(int head) {
    return head >>> 16 == 0xFFFE || head >>> 16 == 0xFEFF;
  }

  /** Counts line ends up to a number of them or a position. */
  private static final class Lines implements Search {
    private final long most;
    private final long end;
    private long count;
    private byte previous;

    Lines(long most, long end) {
      this.most = most;
      this.end = end;
    }

    @Override
    public int find(byte[] block, int length, long position) {
      for (int i = 0; i < length; i++) {
        boolean secondHalf = block[i] == '\n' && previous == '\r';
        if (position + i >= end || (count == most && !secondHalf)) {
          return i;
        }
        count += (block[i] == '\n' || block[i] == '\r') && !secondHalf ? 1 : 0;
        previous = block[i];
      }
      return -1;
    }
  }

  /** Java's own stream ends without a word at a later member whose header is cut or damaged. */
  private static final class WholeGzip extends GZIPInputStream {
    private final RangedFile file;

    WholeGzip(InputStream bytes, RangedFile file, int buffer) throws IOException {
      super(bytes, buffer);
      this.file = file;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      int count = super.read(target, offset, length);
      if (count < 0) {
        int lastSize =
            Integer.reverseBytes(toInt(file.read(file.size() - Integer.BYTES, Integer.BYTES)));
        if (lastSize != (int) inf.getBytesWritten()) {
          throw new ZipException("bytes follow its last whole member");
        }
      }
      return count;
    }
  }
}
