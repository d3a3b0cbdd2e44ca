package io.halite.storage.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import io.halite.engine.expr.TextForms;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.storage.file.FileErrors;
import io.halite.storage.text.Cells;
import io.halite.storage.text.TextFile;
import io.halite.storage.text.TextFile.Range;
import io.halite.type.DataType;
import java.io.IOException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Walks from object to object in a piece of a file, and words the parser's failures. */
final class JsonRows implements AutoCloseable {
  /**
   * Comments, a comma after the last item and NaN are not JSON, but each can mean only one thing.
   */
  static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(
              JsonReadFeature.ALLOW_JAVA_COMMENTS,
              JsonReadFeature.ALLOW_TRAILING_COMMA,
              JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .recyclerPool(JsonRecyclerPools.nonRecyclingPool())
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(DataType.MAX_DEPTH)
                  .maxStringLength(TextFile.MAX_FIELD)
                  .build())
          .build();

  /** The ends of Jackson's messages speak of its own classes and settings. */
  private static final Pattern JARGON =
      Pattern.compile(
          "(?s)(?: \\((?:start marker|for \\w+ starting|not recognized)|: enable `|, from `).*");

  /** Reads one row's fields, from its opening brace to its closing one. */
  interface Row {
    void read(JsonParser parser) throws IOException;
  }

  private final TextFile file;
  private final Range range;
  private final @Nullable Cells cells;
  private @Nullable JsonParser parser;

  /** {@code cells} are where the rows' fields will be put, if anywhere. */
  JsonRows(TextFile file, Range range, @Nullable Cells cells) {
    this.cells = cells;
    this.file = file;
    this.range = range;
  }

  /** Has the next row read, and returns whether there was one. */
  boolean next(Row row) {
    try {
      parser = parser == null ? FACTORY.createParser(file.open(range, cells)) : parser;
      JsonToken token = parser.nextToken();
      while (token == JsonToken.END_ARRAY
          || (token == JsonToken.START_ARRAY && parser.getParsingContext().getParent().inRoot())) {
        token = parser.nextToken();
      }
      if (token == null) {
        return false;
      }
      if (token != JsonToken.START_OBJECT) {
        throw ErrorCode.BAD_FILE_FORMAT.error(
            "a row must be a JSON object, but here is " + TextForms.excerpt(parser.getText()));
      }
      row.read(parser);
      return true;
    } catch (JsonProcessingException e) {
      throw at(explain(e), e.getLocation());
    } catch (IOException | HaliteException e) {
      throw at(TextFile.explain(e), null);
    }
  }

  static long place(JsonLocation location) {
    return (long) location.getLineNr() << Integer.SIZE
        | Integer.toUnsignedLong(location.getColumnNr());
  }

  String describe(long place) {
    return file.path()
        + ", line "
        + (file.linesBefore(range) + (place >>> Integer.SIZE))
        + ", character "
        + Math.max(1, (int) place);
  }

  static HaliteException repeatedKey(String key) {
    return ErrorCode.BAD_FILE_FORMAT.error(
        "an object has the key "
            + TextForms.excerpt(key)
            + " twice; the names of columns and fields ignore case");
  }

  @Override
  public void close() {
    try {
      if (parser != null) {
        parser.close();
      }
    } catch (IOException e) {
      throw FileErrors.failed("close", file.path(), e);
    }
  }

  private HaliteException at(HaliteException failure, @Nullable JsonLocation known) {
    JsonLocation location = known == null && parser != null ? parser.currentTokenLocation() : known;
    return FileErrors.at(location == null ? file.path() : describe(place(location)), failure);
  }

  static String words(JsonProcessingException failure) {
    return JARGON.matcher(failure.getOriginalMessage()).replaceFirst("");
  }

  private static HaliteException explain(JsonProcessingException failure) {
    String message = words(failure);
    if (failure instanceof StreamConstraintsException) {
      return ErrorCode.LIMIT_EXCEEDED.error(message + ")", failure);
    }
    return ErrorCode.BAD_FILE_FORMAT.error(
        message.startsWith("Unexpected end-of-input")
            ? "a JSON value is not complete; the file is truncated, or a bracket is missing"
            : "this is not JSON, or the file is truncated: " + message,
        failure);
  }
}
