package io.halite.cli.kylin;

import com.fasterxml.jackson.databind.JsonNode;
import io.halite.engine.expr.TextForms;
import io.halite.sql.parser.Tokens;
import io.halite.table.FileFormat;
import io.halite.table.Names;
import io.halite.table.TableName;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Kylin's description of a source table, which does not say where its rows are. */
record KylinTable(TableName name, JsonNode json) {
  static final String DEFAULT_DATABASE = "DEFAULT";

  private static final int STREAMING = 1;
  private static final Pattern TYPE = Pattern.compile("(\\w+)\\s*(\\([\\d\\s,]+\\))?");
  private static final Pattern ARRAY = Pattern.compile("array<([^<]*)>");

  static KylinTable of(JsonNode json) {
    String name = Json.name(json, "name");
    // A name may carry its database.

    return new KylinTable(
        Json.text(json, "database").isBlank()
            ? identity(name)
            : new TableName(Json.name(json, "database"), name),
        json);
  }

  /** A table as models name it: DATABASE.TABLE. */
  static TableName identity(String text) {
    int dot = text.indexOf('.');
    return new TableName(
        dot < 0 ? DEFAULT_DATABASE : text.substring(0, dot), text.substring(dot + 1));
  }

  boolean isStream() {
    return json.path("source_type").asInt() == STREAMING;
  }

  boolean isView() {
    return Names.fold(Json.text(json, "table_type")).contains("view");
  }

  /** What follows CREATE. Without {@code declared}, the source is asked for the columns. */
  String definition(DataFinder.Place place, boolean declared, Notes notes) {
    String options =
        new TreeMap<>(place.options())
            .entrySet().stream()
                .map(
                    option ->
                        Tokens.quoteIfNeeded(option.getKey())
                            + " "
                            + TextForms.literal(option.getValue()))
                .collect(Collectors.joining(", "));
    return "EXTERNAL TABLE %s%s STORED AS %s LOCATION %s%s"
        .formatted(
            name.toSql(),
            declared ? " (" + columns(place.format(), notes) + ")" : "",
            place.format(),
            TextForms.literal(place.location()),
            options.isEmpty() ? "" : " OPTIONS (" + options + ")");
  }

  private String columns(FileFormat format, Notes notes) {
    return Json.list(json, "columns").stream()
        .filter(column -> Json.text(column, "cc_expr").isEmpty())
        .sorted(Comparator.comparingInt(column -> column.path("id").asInt()))
        .map(
            column -> {
              String own = Json.name(column, "name");
              String kylin = Names.fold(Json.required(column, "datatype")).strip();
              String type = format == FileFormat.CSV ? scalarType(kylin) : type(kylin);
              if (type.isEmpty()) {
                notes.add("Column " + own + " is " + kylin + ", and is read as text.");
              }
              return Names.quote(own) + " " + (type.isEmpty() ? "VARCHAR" : type);
            })
        .collect(Collectors.joining(", "));
  }

  private static String type(String kylin) {
    Matcher array = ARRAY.matcher(kylin);
    String element = scalarType(array.matches() ? array.group(1).strip() : kylin);
    return array.matches() && !element.isEmpty() ? element + "[]" : element;
  }

  /** Empty if Halite has no such type. */
  private static String scalarType(String kylin) {
    Matcher parts = TYPE.matcher(kylin);
    return switch (parts.matches() ? parts.group(1) : "") {
      case "char", "varchar", "string" -> "VARCHAR";
      case "boolean" -> "BOOLEAN";
      case "tinyint", "byte" -> "TINYINT";
      case "smallint", "short" -> "SMALLINT";
      case "integer", "int" -> "INTEGER";
      case "bigint", "long" -> "BIGINT";
      case "float", "real" -> "FLOAT";
      case "double" -> "DOUBLE";
      // Kylin's default for one that has no precision.
      case "decimal", "numeric" -> "DECIMAL" + (parts.group(2) == null ? "(19,4)" : parts.group(2));
      case "date" -> "DATE";
      case "time" -> "TIME";
      case "timestamp", "datetime" -> "TIMESTAMP";
      case "binary" -> "VARBINARY";
      default -> "";
    };
  }

  /** The table that would read the same topic. */
  String streamDefinition(JsonNode kafka, Notes notes) {
    String topic =
        Json.text(kafka, "kafka_bootstrap_servers") + "/" + Json.text(kafka, "subscribe");
    String start = Json.text(kafka, "starting_offsets").equals("latest") ? "latest" : "earliest";
    return definition(
        new DataFinder.Place(FileFormat.KAFKA, topic, Map.of("start", start)), true, notes);
  }
}
