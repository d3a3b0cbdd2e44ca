package io.halite.engine.expr;

import static io.halite.engine.expr.Argument.BINARY;
import static io.halite.engine.expr.Argument.INTEGER;
import static io.halite.engine.expr.Argument.PRINTED;
import static io.halite.engine.expr.Argument.TEXT;
import static io.halite.engine.expr.Definition.define;
import static io.halite.type.DataType.BIGINT;
import static io.halite.type.DataType.BOOLEAN;
import static io.halite.type.DataType.VARBINARY;
import static io.halite.type.DataType.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.halite.engine.expr.kernel.Kernels;
import io.halite.engine.expr.value.Decimals;
import io.halite.engine.expr.value.NumberPattern;
import io.halite.engine.expr.value.NumberText;
import io.halite.engine.expr.value.Texts;
import io.halite.error.ErrorCode;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Functions of text and of binary values. Lengths and positions count code points. */
public enum TextFunction implements LibraryFunction {
  UPPER(define("upper ucase", VARCHAR, TEXT).rows(row -> Texts.upper(text(row, 0)))),
  LOWER(define("lower lcase", VARCHAR, TEXT).rows(row -> Texts.lower(text(row, 0)))),
  INITCAP(define("initcap", VARCHAR, TEXT).rows(row -> Texts.capitalizeWords(text(row, 0)))),
  LENGTH(
      define("length len char_length character_length", BIGINT, TEXT)
          .rows(row -> Texts.length(text(row, 0)))),
  SUBSTRING(
      define("substring substr", VARCHAR, TEXT, INTEGER, INTEGER)
          .orElse(Exprs.literal(Long.MAX_VALUE))
          .rows(row -> Texts.substring(text(row, 0), (Long) row[1], (Long) row[2]))),
  LEFT(define("left", VARCHAR, TEXT, INTEGER).rows(row -> Texts.left(text(row, 0), (Long) row[1]))),
  RIGHT(
      define("right", VARCHAR, TEXT, INTEGER)
          .rows(row -> Texts.right(text(row, 0), (Long) row[1]))),
  OVERLAY(
      define("overlay", VARCHAR, TEXT, TEXT, INTEGER, INTEGER)
          .rows(row -> Texts.overlay(text(row, 0), text(row, 1), (Long) row[2], (Long) row[3]))),
  STRPOS(
      define("strpos instr", BIGINT, TEXT, TEXT, INTEGER)
          .orElse(Exprs.literal(1))
          .rows(row -> Texts.position(text(row, 0), text(row, 1), (Long) row[2]))),
  CONTAINS(
      define("contains", BOOLEAN, TEXT, TEXT)
          .rows(row -> flag(text(row, 0).contains(text(row, 1))))),
  STARTS_WITH(
      define("starts_with startswith prefix", BOOLEAN, TEXT, TEXT)
          .rows(row -> flag(text(row, 0).startsWith(text(row, 1))))),
  ENDS_WITH(
      define("ends_with endswith suffix", BOOLEAN, TEXT, TEXT)
          .rows(row -> flag(text(row, 0).endsWith(text(row, 1))))),
  TRIM(trim("trim btrim", true, true)),
  LTRIM(trim("ltrim", true, false)),
  RTRIM(trim("rtrim", false, true)),
  LPAD(pad("lpad", true)),
  RPAD(pad("rpad", false)),
  REPEAT(
      define("repeat", VARCHAR, TEXT, INTEGER)
          .rows(row -> Texts.repeat(text(row, 0), (Long) row[1]))
          .failing()),
  REPLACE(
      define("replace", VARCHAR, TEXT, TEXT, TEXT)
          .orElse(Exprs.literal(""))
          .rows(row -> Texts.replace(text(row, 0), text(row, 1), text(row, 2)))),
  TRANSLATE(
      define("translate", VARCHAR, TEXT, TEXT, TEXT)
          .rows(row -> Texts.translate(text(row, 0), text(row, 1), text(row, 2)))),
  REVERSE(define("reverse", VARCHAR, TEXT).rows(row -> Texts.reverse(text(row, 0)))),
  SPLIT(
      define("string_split str_split split string_to_array", DataType.array(VARCHAR), TEXT, TEXT)
          .rowsWithNulls(
              row ->
                  row[0] == null
                      ? null
                      : row[1] == null
                          ? List.of(row[0])
                          : Texts.split(text(row, 0), text(row, 1)))),
  SPLIT_PART(
      define("split_part", VARCHAR, TEXT, TEXT, INTEGER)
          .rows(row -> Texts.splitPart(text(row, 0), text(row, 1), (Long) row[2]))),
  /** The operator {@code ||}. */
  APPEND(define("", VARCHAR, PRINTED, PRINTED).rows(row -> text(row, 0).concat(text(row, 1)))),
  CONCAT(define("", VARCHAR, PRINTED).repeating().rowsWithNulls(row -> join("", row, 0))),
  CONCAT_WS(
      define("", VARCHAR, TEXT, PRINTED)
          .repeating()
          .rowsWithNulls(row -> row[0] == null ? null : join(text(row, 0), row, 1))),
  ASCII(define("ascii", DataType.INTEGER, TEXT).rows(row -> firstCodePoint(text(row, 0), 0))),
  UNICODE(
      define("unicode ord", DataType.INTEGER, TEXT).rows(row -> firstCodePoint(text(row, 0), -1))),
  CHR(define("chr char", VARCHAR, INTEGER).rows(row -> Texts.character((Long) row[0])).failing()),
  ENCODE(define("encode", VARBINARY, TEXT).rows(row -> new Bytes(text(row, 0).getBytes(UTF_8)))),
  DECODE(define("decode", VARCHAR, BINARY).rows(row -> decode(bytes(row, 0))).failing()),
  OCTET_LENGTH(
      define("octet_length strlen", BIGINT, BINARY).rows(row -> (long) bytes(row, 0).length)),
  APPEND_BYTES(
      define("", VARBINARY, BINARY, BINARY).rows(row -> append(bytes(row, 0), bytes(row, 1)))),
  HEX(
      define("hex to_hex", VARCHAR, BINARY)
          .rows(row -> HexFormat.of().withUpperCase().formatHex(bytes(row, 0)))),
  HEX_OF_INTEGER(
      define("hex to_hex", VARCHAR, INTEGER)
          .rows(row -> Long.toHexString((Long) row[0]).toUpperCase(Locale.ROOT))),
  BASE64(
      define("base64 to_base64", VARCHAR, BINARY)
          .rows(row -> Base64.getEncoder().encodeToString(bytes(row, 0)))),
  UNHEX(
      define("unhex from_hex", VARBINARY, TEXT)
          .rows(
              row ->
                  decoded(
                      text(row, 0),
                      "hexadecimal",
                      hex -> HexFormat.of().parseHex("0".repeat(hex.length() % 2) + hex)))
          .failing()),
  FROM_BASE64(
      define("from_base64 unbase64", VARBINARY, TEXT)
          .rows(row -> decoded(text(row, 0), "Base64", Base64.getDecoder()::decode))
          .failing()),
  STRIP_ACCENTS(
      define("strip_accents unaccent", VARCHAR, TEXT)
          .rows(row -> Texts.stripAccents(text(row, 0)))),
  SUBSTRING_INDEX(
      define("substring_index", VARCHAR, TEXT, TEXT, INTEGER)
          .rows(row -> Texts.parts(text(row, 0), text(row, 1), (Long) row[2]))),
  FORMAT_NUMBER(
      define("to_char", VARCHAR, Argument.NUMBER, TEXT)
          .prepared(
              1,
              2,
              (call, settings) -> {
                NumberPattern pattern = new NumberPattern((String) settings.get(0));
                int scale = call.argument(0).type().scale();
                return Kernels.values(
                    VARCHAR,
                    value ->
                        value instanceof Double number
                            ? pattern.format(number)
                            : pattern.format(Decimals.toBigDecimal(value, scale)));
              })),
  /** Of text and a scale: the text, unless it is a number that the scale would round. */
  UNROUNDED(
      define("", VARCHAR, TEXT, INTEGER)
          .rows(row -> unrounded(text(row, 0), (Long) row[1]))
          .failing()),
  MD5(digest("md5", "MD5")),
  SHA1(digest("sha1", "SHA-1")),
  SHA256(digest("sha256", "SHA-256"));

  @SuppressWarnings("ImmutableEnumChecker") // A definition holds only pure functions.
  private final Definition definition;

  TextFunction(Definition definition) {
    this.definition = definition;
  }

  @Override
  public Definition definition() {
    return definition;
  }

  /** Every number here is a length or a code point. */
  @Override
  public @Nullable BigDecimal magnitude(Expr.Call call) {
    return BigDecimal.valueOf(Integer.MAX_VALUE);
  }

  static String text(Object[] row, int index) {
    return (String) row[index];
  }

  private static Bytes decoded(String text, String encoding, Function<String, byte[]> decoder) {
    try {
      return new Bytes(decoder.apply(text));
    } catch (IllegalArgumentException invalid) {
      throw ErrorCode.INVALID_TEXT.error(
          "cannot read " + TextForms.excerpt(text) + " as " + encoding, invalid);
    }
  }

  private static String unrounded(String text, long scale) {
    BigDecimal number = NumberText.decimal(NumberText.plain(text, DataType.DOUBLE));
    if (number != null && number.stripTrailingZeros().scale() > scale) {
      throw ErrorCode.INVALID_TEXT.error(
          TextForms.excerpt(text)
              + " has more digits after the point than the number beside it; add a CAST");
    }
    return text;
  }

  static Long flag(boolean value) {
    return value ? 1L : 0L;
  }

  private static byte[] bytes(Object[] row, int index) {
    return ((Bytes) row[index]).array();
  }

  private static Definition trim(String names, boolean leading, boolean trailing) {
    return define(names, VARCHAR, TEXT, TEXT)
        .orElse(Exprs.literal(Texts.SPACES))
        .rows(row -> Texts.trim(text(row, 0), text(row, 1), leading, trailing));
  }

  private static Definition pad(String names, boolean leading) {
    return define(names, VARCHAR, TEXT, INTEGER, TEXT)
        .orElse(Exprs.literal(" "))
        .rows(row -> Texts.pad(text(row, 0), (Long) row[1], text(row, 2), leading))
        .failingIf(
            call ->
                !(Exprs.valueOf(call.argument(1)) instanceof Long length
                    && Exprs.valueOf(call.argument(2)) instanceof String filler
                    && !filler.isEmpty()
                    && length < Texts.MAX_LENGTH / filler.length()));
  }

  private static Definition digest(String name, String algorithm) {
    return define(name, VARCHAR, BINARY)
        .rows(
            row -> {
              try {
                return HexFormat.of()
                    .formatHex(MessageDigest.getInstance(algorithm).digest(bytes(row, 0)));
              } catch (NoSuchAlgorithmException e) {
                throw new IllegalStateException("Every JVM has " + algorithm, e);
              }
            });
  }

  private static String join(String separator, Object[] row, int from) {
    StringJoiner joined = new StringJoiner(separator);
    for (int i = from; i < row.length; i++) {
      if (row[i] != null) {
        joined.add(text(row, i));
      }
    }
    return joined.toString();
  }

  private static long firstCodePoint(String text, long ofEmpty) {
    return text.isEmpty() ? ofEmpty : text.codePointAt(0);
  }

  private static Bytes append(byte[] first, byte[] second) {
    byte[] both = Arrays.copyOf(first, first.length + second.length);
    System.arraycopy(second, 0, both, first.length, second.length);
    return new Bytes(both);
  }

  private static String decode(byte[] bytes) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw ErrorCode.INVALID_ENCODING.error("DECODE was given bytes that are not UTF-8", e);
    }
  }
}
