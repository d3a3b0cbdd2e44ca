package io.halite.server.avatica;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.server.core.ServerCore;
import io.halite.server.http.Exchange;
import io.halite.server.http.HeldSessions;
import io.halite.server.http.Route;
import io.halite.session.Failures;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.List;
import org.apache.calcite.avatica.AvaticaSeverity;
import org.apache.calcite.avatica.metrics.noop.NoopMetricsSystem;
import org.apache.calcite.avatica.proto.Common.WireMessage;
import org.apache.calcite.avatica.proto.Requests;
import org.apache.calcite.avatica.remote.Handler.HandlerResponse;
import org.apache.calcite.avatica.remote.JsonHandler;
import org.apache.calcite.avatica.remote.JsonService;
import org.apache.calcite.avatica.remote.LocalService;
import org.apache.calcite.avatica.remote.ProtobufHandler;
import org.apache.calcite.avatica.remote.ProtobufTranslation;
import org.apache.calcite.avatica.remote.ProtobufTranslationImpl;
import org.apache.calcite.avatica.remote.Service;
import org.apache.calcite.avatica.remote.Service.ErrorResponse;

/**
 * Hands a request to Avatica's service, in whichever serialization it came. A client echoes each
 * statement's signature, from which Avatica would load a class by name, so that is cut out first.
 */
public final class AvaticaEndpoint implements Route.Endpoint {
  /** A protobuf message starts with a tag, a length, and its class's name. */
  private static final String PROTOBUF_NAME = "org.apache.calcite.";

  private final ServerCore core;
  private final HeldSessions<AvaticaSession> sessions;
  private final ProtobufTranslation protobuf = new ProtobufTranslationImpl();

  public AvaticaEndpoint(ServerCore core) {
    this.core = core;
    sessions = new HeldSessions<>(core, AvaticaSession::new, AvaticaSession::close);
  }

  public Route route() {
    return new Route("POST", "/", Route.Audience.USERS, this);
  }

  @Override
  public void serve(Exchange exchange) throws IOException {
    byte[] body = exchange.body();
    Service service = new LocalService(new ServedMeta(core, sessions, exchange));
    boolean binary =
        body.length > 2 + PROTOBUF_NAME.length()
            && new String(body, 2, PROTOBUF_NAME.length(), ISO_8859_1).equals(PROTOBUF_NAME);
    try {
      if (binary) {
        byte[] reply = answerProtobuf(service, body);
        exchange.output("application/octet-stream").write(reply);
      } else {
        byte[] reply = answerJson(service, body).getBytes(UTF_8);
        exchange.output(Exchange.JSON_TYPE).write(reply);
      }
    } catch (HaliteException failure) {
      // The stock client reads no other status, and would repeat the request for ever after a 503.
      exchange.status(HttpURLConnection.HTTP_INTERNAL_ERROR);
      ErrorResponse error = error(failure);
      exchange
          .output(binary ? "application/octet-stream" : Exchange.JSON_TYPE)
          .write(
              binary
                  ? protobuf.serializeResponse(error)
                  : JsonService.MAPPER.writeValueAsBytes(error));
    }
  }

  private byte[] answerProtobuf(Service service, byte[] body) {
    return new ProtobufHandler(service, protobuf, NoopMetricsSystem.getInstance()) {
      @Override
      public HandlerResponse<byte[]> convertToErrorResponse(Exception failure) {
        throw explain(failure);
      }
    }.apply(unsignedProtobuf(body)).getResponse();
  }

  private static String answerJson(Service service, byte[] body) {
    return new JsonHandler(service, NoopMetricsSystem.getInstance()) {
      @Override
      public HandlerResponse<String> convertToErrorResponse(Exception failure) {
        throw explain(failure);
      }
    }.apply(unsignedJson(body)).getResponse();
  }

  private static byte[] unsignedProtobuf(byte[] body) {
    try {
      WireMessage message = WireMessage.parseFrom(body);
      if (!message.getName().equals(Requests.ExecuteRequest.class.getName())) {
        return body;
      }
      Requests.ExecuteRequest.Builder request =
          Requests.ExecuteRequest.newBuilder().mergeFrom(message.getWrappedMessage());
      request.getStatementHandleBuilder().clearSignature();
      return message.toBuilder()
          .setWrappedMessage(request.build().toByteString())
          .build()
          .toByteArray();
    } catch (IOException malformed) {
      throw explain(malformed);
    }
  }

  private static String unsignedJson(byte[] body) {
    try {
      JsonNode request = Exchange.JSON.readTree(body);
      if (request.path("statementHandle") instanceof ObjectNode handle) {
        handle.remove("signature");
      }
      return request.toString();
    } catch (IOException malformed) {
      throw explain(malformed);
    }
  }

  /** What the engine throws is explained already, so anything else comes from the request. */
  private static HaliteException explain(Exception failure) {
    HaliteException explained = Failures.explain(failure);
    return explained.getCause() == failure && !(failure instanceof HaliteException)
        ? ErrorCode.PROTOCOL_VIOLATION.error(
            "The request is not one of Avatica's: " + failure.getClass().getSimpleName(), failure)
        : explained;
  }

  /** Avatica's own form would carry the stack trace. */
  private static ErrorResponse error(HaliteException failure) {
    return new ErrorResponse(
        List.of(),
        failure.getMessage(),
        ErrorResponse.UNKNOWN_ERROR_CODE,
        failure.code().sqlState(),
        AvaticaSeverity.ERROR,
        null);
  }
}
