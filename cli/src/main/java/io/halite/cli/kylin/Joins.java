package io.halite.cli.kylin;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.model.ModelDefinition.Join;
import io.halite.model.ModelDefinition.JoinType;
import io.halite.table.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A model's joins, each after those that it uses, less those that Kylin does not precompute. */
final class Joins {
  private static final Set<String> INFIX = Set.of("AND", "OR", "=", "<>", "<", "<=", ">", ">=");

  private record Link(Join join, JsonNode json, Set<String> parents) {}

  private final Scope scope;
  private final List<Join> precomputed = new ArrayList<>();

  /** For each other lookup, the columns by which it can be joined to an index. */
  private final Map<String, List<String>> keysByAlias = new HashMap<>();

  /** {@code lookups} are in the order of the scope's members after the first. */
  Joins(List<JsonNode> lookups, Scope scope, Notes notes) {
    this.scope = scope;
    List<Link> waiting = new ArrayList<>();
    for (JsonNode json : lookups) {
      Scope.Member member = scope.members().get(waiting.size() + 1);
      waiting.add(HaliteException.within("join of " + member.alias(), () -> link(member, json)));
    }
    Set<String> placed = new HashSet<>(Set.of(scope.members().get(0).alias()));
    while (!waiting.isEmpty()) {
      Link next =
          waiting.stream()
              .filter(link -> placed.containsAll(link.parents))
              .findFirst()
              .orElseThrow(
                  () ->
                      ErrorCode.INVALID_DEFINITION.error(
                          "no join leads from the fact table to " + waiting.get(0).join.alias()));
      waiting.remove(next);
      placed.add(next.join.alias());
      place(next, notes);
    }
  }

  List<Join> precomputed() {
    return precomputed;
  }

  /** A column itself, or if its table is not precomputed, the keys that lead to that table. */
  List<String> stored(String column) {
    return scope.aliasesIn(column).stream()
        .filter(keysByAlias::containsKey)
        .findFirst()
        .map(keysByAlias::get)
        .orElse(List.of(column));
  }

  private void place(Link link, Notes notes) {
    if (!Names.same(Json.text(link.json, "flattenable"), "normalized")
        && Collections.disjoint(link.parents, keysByAlias.keySet())) {
      precomputed.add(link.join);
      Differences.note("the join of " + link.join.alias(), link.join.on(), notes);
      return;
    }
    List<String> keys =
        Json.texts(link.json.path("join"), "foreign_key").stream()
            .flatMap(key -> stored(scope.column(key)).stream())
            .toList();
    keysByAlias.put(link.join.alias(), keys);
    notes.add(
        "The join of %s is not precomputed, as in Kylin. Queries join it to an index that has %s."
            .formatted(link.join.alias(), String.join(", ", keys)));
  }

  private Link link(Scope.Member member, JsonNode json) {
    JsonNode join = json.path("join");
    List<String> foreign = Json.texts(join, "foreign_key");
    List<String> primary = Json.texts(join, "primary_key");
    if (foreign.isEmpty() || foreign.size() != primary.size()) {
      throw ErrorCode.INVALID_DEFINITION.error("it needs pairs of foreign and primary keys");
    }
    List<String> conjuncts = new ArrayList<>();
    for (int i = 0; i < foreign.size(); i++) {
      String own = primary.get(i).substring(primary.get(i).lastIndexOf('.') + 1);
      conjuncts.add(scope.column(foreign.get(i)) + " = " + scope.column(member, own));
    }
    JsonNode range = join.path("non_equi_join_condition");
    if (range.isObject()) {
      // The tree is what Kylin builds by. The text beside it can say what a tree of columns cannot.
      conjuncts.add(
          isPlain(range)
              ? tree(range)
              : "(" + scope.expression(Json.required(range, "expr")) + ")");
    }
    String on = String.join(" AND ", conjuncts);
    Set<String> parents = scope.aliasesIn(on);
    parents.remove(member.alias());
    return new Link(new Join(member.table(), member.alias(), type(join), on), json, parents);
  }

  private static JoinType type(JsonNode join) {
    String type = Ascii.toUpperCase(Json.required(join, "type"));
    return switch (type) {
      case "INNER" -> JoinType.INNER;
      case "LEFT" -> JoinType.LEFT;
      default -> throw ErrorCode.NOT_SUPPORTED.error("a model cannot have a " + type + " join");
    };
  }

  private static boolean isPlain(JsonNode condition) {
    return Json.text(condition, "type").equals("COLUMN")
        || (INFIX.contains(Json.text(condition, "op_name"))
            && Json.list(condition, "operands").stream().allMatch(Joins::isPlain));
  }

  private String tree(JsonNode condition) {
    return Json.text(condition, "type").equals("COLUMN")
        ? scope.column(Json.required(condition, "value"))
        : Json.list(condition, "operands").stream()
            .map(this::tree)
            .collect(Collectors.joining(" " + Json.text(condition, "op_name") + " ", "(", ")"));
  }
}
