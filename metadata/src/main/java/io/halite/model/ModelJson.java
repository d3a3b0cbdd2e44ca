package io.halite.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.table.Names;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** The JSON form of a model, which may have comments and a byte order mark. */
public final class ModelJson {
  private static final int MAX_MEGABYTES = 16;

  private static final JsonMapper MAPPER =
      JsonMapper.builder(anyLengths())
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  private ModelJson() {}

  /** Reads all that can be written. A measure with no alias has its whole SQL for a key. */
  public static JsonFactory anyLengths() {
    return JsonFactory.builder()
        .streamReadConstraints(
            StreamReadConstraints.builder()
                .maxNameLength(Integer.MAX_VALUE)
                .maxStringLength(Integer.MAX_VALUE)
                .build())
        .build();
  }

  /** The catalog keeps the JSON form, so a definition that it refuses must never be committed. */
  public static void checkStorable(ModelDefinition definition) {
    HaliteException.within(
        "model " + Names.quote(definition.name()), () -> fromTree(toTree(definition)));
  }

  public static ModelDefinition read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_MEGABYTES << 20);
      if (in.read() >= 0) {
        throw ErrorCode.LIMIT_EXCEEDED.error("a model file may have " + MAX_MEGABYTES + " MB");
      }
      return parse(bytes);
    } catch (NoSuchFileException e) {
      throw ErrorCode.UNDEFINED_FILE.error("the model file " + file + " does not exist", e);
    } catch (IOException e) {
      throw ErrorCode.IO_ERROR.error("cannot read the model file " + file + ": " + e, e);
    } catch (HaliteException e) {
      throw e.at(file.toString());
    }
  }

  public static ModelDefinition parse(String json) {
    return parse(json.getBytes(UTF_8));
  }

  private static ModelDefinition parse(byte[] json) {
    try {
      return fromTree(MAPPER.readTree(json));
    } catch (JsonProcessingException e) {
      // Jackson's messages go on to name its own classes and settings.
      String reason = e.getOriginalMessage().split(" \\((for |start marker|of type)", 2)[0];
      JsonLocation at = e.getLocation();
      String place =
          at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
      throw ErrorCode.SYNTAX_ERROR.error("invalid JSON" + place + ": " + reason, e);
    } catch (IOException e) {
      throw ErrorCode.SYNTAX_ERROR.error("invalid JSON: " + e.getMessage(), e);
    }
  }

  /** Indented text that {@link #parse} turns back into an equal definition. */
  public static String write(ModelDefinition definition) {
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
            .withArrayEmptySeparator("");
    DefaultPrettyPrinter printer =
        new DefaultPrettyPrinter(separators).withObjectIndenter(new DefaultIndenter("  ", "\n"));
    try {
      return MAPPER.writer(printer).writeValueAsString(toTree(definition));
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  public static ModelDefinition fromTree(JsonNode tree) {
    return DefinitionReader.model(new JsonFields(tree, ""));
  }

  public static JsonNode toTree(ModelDefinition definition) {
    return DefinitionWriter.model(definition);
  }
}
