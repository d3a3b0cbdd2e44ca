package io.halite.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.halite.engine.vector.Batch;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.jdbc.Parameters;
import io.halite.server.ServerCore;
import io.halite.server.http.Exchange;
import io.halite.server.http.Problem;
import io.halite.server.http.Route;
import io.halite.session.Result;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.LinkedHashMap;
import java.util.Map;

/** Runs one statement, and streams its rows. */
record Queries(ServerCore core) implements Route.Endpoint {
  @Override
  public void serve(Exchange exchange) throws IOException {
    Fields request = read(exchange).only("sql", "parameters", "settings");
    ResultFormat format = ResultFormat.wantedBy(exchange);
    Object[] values = Exchange.JSON.convertValue(request.array("parameters"), Object[].class);
    try (Caller caller = new Caller(core, exchange, settings(request.object("settings")));
        Result result =
            caller.execute(
                request.requiredText("sql"),
                Parameters.of(values == null ? new Object[0] : values));
        ResultWriter writer = format.start(exchange, result.columns(), caller.zone())) {
      try {
        for (Batch batch; (batch = result.batches().next()) != null; ) {
          writer.write(batch);
        }
      } catch (HaliteException failure) {
        writer.fail(Problem.of(failure));
        throw failure;
      }
      writer.finish();
    }
  }

  private static Fields read(Exchange exchange) throws IOException {
    if (!exchange.hasContentType("application/sql")) {
      return new Fields(exchange.json());
    }
    try {
      String sql = UTF_8.newDecoder().decode(ByteBuffer.wrap(exchange.body())).toString();
      return new Fields(Exchange.JSON.createObjectNode().put("sql", sql));
    } catch (CharacterCodingException malformed) {
      throw ErrorCode.INVALID_ENCODING.error("The body is not UTF-8 text", malformed);
    }
  }

  private static Map<String, String> settings(JsonNode given) {
    Map<String, String> settings = new LinkedHashMap<>();
    given.properties().forEach(each -> settings.put(each.getKey(), each.getValue().asText()));
    return settings;
  }
}
