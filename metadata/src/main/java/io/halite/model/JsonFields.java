package io.halite.model;

import com.fasterxml.jackson.databind.JsonNode;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.error.NearMiss;
import io.halite.table.Names;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A JSON value and its path, read strictly: every refusal says where. A null counts as absent. */
record JsonFields(JsonNode node, String path) {

  /** Checks that this is an object with no keys but these. */
  void allow(String... keys) {
    expect(node.isObject(), "an object");
    List<String> allowed = List.of(keys);
    for (Map.Entry<String, JsonNode> field : node.properties()) {
      String key = field.getKey();
      if (!allowed.contains(key)) {
        String hint = NearMiss.hint(key, allowed);
        String remedy = hint.isEmpty() ? "; the keys here are " + String.join(", ", keys) : hint;
        throw get(key).error("unknown key " + Names.quote(key) + remedy);
      }
    }
  }

  JsonFields get(String key) {
    return new JsonFields(node.path(key), path.isEmpty() ? key : path + "." + key);
  }

  boolean isPresent() {
    return !node.isMissingNode() && !node.isNull();
  }

  <T> @Nullable T optional(Function<JsonFields, T> reader) {
    return isPresent() ? reader.apply(this) : null;
  }

  String text() {
    expect(node.isTextual(), "a string");
    if (node.textValue().isBlank()) {
      throw error("the string is empty");
    }
    return node.textValue();
  }

  int positiveInteger() {
    expect(node.isInt() && node.intValue() > 0, "a whole number above zero");
    return node.intValue();
  }

  boolean flag() {
    expect(!isPresent() || node.isBoolean(), "true or false");
    return node.booleanValue();
  }

  <E extends Enum<E>> E choice(E[] choices, E absent) {
    if (!isPresent()) {
      return absent;
    }
    List<String> names = Arrays.stream(choices).map(choice -> Names.fold(choice.name())).toList();
    int position = names.indexOf(Names.fold(text()));
    if (position < 0) {
      throw error(
          Names.quote(text())
              + " is not one of "
              + String.join(", ", names)
              + NearMiss.hint(text(), names));
    }
    return choices[position];
  }

  /** An array's elements; none if it is absent. */
  <T> List<T> list(Function<JsonFields, T> reader) {
    expect(!isPresent() || node.isArray(), "an array");
    List<T> elements = new ArrayList<>();
    for (JsonNode element : node) {
      elements.add(reader.apply(new JsonFields(element, path + "[" + elements.size() + "]")));
    }
    return elements;
  }

  List<String> texts() {
    return list(JsonFields::text);
  }

  List<String> requiredTexts() {
    expect(node.isArray(), "an array");
    return texts();
  }

  /** An object whose keys are names, which must differ in more than case. */
  Map<String, String> namedTexts() {
    expect(!isPresent() || node.isObject(), "an object");
    Map<String, String> texts = new LinkedHashMap<>();
    Set<String> seen = new HashSet<>();
    for (Map.Entry<String, JsonNode> field : node.properties()) {
      String name = field.getKey();
      if (name.isBlank()) {
        throw error("a name is empty");
      }
      if (!seen.add(Names.fold(name))) {
        throw get(name).error("the name is used twice, since names ignore case");
      }
      texts.put(name, get(name).text());
    }
    return texts;
  }

  HaliteException error(String reason) {
    HaliteException error = ErrorCode.INVALID_DEFINITION.error(reason);
    return path.isEmpty() ? error : error.at(path);
  }

  private void expect(boolean met, String expected) {
    if (met) {
      return;
    }
    if (node.isMissingNode()) {
      throw error(expected + " is required");
    }
    String found = node.isArray() ? "an array" : node.isObject() ? "an object" : node.toString();
    throw error("expected " + expected + ", not " + found);
  }
}
