package io.halite.storage.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.vector.TextVector;
import io.halite.type.DataType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** What reads a word at a time gives the general parser's value, or declines. */
class PlainValuesTest {
  private static final int TRIALS = 20_000;
  private static final String STRAYS = "0123456789.-+ ,/:TZeé\0";

  private final Random random = new Random(3);

  /** Its neighbours look like more of it. */
  private static Fields field(String text) {
    byte[] bytes = ("-1" + text + "1.".repeat(TextVector.PADDING / 2)).getBytes(UTF_8);
    return new Fields(bytes, new int[] {2, bytes.length - TextVector.PADDING}, new int[1]);
  }

  private String digits(int count) {
    StringBuilder digits = new StringBuilder();
    int least = random.nextInt(8) == 0 ? 9 : 0;
    int most = random.nextInt(8) == 0 ? least : 9;
    random.ints(count, least, most + 1).forEach(digits::append);
    return digits.toString();
  }

  private String twoDigits(int bound) {
    return Integer.toString(100 + random.nextInt(bound)).substring(1);
  }

  private String perhapsDamaged(String text) {
    if (random.nextInt(3) > 0 || text.isEmpty()) {
      return text;
    }
    int at = random.nextInt(text.length());
    String stray =
        random.nextInt(4) == 0 ? "" : "" + STRAYS.charAt(random.nextInt(STRAYS.length()));
    return text.substring(0, at) + stray + text.substring(at + random.nextInt(2));
  }

  @Test
  void numbers() {
    List<Spelling> spellings =
        List.of(
            Spelling.STANDARD,
            Spelling.of(Map.of("thousands", ",")),
            Spelling.of(Map.of("decimal_separator", ",", "thousands", ".")));
    List<DataType> types =
        List.of(
            DataType.TINYINT,
            DataType.INTEGER,
            DataType.BIGINT,
            DataType.decimal(5, 2),
            DataType.decimal(18, 9),
            DataType.decimal(38, 4),
            DataType.decimal(38, 20));
    int exact = 0;
    int doubles = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      String sign = random.nextBoolean() ? "-" : "";
      String fraction = random.nextBoolean() ? "" : "." + digits(random.nextInt(1 + trial % 20));
      String text = perhapsDamaged(sign + digits(random.nextInt(1 + trial % 21)) + fraction);
      Spelling spelling = spellings.get(random.nextInt(spellings.size()));
      DataType type = types.get(random.nextInt(types.size()));
      long[] narrow = new long[1];
      if (new PlainNumbers(spelling).readExact(field(text), type, narrow) == 0) {
        assertThat(spelling.parse(text, type)).as(text).isEqualTo(narrow[0]);
        exact++;
      }
      double[] value = new double[1];
      if (new PlainNumbers(spelling).readDoubles(field(text), value) == 0) {
        assertThat(spelling.parse(text, DataType.DOUBLE)).as(text).isEqualTo(value[0]);
        doubles++;
      }
      Fields field = field(text);
      boolean isPlain = text.matches(spelling.hasDecimalPoint() ? "(\\d*\\.)?\\d+" : "\\d+");
      int scale = text.contains(".") ? text.length() - text.indexOf('.') - 1 : 0;
      assertThat(new PlainNumbers(spelling).scale(field.text(), field.start(0), field.end(0)))
          .as(text)
          .isEqualTo(isPlain ? scale : -1);
    }
    assertThat(exact).isGreaterThan(TRIALS / 10);
    assertThat(doubles).isGreaterThan(TRIALS / 3);
  }

  @Test
  void times() {
    List<DataType> types = List.of(DataType.DATE, DataType.TIMESTAMP, DataType.TIMESTAMP_TZ);
    List<String> zones = List.of("", "", "", "Z", "+00", "+00:00", "+01", "-00:30", " UTC");
    int read = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      String text = (1895 + random.nextInt(210)) + "-" + twoDigits(14) + "-" + twoDigits(33);
      if (random.nextInt(3) > 0) {
        text += (random.nextBoolean() ? " " : "T") + twoDigits(26);
        text += ":" + twoDigits(62) + ":" + twoDigits(62);
        text += random.nextBoolean() ? "" : "." + digits(random.nextInt(9));
        text += zones.get(random.nextInt(zones.size()));
      }
      text = perhapsDamaged(text);
      Fields field = field(text);
      DataType type = types.get(random.nextInt(types.size()));
      long[] value = new long[1];
      if (PlainTimes.read(field, type, value) == 0) {
        assertThat(Spelling.STANDARD.parse(text, type)).as(text).isEqualTo(value[0]);
        assertThat(PlainTimes.type(field.text(), field.start(0), field.end(0)))
            .as(text)
            .isEqualTo(TypeGuess.typeOf(text, Spelling.STANDARD));
        read++;
      }
    }
    assertThat(read).isGreaterThan(TRIALS / 5);
  }

  @Test
  void textsShareACodeOnlyIfTheyAreTheSame() {
    RepeatedTexts texts = new RepeatedTexts();
    Map<String, Integer> expected = new HashMap<>();
    int[] code = new int[1];
    for (int trial = 0; trial < TRIALS; trial++) {
      char[] characters = new char[random.nextInt(49)];
      Arrays.fill(characters, random.nextBoolean() ? 'a' : '\0');
      if (characters.length > 0 && random.nextInt(4) > 0) {
        characters[random.nextInt(characters.length)] = 'b';
      }
      String text = new String(characters);
      if (texts.find(field(text), 0, code) == 0) {
        assertThat(expected.put(text, texts.size())).isNull();
        assertThat(texts.add(field(text), 0)).isTrue();
      } else {
        assertThat(code[0]).isEqualTo(expected.get(text));
      }
    }
    assertThat(expected).hasSizeGreaterThan(1024);
    assertThat(texts.add(field("a".repeat(49)), 0)).isFalse();
  }
}
