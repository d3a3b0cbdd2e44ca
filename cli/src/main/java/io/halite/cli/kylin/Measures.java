package io.halite.cli.kylin;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import io.halite.engine.expr.TextForms;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.model.ExpressionResolver;
import io.halite.table.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** A model's measures, each as the aggregate that serves the queries which it served in Kylin. */
final class Measures {
  /** A TOP_N measure: its name, and the columns that it ranks. */
  record Ranking(String measure, List<String> columns) {}

  private final Scope scope;
  private final ExpressionResolver resolver;
  private final Notes notes;
  private final Map<String, String> sqlByName = new LinkedHashMap<>();
  private final Map<Integer, String> namesById = new HashMap<>();
  private final Set<String> taken = new HashSet<>();
  private final List<Ranking> rankings = new ArrayList<>();

  Measures(List<JsonNode> all, Scope scope, ExpressionResolver resolver, Notes notes) {
    this.scope = scope;
    this.resolver = resolver;
    this.notes = notes;
    // The internal ones are the sums behind CORR, which has one state here.
    List<JsonNode> own =
        all.stream().filter(each -> !Json.text(each, "type").equals("INTERNAL")).toList();
    own.stream().filter(each -> !each.path("tomb").asBoolean()).forEach(this::add);
    own.stream().filter(each -> each.path("tomb").asBoolean()).forEach(this::addDeleted);
  }

  Map<String, String> sqlByName() {
    return sqlByName;
  }

  List<Ranking> rankings() {
    return rankings;
  }

  /** Those of some ids that are in use and were carried over. */
  List<String> names(List<Integer> ids) {
    return ids.stream().map(namesById::get).filter(Objects::nonNull).toList();
  }

  private void add(JsonNode measure) {
    JsonNode function = measure.path("function");
    String given = Json.text(measure, "name");
    String sql = notes.attempt("Measure " + given, () -> checked(function));
    if (sql == null) {
      return;
    }
    String name = Names.unique(given.isBlank() ? "measure" : given, taken);
    sqlByName.put(name, sql);
    Differences.note("measure " + name, sql, notes);
    namesById.put(measure.path("id").asInt(), name);
    if (Names.fold(Json.text(function, "returntype")).startsWith("hllc")) {
      notes.add(
          "Measure %s is now exact, since no estimate answers COUNT(DISTINCT). For a sketch, write"
                  .formatted(name)
              + " APPROX_COUNT_DISTINCT in the model and in its queries.");
    }
    if (kind(function).equals("TOP_N")) {
      List<String> arguments = arguments(function);
      rankings.add(new Ranking(name, arguments.subList(1, arguments.size())));
      notes.add(
          "Measure %s is now an exact %s, with an index on the columns that it ranks."
              .formatted(name, sql));
    }
  }

  /** Kylin keeps a deleted measure's definition, and so does the import while that is valid. */
  private void addDeleted(JsonNode measure) {
    String name = Json.text(measure, "name");
    try {
      String sql = checked(measure.path("function"));
      if (!name.isBlank() && taken.add(Names.fold(name))) {
        sqlByName.put(name, sql);
        notes.add("Measure " + name + " was deleted in Kylin. It is defined, but in no index.");
      }
    } catch (HaliteException deletedWithItsColumn) {
      // Nothing that Kylin could answer is lost.
    }
  }

  private String checked(JsonNode function) {
    String sql = sql(function);
    resolver.measure(sql);
    return sql;
  }

  private String sql(JsonNode function) {
    String kind = kind(function);
    List<String> arguments = arguments(function);
    if (arguments.isEmpty()) {
      throw ErrorCode.INVALID_DEFINITION.error("it has no parameter");
    }
    String all = String.join(", ", arguments);
    boolean ofConstant = isConstant(function.path("parameters").path(0));
    return switch (kind) {
      case "COUNT" -> ofConstant ? "COUNT(*)" : "COUNT(" + all + ")";
      case "SUM", "MIN", "MAX", "CORR", "COLLECT_SET", "SUM_LC" -> kind + "(" + all + ")";
      case "COUNT_DISTINCT" -> "COUNT(DISTINCT " + all + ")";
      // One sketch answers every fraction.
      case "PERCENTILE", "PERCENTILE_APPROX" -> "PERCENTILE_APPROX(" + arguments.get(0) + ", 0.5)";
      case "TOP_N" -> ofConstant ? "COUNT(*)" : "SUM(" + arguments.get(0) + ")";
      default -> throw ErrorCode.NOT_SUPPORTED.error("Halite has nothing like " + kind);
    };
  }

  private static String kind(JsonNode function) {
    return Ascii.toUpperCase(Json.required(function, "expression"));
  }

  private List<String> arguments(JsonNode function) {
    return Json.list(function, "parameters").stream().map(this::argument).toList();
  }

  private String argument(JsonNode parameter) {
    String value = Json.required(parameter, "value");
    if (isConstant(parameter)) {
      return value.matches("-?\\d+(\\.\\d+)?") ? value : TextForms.literal(value);
    }
    return Json.text(parameter, "type").equals("column")
        ? scope.column(value)
        : scope.expression(value);
  }

  private static boolean isConstant(JsonNode parameter) {
    return Json.text(parameter, "type").equals("constant");
  }
}
