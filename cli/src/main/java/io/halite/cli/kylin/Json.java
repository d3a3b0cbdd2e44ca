package io.halite.cli.kylin;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import io.halite.error.ErrorCode;
import java.util.List;

/** Reads Kylin's JSON, in which null, an empty value and an absent key all mean the same. */
final class Json {
  private Json() {}

  static String text(JsonNode node, String key) {
    JsonNode value = node.path(key);
    return value.isNull() ? "" : value.asText();
  }

  static String required(JsonNode node, String key) {
    String text = text(node, key);
    if (text.isBlank()) {
      throw ErrorCode.INVALID_DEFINITION.error("\"" + key + "\" is missing");
    }
    return text;
  }

  /** One that SQL can spell, and a terminal can show. */
  static String name(JsonNode node, String key) {
    String name = required(node, key);
    if (CharMatcher.javaIsoControl().matchesAnyOf(name)) {
      throw ErrorCode.INVALID_DEFINITION.error("a name has a control character");
    }
    return name;
  }

  static List<JsonNode> list(JsonNode node, String key) {
    return ImmutableList.copyOf(node.path(key));
  }

  static List<String> texts(JsonNode node, String key) {
    return list(node, key).stream().map(JsonNode::asText).toList();
  }

  static List<Integer> ids(JsonNode array) {
    return ImmutableList.copyOf(array).stream().map(JsonNode::asInt).toList();
  }
}
