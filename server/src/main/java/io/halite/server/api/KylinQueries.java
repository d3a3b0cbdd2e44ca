package io.halite.server.api;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.math.LongMath;
import io.halite.engine.expr.TextForms;
import io.halite.engine.vector.Batch;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.jdbc.JdbcTypes;
import io.halite.server.core.ServerCore;
import io.halite.server.http.Exchange;
import io.halite.server.http.Problem;
import io.halite.server.http.Route;
import io.halite.session.result.Result;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.io.IOException;
import java.sql.ResultSetMetaData;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Kylin 5's query endpoint. As there, every cell is text, and a query that fails still has the code
 * 000, with {@code isException} set. A server is one project, whatever its name.
 */
record KylinQueries(ServerCore core) implements Route.Endpoint {
  private static final String ANSWERED = "000";
  private static final String REFUSED = "999";
  private static final String LAST_QUERY = "SELECT * FROM sys.last_query";

  @Override
  public Object describe(HaliteException failure) {
    return Exchange.JSON
        .createObjectNode()
        .put("code", REFUSED)
        .putNull("data")
        .put("msg", Problem.of(failure).toString());
  }

  @Override
  public void serve(Exchange exchange) throws IOException {
    long start = System.nanoTime();
    Fields request = new Fields(exchange.json());
    String sql = request.requiredText("sql");
    long from = request.count("offset");
    long limit = request.count("limit");
    long to = limit == 0 ? Long.MAX_VALUE : LongMath.saturatedAdd(from, limit);
    boolean sourceOnly = request.flag("forcedToPushDown");
    boolean indexOnly = request.flag("forced_to_index");
    if (sourceOnly && indexOnly) {
      throw ErrorCode.INVALID_ARGUMENT.error("Give forcedToPushDown or forced_to_index, not both");
    }
    try (Caller caller =
        new Caller(core, exchange, sourceOnly ? Map.of("indexes", "off") : Map.of())) {
      JsonGenerator json = Exchange.JSON.createGenerator(exchange.output(Exchange.JSON_TYPE));
      ObjectNode outcome;
      try {
        long rows;
        boolean partial;
        try (Result result = caller.execute(sql, List.of())) {
          if (indexOnly && isFromSource(caller.objects(LAST_QUERY).path(0))) {
            throw ErrorCode.WRONG_STATE.error("No index answers the query; EXPLAIN says why");
          }
          partial = result.partial() != null;
          begin(json, result.columns());
          rows = writeRows(json, result, from, to, caller.zone());
        }
        outcome = success(caller, rows).put("partial", partial);
      } catch (HaliteException failure) {
        if (exchange.hasBegun()) {
          end(json, failure(failure), start);
          throw failure;
        } else if (failure.code() == ErrorCode.SERVER_BUSY) {
          throw failure;
        }
        json = Exchange.JSON.createGenerator(exchange.output(Exchange.JSON_TYPE));
        begin(json, List.of());
        outcome = failure(failure);
      }
      end(json, outcome, start);
    }
  }

  private static void begin(JsonGenerator json, List<Column> columns) throws IOException {
    json.writeStartObject();
    json.writeStringField("code", ANSWERED);
    json.writeObjectFieldStart("data");
    json.writeObjectField("columnMetas", columns.stream().map(KylinQueries::describe).toList());
    json.writeArrayFieldStart("results");
  }

  private static ObjectNode describe(Column column) {
    DataType type = column.type();
    return Exchange.JSON
        .createObjectNode()
        .put("isNullable", ResultSetMetaData.columnNullable)
        .put("displaySize", JdbcTypes.displaySize(type))
        .put("label", column.name())
        .put("name", column.name())
        .putNull("schemaName")
        .putNull("catelogName") // As Kylin spells it.
        .putNull("tableName")
        .put("precision", JdbcTypes.precision(type))
        .put("scale", JdbcTypes.scale(type))
        .put("columnType", JdbcTypes.code(type))
        .put("columnTypeName", type.toString())
        .put("caseSensitive", type.kind() == TypeKind.VARCHAR)
        .put("autoIncrement", false)
        .put("currency", false)
        .put("definitelyWritable", false)
        .put("signed", JdbcTypes.isNumber(type))
        .put("writable", false)
        .put("searchable", true)
        .put("readOnly", true);
  }

  private static long writeRows(JsonGenerator json, Result result, long from, long to, ZoneId zone)
      throws IOException {
    long seen = 0;
    for (Batch batch; seen < to && (batch = result.batches().next()) != null; ) {
      for (int row = 0; row < batch.size() && seen < to; row++) {
        if (seen++ >= from) {
          json.writeStartArray();
          for (int i = 0; i < result.columns().size(); i++) {
            Object value = batch.column(i).get(row);
            DataType type = result.columns().get(i).type();
            json.writeString(value == null ? null : TextForms.format(value, type, zone));
          }
          json.writeEndArray();
        }
      }
    }
    return Math.max(0, seen - from);
  }

  private static boolean isFromSource(JsonNode query) {
    return query.path("answered_by").asText().equals("source");
  }

  private static ObjectNode success(Caller caller, long rows) {
    JsonNode query = caller.objects(LAST_QUERY).path(0);
    ObjectNode outcome =
        Exchange.JSON
            .createObjectNode()
            .put("isException", false)
            .putNull("exceptionMessage")
            .put("resultRowCount", rows)
            .put("totalScanRows", query.path("rows_scanned").asLong(-1))
            .put("queryId", query.path("query_id").asText())
            .put("pushDown", isFromSource(query));
    ArrayNode realizations = outcome.putArray("realizations");
    String used = query.path("layouts").asText("");
    if (!used.isEmpty()) {
      String layouts =
          "SELECT model, layout_id, kind FROM sys.layouts"
              + " WHERE POSITION(', ' || model || ':' || CAST(layout_id AS VARCHAR) || ', ' IN ?) > 0";
      for (JsonNode layout : caller.objects(layouts, ", " + used + ", ")) {
        boolean aggregate = layout.path("kind").asText().equals("aggregate");
        realizations
            .addObject()
            .put("modelId", layout.path("model").asText())
            .put("modelAlias", layout.path("model").asText())
            .put("layoutId", layout.path("layout_id").asLong())
            .put("indexType", aggregate ? "Agg Index" : "Table Index")
            .put("valid", true)
            .put("partialMatchModel", false);
      }
    }
    return outcome;
  }

  private static ObjectNode failure(HaliteException failure) {
    ObjectNode outcome =
        Exchange.JSON
            .createObjectNode()
            .put("isException", true)
            .put("partial", false)
            .put("exceptionMessage", Problem.of(failure).toString())
            .put("resultRowCount", 0);
    outcome.putArray("realizations");
    return outcome;
  }

  private static void end(JsonGenerator json, ObjectNode outcome, long start) throws IOException {
    json.writeEndArray();
    outcome
        .put("affectedRowCount", 0)
        .put("hitExceptionCache", false)
        .put("storageCacheUsed", false)
        .put("duration", TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
    for (Map.Entry<String, JsonNode> field : outcome.properties()) {
      json.writeObjectField(field.getKey(), field.getValue());
    }
    json.writeEndObject();
    json.writeStringField("msg", "");
    json.writeEndObject();
    json.close();
  }
}
