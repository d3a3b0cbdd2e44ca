package io.halite.server.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Longs;
import io.halite.engine.expr.Expr.Literal;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.error.NearMiss;
import io.halite.jdbc.Parameters;
import io.halite.server.http.Exchange;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A request's JSON object. A null counts as absent, and a flag or a count may be in quotes. */
record Fields(ObjectNode object) {
  /** Refuses any other key, since a misspelt one would otherwise do nothing. */
  Fields only(String... keys) {
    List<String> known = List.of(keys);
    for (String key : (Iterable<String>) object::fieldNames) {
      if (!known.contains(key)) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "The request has an unknown key \"" + key + "\"" + NearMiss.hint(key, known));
      }
    }
    return this;
  }

  String requiredText(String key) {
    String text = text(key);
    if (text == null) {
      throw ErrorCode.INVALID_ARGUMENT.error("The request needs the key \"" + key + "\"");
    }
    return text;
  }

  @Nullable String text(String key) {
    if (object.hasNonNull(key) && !object.get(key).isTextual()) {
      throw mistyped(key, "a string");
    }
    return object.path(key).textValue();
  }

  boolean flag(String key) {
    String text = object.hasNonNull(key) ? object.get(key).asText() : "false";
    if (!text.equals("true") && !text.equals("false")) {
      throw mistyped(key, "true or false");
    }
    return text.equals("true");
  }

  /** 0 if absent. */
  long count(String key) {
    Long count = Longs.tryParse(object.hasNonNull(key) ? object.get(key).asText() : "0");
    if (count == null || count < 0) {
      throw mistyped(key, "a whole number, 0 or more");
    }
    return count;
  }

  /** A value for each {@code ?} of a statement. */
  List<@Nullable Literal> parameters() {
    Object[] values = Exchange.JSON.convertValue(array("parameters"), Object[].class);
    return Parameters.of(values == null ? new Object[0] : values);
  }

  Map<String, String> settings() {
    Map<String, String> settings = new LinkedHashMap<>();
    object("settings")
        .properties()
        .forEach(each -> settings.put(each.getKey(), each.getValue().asText()));
    return settings;
  }

  private JsonNode array(String key) {
    if (object.hasNonNull(key) && !object.get(key).isArray()) {
      throw mistyped(key, "an array");
    }
    return object.path(key);
  }

  private JsonNode object(String key) {
    if (object.hasNonNull(key) && !object.get(key).isObject()) {
      throw mistyped(key, "an object");
    }
    return object.path(key);
  }

  private static HaliteException mistyped(String key, String wanted) {
    return ErrorCode.INVALID_ARGUMENT.error("\"" + key + "\" must be " + wanted);
  }
}
