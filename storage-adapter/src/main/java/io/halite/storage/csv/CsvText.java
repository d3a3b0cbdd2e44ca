package io.halite.storage.csv;

import static java.nio.charset.StandardCharsets.UTF_16;

import com.google.common.io.CharSource;
import com.google.common.primitives.Ints;
import io.halite.error.ErrorCode;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;

/** A CSV file's bytes as text, and what its first line tells of its delimiter. */
final class CsvText {
  /**
   * Stands for bytes that the encoding does not allow. Unicode promises that it is no character.
   */
  static final char UNDECODABLE = '\uFFFF';

  /** The line after the last. The parser puts it inside a field if a quote is never closed. */
  static final String END = "\uFFFE";

  private static final int BUFFER = 64 << 10;
  private static final int FIRST_LINE_LIMIT = 1 << 20;
  private static final String DELIMITERS = ",;\t|";

  private CsvText() {}

  /** The text after any byte order mark and skipped lines, followed by {@link #END}. */
  static BufferedReader open(InputStream file, CsvOptions options) throws IOException {
    InputStream bytes = new BufferedInputStream(file, BUFFER);
    if (firstTwo(bytes) == 0x1F8B) {
      bytes = new BufferedInputStream(new GZIPInputStream(bytes, BUFFER), BUFFER);
    }
    int mark = firstTwo(bytes);
    Charset encoding = mark == 0xFFFE || mark == 0xFEFF ? UTF_16 : options.encoding();
    Reader decoded =
        new InputStreamReader(
            bytes,
            encoding
                .newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith(String.valueOf(UNDECODABLE)));
    CharSource content =
        new CharSource() {
          @Override
          public Reader openStream() {
            return decoded;
          }
        };
    BufferedReader text =
        CharSource.concat(content, CharSource.wrap("\r\n" + END)).openBufferedStream();
    text.mark(1);
    if (text.read() != '\uFEFF') {
      text.reset();
    }
    for (int line = 0; line < options.skip(); line++) {
      if (text.readLine() == null) {
        break;
      }
    }
    return text;
  }

  /** The delimiter that the first line has outside quotes. A comma wins only if it is commonest. */
  static String delimiter(BufferedReader text, char quote) throws IOException {
    text.mark(FIRST_LINE_LIMIT);
    int[] counts = new int[DELIMITERS.length()];
    boolean quoted = false;
    boolean started = false;
    for (int i = 1; i < FIRST_LINE_LIMIT; i++) {
      int next = text.read();
      if (next < 0 || (started && !quoted && (next == '\n' || next == '\r'))) {
        break;
      }
      started |= !Character.isWhitespace(next);
      quoted ^= next == quote;
      if (!quoted && DELIMITERS.indexOf(next) >= 0) {
        counts[DELIMITERS.indexOf(next)]++;
      }
    }
    text.reset();
    int most = Ints.max(counts);
    List<String> commonest = new ArrayList<>();
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] == most) {
        commonest.add(DELIMITERS.substring(i, i + 1));
      }
    }
    if (most > 0 && commonest.size() > 1) {
      throw ErrorCode.BAD_FILE_FORMAT.error(
          "the first line could be separated by '"
              + String.join("' or '", commonest).replace("\t", "\\t")
              + "'; choose with OPTIONS (delimiter '...')");
    }
    return commonest.get(0);
  }

  private static int firstTwo(InputStream bytes) throws IOException {
    bytes.mark(2);
    int first = bytes.read();
    int second = bytes.read();
    bytes.reset();
    return first << Byte.SIZE | second;
  }
}
