package io.halite.server.page;

import static io.halite.server.http.Route.Audience.ANYONE;

import com.google.common.hash.Hashing;
import com.google.common.io.Files;
import com.google.common.io.Resources;
import io.halite.error.ErrorCode;
import io.halite.server.http.Exchange;
import io.halite.server.http.Refusal;
import io.halite.server.http.Route;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.webjars.WebJarVersionLocator;

/** The page's own files, and the few that it needs of its libraries. None of them holds data. */
public final class Page {
  /** No inline script or style, no other origin, and no markup but the templates' own. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
          + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types lit-html";

  private static final Pattern OWN_FILE = Pattern.compile("[a-z]+/[a-z-]+\\.(js|css|svg)");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html;charset=utf-8",
          "js", "text/javascript;charset=utf-8",
          "css", "text/css;charset=utf-8",
          "svg", "image/svg+xml");

  private record Library(String webJar, String path) {}

  private static final Map<String, Library> LIBRARIES =
      Map.of(
          "lib/lit-html.js", new Library("lit-html", "lit-html.js"),
          "lib/chart.js", new Library("chart.js", "dist/chart.umd.min.js"),
          "lib/codemirror.js", new Library("codemirror", "lib/codemirror.js"),
          "lib/codemirror.css", new Library("codemirror", "lib/codemirror.css"),
          "lib/sql-mode.js", new Library("codemirror", "mode/sql/sql.js"),
          "lib/json-mode.js", new Library("codemirror", "mode/javascript/javascript.js"),
          "lib/show-hint.js", new Library("codemirror", "addon/hint/show-hint.js"),
          "lib/matchbrackets.js", new Library("codemirror", "addon/edit/matchbrackets.js"),
          "lib/placeholder.js", new Library("codemirror", "addon/display/placeholder.js"));

  private final WebJarVersionLocator webJars = new WebJarVersionLocator();

  public List<Route> routes() {
    return List.of(
        new Route("GET", "/", ANYONE, Page::index),
        new Route("GET", "/page/{folder}/{file}", ANYONE, this::file));
  }

  private static void index(Exchange exchange) throws IOException {
    exchange.header("Content-Security-Policy", POLICY);
    exchange.header("Cross-Origin-Opener-Policy", "same-origin");
    send(exchange, Resources.getResource(Page.class, "index.html"));
  }

  private void file(Exchange exchange) throws IOException {
    URL file = find(exchange.variable(0) + "/" + exchange.variable(1));
    if (file == null) {
      throw new Refusal(
          HttpURLConnection.HTTP_NOT_FOUND,
          ErrorCode.UNDEFINED_OBJECT.error("The page has no such file"));
    }
    send(exchange, file);
  }

  private @Nullable URL find(String name) {
    Library library = LIBRARIES.get(name);
    if (library != null) {
      return Page.class.getResource("/" + webJars.fullPath(library.webJar(), library.path()));
    }
    return OWN_FILE.matcher(name).matches() ? Page.class.getResource(name) : null;
  }

  /** A browser may keep a file, but asks each time whether it is still the server's. */
  private static void send(Exchange exchange, URL file) throws IOException {
    byte[] content = Resources.toByteArray(file);
    String tag = "\"" + Hashing.murmur3_128().hashBytes(content) + "\"";
    exchange.header("Cache-Control", "no-cache");
    exchange.header("ETag", tag);
    if (tag.equals(exchange.requestHeader("If-None-Match"))) {
      exchange.status(HttpURLConnection.HTTP_NOT_MODIFIED);
    } else {
      String extension = Files.getFileExtension(file.getPath());
      exchange.output(TYPES.getOrDefault(extension, "text/plain")).write(content);
    }
  }
}
