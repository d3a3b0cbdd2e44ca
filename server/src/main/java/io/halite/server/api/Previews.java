package io.halite.server.api;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.halite.engine.expr.TextForms;
import io.halite.engine.vector.Batch;
import io.halite.error.ErrorCode;
import io.halite.server.core.ServerCore;
import io.halite.server.http.Exchange;
import io.halite.server.http.Route;
import io.halite.session.result.Result;
import java.io.IOException;
import java.time.ZoneId;

/**
 * A statement's first rows, and how it was answered. The cells are text, since a browser would
 * round a number of more than 15 digits.
 */
record Previews(ServerCore core) implements Route.Endpoint {
  private static final int MOST_ROWS = 50_000;
  private static final int MOST_CHARACTERS = 16 << 20;

  @Override
  public void serve(Exchange exchange) throws IOException {
    Fields request =
        new Fields(exchange.json()).only("sql", "parameters", "settings", "max_rows", "report");
    long wanted = request.count("max_rows");
    if (wanted > MOST_ROWS) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "A preview has at most " + MOST_ROWS + " rows; /api/query gives them all");
    }
    boolean report = request.flag("report");
    ObjectNode reply = Exchange.JSON.createObjectNode();
    try (Caller caller = new Caller(core, exchange, request.settings())) {
      try (Result result = caller.execute(request.requiredText("sql"), request.parameters())) {
        ArrayNode columns = reply.putArray("columns");
        result
            .columns()
            .forEach(
                column ->
                    columns
                        .addObject()
                        .put("name", column.name())
                        .put("type", column.type().toString()));
        if (result.partial() != null) {
          reply.put("warning", result.partial().message());
        }
        ArrayNode rows = reply.putArray("rows");
        reply.put("complete", fill(rows, result, wanted == 0 ? MOST_ROWS : wanted, caller.zone()));
      }
      if (report) {
        reply.set("report", caller.objects("SELECT * FROM sys.last_query").get(0));
      }
    }
    exchange.reply(reply);
  }

  /** Tells whether those were all the rows. */
  private static boolean fill(ArrayNode rows, Result result, long most, ZoneId zone) {
    long characters = 0;
    for (Batch batch; (batch = result.batches().next()) != null; ) {
      for (int row = 0; row < batch.size(); row++) {
        if (rows.size() == most || characters > MOST_CHARACTERS) {
          return false;
        }
        ArrayNode cells = rows.addArray();
        for (int i = 0; i < result.columns().size(); i++) {
          Object value = batch.column(i).get(row);
          String text =
              value == null ? null : TextForms.format(value, result.columns().get(i).type(), zone);
          cells.add(text);
          // Even an empty cell takes room.
          characters += 4 + (text == null ? 0 : text.length());
        }
      }
    }
    return true;
  }
}
