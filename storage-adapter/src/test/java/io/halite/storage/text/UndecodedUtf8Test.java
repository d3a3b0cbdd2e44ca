package io.halite.storage.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.error.HaliteException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharsetDecoder;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/**
 * It passes what the JDK's decoder does and stops where that does, however the bytes and the reads
 * are cut.
 */
class UndecodedUtf8Test {
  private static final int TRIALS = 4000;
  private static final List<String> PARTS =
      List.of("a", ",", "plain words, 19 long", "é", "\u0080", "語", "\uFFFD", "😀", "страница");

  /** Stray, cut short, overlong, a surrogate, and past the last code point. */
  private static final List<String> FAULTS =
      List.of("80", "ff", "c3", "e8aa", "f09f98", "c0af", "e09fbf", "eda080", "f4908080");

  private record Reading(String text, @Nullable String failure) {}

  private final Random random = new Random(5);

  @Test
  void agreesWithTheJdk() throws IOException {
    int failed = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      byte[] bytes = randomBytes();
      Reading expected = read(bytes, UTF_8.newDecoder());
      String hex = HexFormat.of().formatHex(bytes);
      String undecoded = new String(expected.text.getBytes(UTF_8), ISO_8859_1);
      assertThat(read(bytes, new UndecodedUtf8()))
          .as(hex)
          .isEqualTo(new Reading(undecoded, expected.failure));
      failed += expected.failure == null ? 0 : 1;
    }
    assertThat(failed).isBetween(TRIALS / 4, 3 * TRIALS / 4);
  }

  private byte[] randomBytes() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (int parts = random.nextInt(40); parts > 0; parts--) {
      bytes.writeBytes(
          random.nextInt(30) == 0
              ? HexFormat.of().parseHex(FAULTS.get(random.nextInt(FAULTS.size())))
              : PARTS.get(random.nextInt(PARTS.size())).getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  private Reading read(byte[] bytes, CharsetDecoder decoder) throws IOException {
    StringBuilder text = new StringBuilder();
    char[] block = new char[2 + random.nextInt(200)];
    try (Reader reader =
        new StrictReader(new ByteArrayInputStream(bytes), decoder, 4 + random.nextInt(300), null)) {
      int count;
      while ((count = reader.read(block, 1, 1 + random.nextInt(block.length - 1))) >= 0) {
        text.append(block, 1, count);
      }
      return new Reading(text.toString(), null);
    } catch (HaliteException e) {
      return new Reading(text.toString(), e.getMessage());
    }
  }
}
