package io.halite.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.halite.engine.vector.Batch;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.server.core.ServerCore;
import io.halite.server.http.Exchange;
import io.halite.server.http.Problem;
import io.halite.server.http.Route;
import io.halite.session.result.Result;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/** Runs one statement, and streams its rows. */
record Queries(ServerCore core) implements Route.Endpoint {
  @Override
  public void serve(Exchange exchange) throws IOException {
    Fields request = read(exchange).only("sql", "parameters", "settings");
    ResultFormat format = ResultFormat.wantedBy(exchange);
    try (Caller caller = new Caller(core, exchange, request.settings());
        Result result = caller.execute(request.requiredText("sql"), request.parameters());
        ResultWriter writer = format.start(exchange, result, caller.zone())) {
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
}
