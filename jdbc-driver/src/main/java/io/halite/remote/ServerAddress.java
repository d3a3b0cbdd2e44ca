package io.halite.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.halite.error.ErrorCode;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URISyntaxException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.sql.DriverManager;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Where a server is, and how to get in. It is no record, which would print the password. */
public final class ServerAddress {
  /** The keys that the driver reads. Any other is a setting, for the server to check. */
  public static final List<String> KEYS =
      List.of("user", "password", "tls", "trust_store", "trust_store_password");

  private static final int USUAL_LOGIN_SECONDS = 30;

  private final String host;
  private final int port;
  private final String authorization;
  private final @Nullable SSLContext tls;

  /**
   * @param place {@code //host[:port]}
   */
  ServerAddress(String place, Map<String, String> keys) {
    URI uri = parse(place);
    host = uri.getHost();
    port = uri.getPort() < 0 ? Wire.DEFAULT_PORT : uri.getPort();
    String user = keys.getOrDefault("user", "");
    if (user.isEmpty()) {
      throw ErrorCode.INVALID_AUTHORIZATION.error("A server needs a user and a password");
    }
    byte[] credential = (user + ":" + keys.getOrDefault("password", "")).getBytes(UTF_8);
    authorization = "Basic " + Base64.getEncoder().encodeToString(credential);
    tls = tls(keys);
  }

  private static URI parse(String place) {
    String form = "The URL must be jdbc:halite://host[:port][;key=value…]";
    try {
      URI uri = new URI(place);
      if (uri.getHost() == null
          || uri.getPort() > 0xFFFF
          || uri.getUserInfo() != null
          || uri.getQuery() != null
          || uri.getPath().length() > 1) {
        throw ErrorCode.INVALID_ARGUMENT.error(form);
      }
      return uri;
    } catch (URISyntaxException malformed) {
      throw ErrorCode.INVALID_ARGUMENT.error(form + ": " + malformed.getReason());
    }
  }

  private static @Nullable SSLContext tls(Map<String, String> keys) {
    String store = keys.get("trust_store");
    String wanted = keys.getOrDefault("tls", String.valueOf(store != null));
    if (wanted.equalsIgnoreCase("false")) {
      return null;
    } else if (!wanted.equalsIgnoreCase("true")) {
      throw ErrorCode.INVALID_ARGUMENT.error("tls is true or false, not " + wanted);
    }
    try {
      if (store == null) {
        return SSLContext.getDefault();
      }
      String password = keys.get("trust_store_password");
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(
          KeyStore.getInstance(new File(store), password == null ? null : password.toCharArray()));
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (IOException | GeneralSecurityException | IllegalArgumentException failure) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "The trust store " + store + " cannot be used: " + failure.getMessage(), failure);
    }
  }

  static int loginMillis() {
    int seconds = DriverManager.getLoginTimeout();
    return 1000 * (seconds > 0 ? seconds : USUAL_LOGIN_SECONDS);
  }

  /** For a reply that is none. */
  String hint() {
    return tls == null ? "; a server with TLS needs tls=true" : "";
  }

  String authorization() {
    return authorization;
  }

  /** Connects the socket, and gives it or the TLS over it. */
  Socket connect(Socket plain) throws IOException {
    plain.setTcpNoDelay(true);
    plain.setKeepAlive(true);
    plain.setSoTimeout(loginMillis());
    plain.connect(new InetSocketAddress(host, port), loginMillis());
    if (tls == null) {
      return plain;
    }
    SSLSocket secure = (SSLSocket) tls.getSocketFactory().createSocket(plain, host, port, true);
    SSLParameters parameters = secure.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    secure.setSSLParameters(parameters);
    secure.startHandshake();
    return secure;
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
