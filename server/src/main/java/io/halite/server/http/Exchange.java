package io.halite.server.http;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.halite.access.User;
import io.halite.error.ErrorCode;
import io.halite.server.core.ServerLimits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.eclipse.jetty.http.HttpCookie;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.jspecify.annotations.Nullable;

/**
 * One request and its reply. The reply is held back until it ends or outgrows a buffer, so a short
 * one is a single write, and an early failure can still have its own status.
 */
public final class Exchange implements AutoCloseable {
  public static final String JSON_TYPE = "application/json";
  public static final JsonMapper JSON =
      JsonMapper.builder(
              new JsonFactoryBuilder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxNestingDepth(64).build())
                  .build())
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private static final int HELD_BYTES = 64 << 10;

  private final Request request;
  private final Response response;
  private final ServerLimits limits;
  private final EndPoint socket;
  private final Presence presence;
  private final ByteArrayOutputStream held = new ByteArrayOutputStream();
  private final List<Runnable> endings = new ArrayList<>();
  private List<String> variables = List.of();
  private @Nullable User user;

  Exchange(Request request, Response response, ServerLimits limits) {
    this.request = request;
    this.response = response;
    this.limits = limits;
    socket = request.getConnectionMetaData().getConnection().getEndPoint();
    presence = new Presence(socket);
  }

  void setVariables(List<String> values) {
    variables = values;
  }

  void setUser(User loggedIn) {
    user = loggedIn;
    socket.setIdleTimeout(limits.idleTime().toMillis());
  }

  /** Only on a route that needs a login. */
  public User user() {
    return Objects.requireNonNull(user);
  }

  /** What stood for the route's variable with this number, from 0. */
  public String variable(int index) {
    return variables.get(index);
  }

  public @Nullable String queryParameter(String name) {
    return Request.extractQueryParameters(request).getValue(name);
  }

  public @Nullable String requestHeader(String name) {
    return request.getHeaders().get(name);
  }

  Request request() {
    return request;
  }

  void setCookie(HttpCookie cookie) {
    Response.addCookie(response, cookie);
  }

  /** The media types that the client takes, best first. */
  public List<String> accepted() {
    return request.getHeaders().getQualityCSV(HttpHeader.ACCEPT);
  }

  public boolean hasContentType(String type) {
    String given = request.getHeaders().get(HttpHeader.CONTENT_TYPE);
    return given != null && given.split(";", 2)[0].strip().equalsIgnoreCase(type);
  }

  /** It can be read once, and only then can {@link #clientIsGone} tell. */
  public byte[] body() throws IOException {
    checkSize(request.getLength());
    int wanted = request.getLength() < 0 ? limits.requestBytes() : (int) request.getLength();
    var input = Content.Source.asInputStream(request);
    byte[] body = input.readNBytes(wanted);
    checkSize(body.length + (input.read() < 0 ? 0L : 1L));
    presence.watch();
    return body;
  }

  private void checkSize(long bytes) {
    if (bytes > limits.requestBytes()) {
      throw new Refusal(
          HttpStatus.PAYLOAD_TOO_LARGE_413,
          ErrorCode.LIMIT_EXCEEDED.error(
              "The request is past the server's limit of " + limits.requestBytes() + " bytes"));
    }
  }

  /** The body, where none counts as an empty object. */
  public ObjectNode json() throws IOException {
    byte[] body = body();
    if (body.length == 0) {
      return JSON.createObjectNode();
    }
    if (!hasContentType(JSON_TYPE)) {
      throw new Refusal(
          HttpStatus.UNSUPPORTED_MEDIA_TYPE_415,
          ErrorCode.NOT_SUPPORTED.error("The body needs the header Content-Type: " + JSON_TYPE));
    }
    try {
      JsonNode tree = JSON.readTree(body);
      if (tree instanceof ObjectNode object) {
        return object;
      }
      throw ErrorCode.INVALID_TEXT.error("The body must be a JSON object");
    } catch (JacksonException malformed) {
      throw ErrorCode.INVALID_TEXT.error(
          "The body is not JSON: " + malformed.getOriginalMessage(), malformed);
    }
  }

  /** Any thread may ask. */
  public boolean clientIsGone() {
    return presence.isGone();
  }

  EndPoint socket() {
    return socket;
  }

  /** Runs when the endpoint has returned or failed. */
  void atEnd(Runnable action) {
    endings.add(action);
  }

  public void status(int status) {
    response.setStatus(status);
  }

  public void header(String name, String value) {
    response.getHeaders().put(name, value);
  }

  public void reply(Object json) throws IOException {
    output(JSON_TYPE).write(JSON.writeValueAsBytes(json));
  }

  /** Starts the body, in place of any that is held back. Flushing or closing it does nothing. */
  public OutputStream output(String contentType) {
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, contentType);
    held.reset();
    return new OutputStream() {
      @Override
      public void write(int value) {
        held.write(value);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        if (held.size() >= HELD_BYTES) {
          send(false);
        }
        held.write(bytes, offset, length);
      }
    };
  }

  /** Whether the status has been sent, so that a failure can only be told in the body. */
  public boolean hasBegun() {
    return response.isCommitted();
  }

  void flush() throws IOException {
    send(false);
  }

  void finish() throws IOException {
    close();
    // A client that sends its next request early has lost some of it, and must send it again.
    boolean reusable = presence.stopWatching();
    if (!hasBegun()) {
      skipBody();
    }
    send(true);
    if (!reusable) {
      socket.close();
    }
  }

  /** A body that is left unread costs the socket, and the client must be told so in the reply. */
  private void skipBody() throws IOException {
    if (request.getLength() > 0 && request.getLength() <= HELD_BYTES) {
      Content.Source.consumeAll(request);
    }
    if (!request.consumeAvailable()) {
      response.getHeaders().put(HttpHeader.CONNECTION, "close");
    }
  }

  private void send(boolean last) throws IOException {
    Content.Sink.write(response, last, ByteBuffer.wrap(held.toByteArray()));
    held.reset();
  }

  @Override
  public void close() {
    boolean unused = presence.stopWatching();
    endings.forEach(Runnable::run);
    endings.clear();
  }
}
