package io.halite.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import io.halite.access.User;
import io.halite.error.ErrorCode;
import io.halite.server.core.ServerCore;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.eclipse.jetty.http.HttpCookie;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/**
 * The logins of browsers. Each has two secrets, and a request needs both. One is in a cookie, which
 * no script can read. The other is in a header, which no other site can make a browser send, and
 * which a browser does not hand to the host's other ports as it does a cookie.
 */
public final class BrowserLogins {
  public static final String TOKEN_HEADER = "Halite-Token";
  static final Duration LONGEST = Duration.ofHours(12);
  static final int MOST_PER_USER = 32;
  private static final int SECRET_BYTES = 32;

  record Secrets(String cookie, String token) {
    HashCode digest() {
      return Hashing.sha256().hashString(cookie + "\n" + token, UTF_8);
    }
  }

  private record Login(User user, long openedAt, long usedAt) {}

  private final ServerCore core;
  private final LongSupplier nanoClock;
  private final SecureRandom random = new SecureRandom();

  /** The least recently used comes first. */
  private final Map<HashCode, Login> logins = new LinkedHashMap<>();

  public BrowserLogins(ServerCore core, LongSupplier nanoClock) {
    this.core = core;
    this.nanoClock = nanoClock;
  }

  /** Sets the cookie for the request's user, and gives the token. */
  public String logIn(Exchange exchange) {
    Secrets secrets = open(exchange.user());
    exchange.setCookie(cookie(exchange.request(), secrets.cookie()).build());
    return secrets.token();
  }

  public synchronized void logOut(Exchange exchange) {
    logins.remove(shownBy(exchange.request()).digest());
    exchange.setCookie(cookie(exchange.request(), "").maxAge(0).build());
  }

  static boolean comesFromPage(Request request) {
    return request.getHeaders().contains(TOKEN_HEADER);
  }

  User admit(Request request) {
    User user = use(shownBy(request));
    if (user == null) {
      throw ErrorCode.INVALID_AUTHORIZATION.error("The login has ended; log in again");
    }
    return user;
  }

  synchronized Secrets open(User user) {
    logins.values().removeIf(this::hasEnded);
    List<HashCode> own =
        logins.entrySet().stream()
            .filter(entry -> entry.getValue().user().equals(user))
            .map(Map.Entry::getKey)
            .toList();
    if (own.size() >= MOST_PER_USER) {
      logins.remove(own.get(0));
    }
    Secrets secrets = new Secrets(secret(), secret());
    long now = nanoClock.getAsLong();
    logins.put(secrets.digest(), new Login(user, now, now));
    return secrets;
  }

  synchronized @Nullable User use(Secrets secrets) {
    HashCode key = secrets.digest();
    Login login = logins.remove(key);
    if (login == null || hasEnded(login)) {
      return null;
    }
    logins.put(key, new Login(login.user(), login.openedAt(), nanoClock.getAsLong()));
    return login.user();
  }

  private boolean hasEnded(Login login) {
    long now = nanoClock.getAsLong();
    return now - login.openedAt() > LONGEST.toNanos()
        || now - login.usedAt() > core.settings().limits().idleTime().toNanos()
        || !core.accounts().isCurrent(login.user());
  }

  private String secret() {
    byte[] bytes = new byte[SECRET_BYTES];
    random.nextBytes(bytes);
    return BaseEncoding.base64Url().omitPadding().encode(bytes);
  }

  private static Secrets shownBy(Request request) {
    String name = cookieName(request);
    String cookie =
        Request.getCookies(request).stream()
            .filter(given -> given.getName().equals(name))
            .map(HttpCookie::getValue)
            .findFirst()
            .orElse("");
    return new Secrets(cookie, String.valueOf(request.getHeaders().get(TOKEN_HEADER)));
  }

  private static HttpCookie.Builder cookie(Request request, String value) {
    return HttpCookie.build(cookieName(request), value)
        .path("/api")
        .httpOnly(true)
        .sameSite(HttpCookie.SameSite.STRICT)
        .secure(request.isSecure());
  }

  /** Two servers on one host share a browser's cookies. */
  private static String cookieName(Request request) {
    return "halite-" + Request.getServerPort(request);
  }
}
