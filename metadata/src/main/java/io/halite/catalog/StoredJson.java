package io.halite.catalog;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.halite.model.ModelDefinition;
import io.halite.model.ModelJson;
import io.halite.type.Bounds;
import io.halite.type.Bytes;
import io.halite.type.Values;
import java.io.IOException;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of the metadata records: their components, in snake case. Renaming a component
 * therefore changes the format. An absent list or map is empty, which is how a later format adds
 * one.
 */
final class StoredJson {
  private static final JsonMapper MAPPER = mapper();

  private StoredJson() {}

  static byte[] write(Object value) throws IOException {
    return MAPPER.writeValueAsBytes(value);
  }

  static <T> T read(byte[] bytes, Class<T> type) throws IOException {
    return MAPPER.readValue(bytes, type);
  }

  static JsonNode readTree(byte[] bytes) throws IOException {
    return MAPPER.readTree(bytes);
  }

  static <T> T convert(JsonNode tree, Class<T> type) throws IOException {
    return MAPPER.treeToValue(tree, type);
  }

  private static JsonMapper mapper() {
    SimpleModule module = new SimpleModule();
    add(module, ModelDefinition.class, ModelJson::toTree, ModelJson::fromTree);
    add(module, Bounds.class, StoredJson::fromBounds, StoredJson::toBounds);
    JsonSetter.Value absentIsEmpty = JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY);
    return JsonMapper.builder(ModelJson.anyLengths())
        .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
        .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
        .defaultPropertyInclusion(
            JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
        .withConfigOverride(List.class, override -> override.setSetterInfo(absentIsEmpty))
        .withConfigOverride(Map.class, override -> override.setSetterInfo(absentIsEmpty))
        .addModule(module)
        .build();
  }

  private static <T> void add(
      SimpleModule module, Class<T> type, Function<T, JsonNode> to, Function<JsonNode, T> from) {
    module.addSerializer(
        type,
        new JsonSerializer<T>() {
          @Override
          public void serialize(T value, JsonGenerator out, SerializerProvider provider)
              throws IOException {
            to.apply(value).serialize(out, provider);
          }
        });
    module.addDeserializer(
        type,
        new JsonDeserializer<T>() {
          @Override
          public T deserialize(JsonParser in, DeserializationContext context) throws IOException {
            return from.apply(context.readTree(in));
          }
        });
  }

  private static JsonNode fromBounds(Bounds bounds) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    putValue(json, "min", bounds.min());
    putValue(json, "max", bounds.max());
    return json.put("nulls", bounds.mayHaveNull()).put("values", bounds.mayHaveValue());
  }

  private static Bounds toBounds(JsonNode json) {
    return new Bounds(
        toValue(json.path("min")),
        toValue(json.path("max")),
        json.path("nulls").asBoolean(true),
        json.path("values").asBoolean(true));
  }

  /** An ARRAY or STRUCT is left out, which makes the bound unknown. */
  private static void putValue(ObjectNode json, String key, @Nullable Object value) {
    if (value instanceof Long number) {
      json.put(key, number);
    } else if (value instanceof BigInteger number) {
      json.put(key, number);
    } else if (value instanceof String text) {
      json.put(key, text);
    } else if (value instanceof Double number) {
      json.putObject(key).put("double", number.toString());
    } else if (value instanceof Bytes bytes) {
      json.putObject(key).put("hex", HexFormat.of().formatHex(bytes.array()));
    }
  }

  private static @Nullable Object toValue(JsonNode json) {
    if (json.isIntegralNumber()) {
      return Values.unscaled(json.bigIntegerValue());
    }
    if (json.has("double")) {
      return Double.valueOf(json.path("double").asText());
    }
    if (json.has("hex")) {
      return new Bytes(HexFormat.of().parseHex(json.path("hex").asText()));
    }
    return json.textValue();
  }
}
