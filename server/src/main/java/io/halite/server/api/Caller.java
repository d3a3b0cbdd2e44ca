package io.halite.server.api;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.expr.JavaValues;
import io.halite.engine.expr.TextForms;
import io.halite.engine.vector.Batch;
import io.halite.jdbc.Parameters;
import io.halite.server.core.Protocol;
import io.halite.server.core.ServerCore;
import io.halite.server.http.Exchange;
import io.halite.session.Session;
import io.halite.session.result.Result;
import io.halite.type.Column;
import io.halite.type.TypeKind;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A session of the request's user, for as long as the request lasts. */
final class Caller implements AutoCloseable {
  private final ServerCore core;
  private final Exchange exchange;
  private final Session session;

  Caller(ServerCore core, Exchange exchange, Map<String, String> settings) {
    this.core = core;
    this.exchange = exchange;
    session = core.connect(exchange.user(), settings);
  }

  Caller(ServerCore core, Exchange exchange) {
    this(core, exchange, Map.of());
  }

  ZoneId zone() {
    return session.settings().timeZone();
  }

  Result execute(String sql, List<@Nullable Literal> parameters) {
    return core.newStatement(session, Protocol.HTTP, exchange::clientIsGone)
        .execute(sql, parameters);
  }

  /** A short result, with an object for each row. */
  ArrayNode objects(String sql, Object... parameters) {
    ArrayNode objects = Exchange.JSON.createArrayNode();
    try (Result result = execute(sql, Parameters.of(parameters))) {
      for (Batch batch; (batch = result.batches().next()) != null; ) {
        for (int row = 0; row < batch.size(); row++) {
          ObjectNode object = objects.addObject();
          for (int i = 0; i < result.columns().size(); i++) {
            put(object, result.columns().get(i), batch.column(i).get(row));
          }
        }
      }
    }
    return objects;
  }

  private void put(ObjectNode object, Column column, @Nullable Object value) {
    if (value == null
        || column.type().isExact()
        || column.type().isFloating()
        || column.type().kind() == TypeKind.BOOLEAN) {
      object.set(column.name(), Exchange.JSON.valueToTree(JavaValues.toJava(value, column.type())));
    } else {
      object.put(column.name(), TextForms.format(value, column.type(), zone()));
    }
  }

  @Override
  public void close() {
    session.close();
  }
}
