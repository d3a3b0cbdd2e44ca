package io.halite.cli.kylin;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Enums;
import io.halite.model.ModelDefinition.Partition;
import io.halite.model.Policies;
import io.halite.model.Span;
import io.halite.segment.Granularity;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** How Kylin cuts a model into segments and merges them, in Halite's terms. */
final class Segments {
  private Segments() {}

  /** Of a {@code partition_desc} that names a column. */
  static Partition partition(
      JsonNode json, Scope scope, Function<String, DataType> types, Granularity segment) {
    String column = scope.column(Json.required(json, "partition_date_column"));
    String format = Json.text(json, "partition_date_format");
    DataType type = types.apply(column);
    if (!type.isInteger() && type.kind() != TypeKind.VARCHAR) {
      return new Partition(column, null, segment);
    }
    String number = type.isInteger() ? column : "TRY_CAST(" + column + " AS BIGINT)";
    return switch (format) {
      case "TIMESTAMP MILLISECOND" -> new Partition(sinceEpoch(number, 1_000), null, segment);
      case "TIMESTAMP SECOND" -> new Partition(sinceEpoch(number, 1_000_000), null, segment);
      default -> new Partition(column, format.isBlank() ? "yyyy-MM-dd" : format, segment);
    };
  }

  /** TIMESTAMP_MILLIS can overflow, and a partition's expression must not be able to fail. */
  private static String sinceEpoch(String number, int micros) {
    return "MAKE_TIMESTAMP(TRY_CAST(CAST(%s AS DECIMAL(19, 0)) * %s AS BIGINT))"
        .formatted(number, micros);
  }

  /** Each setting is the model's if it has one, and otherwise the project's. */
  static Policies policies(JsonNode model, JsonNode project, Notes notes) {
    Function<String, JsonNode> setting =
        key ->
            (model.path("segment_config").hasNonNull(key) ? model : project)
                .path("segment_config")
                .path(key);
    if (setting.apply("retention_range").path("retention_range_enabled").asBoolean()) {
      notes.add(
          "Retention is left out. Halite's counts back from today, and hides no row from a query.");
    }
    if (!setting.apply("auto_merge_enabled").asBoolean()) {
      return Policies.NONE;
    }
    List<Policies.Period> periods = new ArrayList<>();
    for (JsonNode range : setting.apply("auto_merge_time_ranges")) {
      Policies.Period period = Enums.getIfPresent(Policies.Period.class, range.asText()).orNull();
      if (period == null) {
        notes.add("Merging segments by " + range.asText() + " is left out.");
      } else {
        periods.add(period);
      }
    }
    JsonNode wait = setting.apply("volatile_range");
    Span span =
        wait.path("volatile_range_enabled").asBoolean() && !periods.isEmpty()
            ? Span.parse(
                    Json.text(wait, "volatile_range_number")
                        + " "
                        + Json.text(wait, "volatile_range_type"))
                .filter(length -> length.count() > 0)
                .orElse(null)
            : null;
    return new Policies(periods, span, null, false, null, null);
  }
}
