package io.halite.server.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.halite.engine.expr.TextForms;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.server.core.ServerCore;
import io.halite.server.http.Exchange;
import io.halite.server.http.Refusal;
import io.halite.table.Names;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.Map;

/** {@code /api/models}. */
record Models(ServerCore core) {
  void list(Exchange exchange) throws IOException {
    try (Caller caller = new Caller(core, exchange)) {
      exchange.reply(Map.of("models", caller.objects("SELECT * FROM sys.models")));
    }
  }

  void show(Exchange exchange) throws IOException {
    try (Caller caller = new Caller(core, exchange)) {
      exchange.reply(describe(caller, exchange.variable(0)));
    }
  }

  void save(Exchange exchange) throws IOException {
    String name = exchange.variable(0);
    ObjectNode definition = exchange.json();
    definition.putIfAbsent("name", definition.textNode(name));
    if (!Names.same(name, new Fields(definition).requiredText("name"))) {
      throw ErrorCode.INVALID_ARGUMENT.error("The model's name is not the one in the path");
    }
    try (Caller caller = new Caller(core, exchange)) {
      caller.objects(
          "CREATE OR REPLACE MODEL FROM JSON " + TextForms.literal(definition.toString()));
      exchange.reply(describe(caller, name));
    }
  }

  void drop(Exchange exchange) {
    try (Caller caller = new Caller(core, exchange)) {
      caller.objects("DROP MODEL " + quotedName(caller, exchange.variable(0)));
      exchange.status(HttpURLConnection.HTTP_NO_CONTENT);
    }
  }

  static String quotedName(Caller caller, String name) {
    return Names.quote(find(caller, name).path("model").asText());
  }

  private static ObjectNode describe(Caller caller, String given) throws IOException {
    ObjectNode model = find(caller, given);
    String name = model.path("model").asText();
    ObjectNode reply = Exchange.JSON.createObjectNode();
    reply.set("model", model);
    try {
      JsonNode shown = caller.objects("SHOW CREATE MODEL " + Names.quote(name));
      reply.set("definition", Exchange.JSON.readTree(shown.path(0).path("definition").asText()));
    } catch (HaliteException failure) {
      // One may build or use a model without the right to see every column that it names.
      if (failure.code() != ErrorCode.PERMISSION_DENIED) {
        throw failure;
      }
    }
    reply.set("layouts", caller.objects("SELECT * FROM sys.layouts WHERE model = ?", name));
    reply.set("segments", caller.objects("SELECT * FROM sys.segments WHERE model = ?", name));
    return reply;
  }

  private static ObjectNode find(Caller caller, String name) {
    for (JsonNode model : caller.objects("SELECT * FROM sys.models")) {
      if (Names.same(model.path("model").asText(), name)) {
        return (ObjectNode) model;
      }
    }
    throw new Refusal(
        HttpURLConnection.HTTP_NOT_FOUND,
        ErrorCode.UNDEFINED_OBJECT.error("There is no model " + Names.quote(name)));
  }
}
