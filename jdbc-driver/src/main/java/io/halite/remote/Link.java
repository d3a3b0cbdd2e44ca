package io.halite.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.Closeables;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.time.Duration;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.util.Timeout;

/** One socket to a server, for one request at a time. Any thread may close it. */
final class Link {
  /** Checking takes a millisecond, so a socket that was in use this recently is trusted. */
  private static final Duration FRESH = Duration.ofSeconds(1);

  private final ServerAddress server;
  private final Socket socket = new Socket();
  private final DefaultBHttpClientConnection http =
      new DefaultBHttpClientConnection(Http1Config.DEFAULT);
  private boolean keptAlive;
  private boolean sized;
  private long lastUse;

  Link(ServerAddress server) {
    this.server = server;
  }

  /** Gives the reply's body, or throws the server's error. Nothing is ever sent twice. */
  InputStream post(byte[] body, int timeoutMillis) throws IOException {
    keptAlive = false;
    if (!http.isOpen()) {
      http.bind(server.connect(socket));
    }
    http.setSocketTimeout(Timeout.ofMilliseconds(timeoutMillis));
    ClassicHttpRequest request = new BasicClassicHttpRequest("POST", Wire.PATH);
    request.addHeader(HttpHeaders.HOST, server);
    request.addHeader(HttpHeaders.AUTHORIZATION, server.authorization());
    request.addHeader(HttpHeaders.CONTENT_TYPE, Wire.CONTENT_TYPE);
    request.addHeader(HttpHeaders.CONTENT_LENGTH, body.length);
    request.setEntity(new ByteArrayEntity(body, null));
    try {
      http.sendRequestHeader(request);
      sendBody(request);
      ClassicHttpResponse response = http.receiveResponseHeader();
      if (response == null) {
        throw new IOException("it closed the connection" + server.hint());
      }
      http.receiveResponseEntity(response);
      return body(response);
    } catch (HttpException failure) {
      throw new IOException("its reply is not HTTP" + server.hint(), failure);
    }
  }

  private void sendBody(ClassicHttpRequest request) throws HttpException, IOException {
    try {
      http.sendRequestEntity(request);
      http.flush();
    } catch (IOException cutOff) {
      // A server hangs up on a body that is too large, and its reply says so.
      if (!http.isDataAvailable(Timeout.ONE_MILLISECOND)) {
        throw cutOff;
      }
    }
  }

  private InputStream body(ClassicHttpResponse response) throws IOException {
    HttpEntity entity = response.getEntity();
    String type = entity.getContentType();
    sized = entity.getContentLength() >= 0;
    if (response.getCode() == HttpStatus.SC_OK && Wire.CONTENT_TYPE.equals(type)) {
      keptAlive = !response.containsHeader(HttpHeaders.CONNECTION);
      return entity.getContent();
    }
    if ("application/json".equals(type)) {
      JsonNode error =
          new ObjectMapper().readTree(entity.getContent().readAllBytes()).path("error");
      if (error.has("sqlstate")) {
        keptAlive = !response.containsHeader(HttpHeaders.CONNECTION);
        throw Wire.error(error.path("sqlstate").asText(), error.path("message").asText());
      }
    }
    throw new IOException("it answered with HTTP " + response.getCode() + ", and not as Halite");
  }

  /** Whether the server had the whole reply before it sent any. */
  boolean hasWholeReply() {
    return sized;
  }

  /** Notes that a reply has been read to its end, and tells whether another may follow. */
  boolean rest() {
    lastUse = System.nanoTime();
    return keptAlive;
  }

  boolean isStale() {
    try {
      return System.nanoTime() - lastUse > FRESH.toNanos() && http.isStale();
    } catch (IOException closed) {
      return true;
    }
  }

  void close() {
    try {
      Closeables.close(socket, /* swallowIOException= */ true);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }
}
