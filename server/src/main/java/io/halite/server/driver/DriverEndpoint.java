package io.halite.server.driver;

import static io.halite.remote.Wire.members;
import static io.halite.remote.Wire.text;

import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.expr.value.ValueCodec;
import io.halite.engine.spill.BatchCodec;
import io.halite.engine.vector.Batch;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.jdbc.LocalBackend;
import io.halite.remote.Wire;
import io.halite.remote.Wire.Frame;
import io.halite.remote.Wire.Operation;
import io.halite.server.core.Protocol;
import io.halite.server.core.ServedStatement;
import io.halite.server.core.ServerCore;
import io.halite.server.http.Exchange;
import io.halite.server.http.HeldSessions;
import io.halite.server.http.Route;
import io.halite.session.Backend;
import io.halite.session.result.Description;
import io.halite.session.result.Result;
import io.halite.type.Bytes;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Answers Halite's own driver. */
public final class DriverEndpoint implements Route.Endpoint {
  private final ServerCore core;
  private final HeldSessions<LocalBackend> sessions;

  public DriverEndpoint(ServerCore core) {
    this.core = core;
    sessions = new HeldSessions<>(core, LocalBackend::new, Backend::close);
  }

  public Route route() {
    return new Route("POST", Wire.PATH, Route.Audience.USERS, this);
  }

  @Override
  public void serve(Exchange exchange) throws IOException {
    byte[] body = exchange.body();
    try {
      List<?> request = ValueCodec.decode(new Bytes(body));
      if (Wire.number(request.get(0)) != Wire.VERSION) {
        throw ErrorCode.PROTOCOL_VIOLATION.error(
            "The driver is of another version of Halite than the server");
      }
      Operation operation = Operation.valueOf(text(request.get(1)));
      serve(exchange, operation, text(request.get(2)), members(request.get(3)));
    } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException bad) {
      throw Wire.malformed();
    }
  }

  private void serve(Exchange exchange, Operation operation, String id, List<?> arguments)
      throws IOException {
    LocalBackend backend =
        operation == Operation.OPEN
            ? sessions.open(exchange, id, settings(arguments))
            : sessions.use(exchange, id);
    DataOutputStream out = new DataOutputStream(exchange.output(Wire.CONTENT_TYPE));
    List<?> answer =
        switch (operation) {
          case OPEN -> List.of(backend.userName(), backend.isReadOnly() ? 1L : 0L);
          case PING -> List.of();
          case CLOSE -> {
            sessions.close(exchange, id);
            yield List.of();
          }
          case EXECUTE -> {
            execute(exchange, backend, arguments, out);
            yield null;
          }
          case DESCRIBE -> {
            Description found =
                statement(exchange, backend)
                    .describe(text(arguments.get(0)), parameters(arguments));
            yield List.of(
                Wire.ofColumns(found.columns()),
                found.parameters().stream().map(Wire::ofType).toList());
          }
          case SET_SCHEMA -> {
            backend.setSchema(arguments.get(0) == null ? null : text(arguments.get(0)));
            yield List.of();
          }
          case SCHEMAS -> backend.schemas();
          case RELATIONS ->
              backend.relations().stream()
                  .map(each -> List.of(Wire.ofName(each.name()), each.kind().name()))
                  .toList();
          case COLUMNS ->
              backend.columns(Wire.each(arguments, Wire::toName)).stream()
                  .map(Wire::ofColumns)
                  .toList();
          case INDEXES ->
              backend.indexes().stream()
                  .map(each -> List.of(Wire.ofName(each.table()), each.name(), each.column()))
                  .toList();
        };
    if (answer != null) {
      begin(out, backend, answer);
    }
  }

  private static Map<String, String> settings(List<?> pairs) {
    Map<String, String> settings = new LinkedHashMap<>();
    pairs.forEach(pair -> settings.put(text(members(pair).get(0)), text(members(pair).get(1))));
    return settings;
  }

  private static List<@Nullable Literal> parameters(List<?> arguments) {
    return Wire.toParameters(arguments.get(1));
  }

  private ServedStatement statement(Exchange exchange, LocalBackend backend) {
    return core.newStatement(backend.session(), Protocol.JDBC, exchange::clientIsGone);
  }

  private void execute(
      Exchange exchange, LocalBackend backend, List<?> arguments, DataOutputStream out)
      throws IOException {
    long maxRows = Wire.number(arguments.get(2));
    long wanted = maxRows > 0 ? maxRows : Long.MAX_VALUE;
    try (Result result =
        statement(exchange, backend).execute(text(arguments.get(0)), parameters(arguments))) {
      Double percent = result.partial() == null ? null : result.partial().scannedPercent();
      begin(out, backend, Wire.list(Wire.ofColumns(result.columns()), percent));
      try {
        for (Batch batch; wanted > 0 && (batch = result.batches().next()) != null; ) {
          BatchCodec encoded = new BatchCodec(batch.slice(0, (int) Math.min(wanted, batch.size())));
          write(out, Frame.BATCH, encoded.bytes(), encoded.length());
          wanted -= batch.size();
        }
        write(out, Frame.END, List.of());
      } catch (HaliteException failure) {
        write(out, Frame.ERROR, Wire.list(failure.code().sqlState(), failure.getMessage()));
      }
    }
  }

  private static void begin(DataOutputStream out, Backend backend, List<?> answer)
      throws IOException {
    write(out, Frame.VALUES, List.of(backend.timeZone().getId(), backend.schema(), answer));
  }

  private static void write(DataOutputStream out, Frame frame, List<?> values) throws IOException {
    byte[] bytes = ValueCodec.encode(values).array();
    write(out, frame, bytes, bytes.length);
  }

  private static void write(DataOutputStream out, Frame frame, byte[] bytes, int length)
      throws IOException {
    out.writeByte(frame.ordinal());
    out.writeInt(length);
    out.write(bytes, 0, length);
  }
}
