package io.halite.server.page;

import static io.halite.server.testing.Served.ADMIN;
import static io.halite.server.testing.Served.json;
import static io.halite.server.testing.Served.send;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.halite.server.http.BrowserLogins;
import io.halite.server.testing.Served;
import io.halite.server.testing.WithServer;
import io.halite.testing.Client;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the server does for the page, as HTTP. */
class PageTest extends WithServer {
  private static final Pattern REFERENCE =
      Pattern.compile("(?:(?:src|href)=\"(?=page/)|from ')([^\"']+)");

  private record Login(String cookie, String token) {}

  @BeforeEach
  void startServer() throws Exception {
    start(new Served(folder, "guest"));
  }

  private HttpResponse<String> logIn(String user, String password) throws Exception {
    return send(
        served
            .request(null, "POST", "/api/login", "")
            .header("Authorization", Served.basic(user, password))
            .header(BrowserLogins.TOKEN_HEADER, "none"));
  }

  private Login logIn(String user) throws Exception {
    HttpResponse<String> reply = logIn(user, Served.password(user));
    String cookie = reply.headers().firstValue("Set-Cookie").orElseThrow();
    assertThat(cookie).contains("; HttpOnly", "; SameSite=Strict", "; Path=/api");
    return new Login(cookie.substring(0, cookie.indexOf(';')), json(reply).path("token").asText());
  }

  private HttpRequest.Builder as(Login login, String method, String path, String body) {
    return served
        .request(null, method, path, body)
        .header("Cookie", login.cookie())
        .header(BrowserLogins.TOKEN_HEADER, login.token());
  }

  private int status(Login login) throws Exception {
    return send(as(login, "GET", "/api/login", "")).statusCode();
  }

  @Test
  void thePageQuotesEveryReservedWord() throws Exception {
    String script = send(served.request(null, "GET", "/page/core/sql.js", "")).body();
    List<String> keywords = List.of(script.split("`", -1)[1].strip().split("\\s+", -1));
    assertThat(keywords)
        .contains("CURRENT_DATE")
        .containsAll(run("SELECT UPPER(word) FROM pg_get_keywords()"));
  }

  @Test
  void aLoginNeedsBothItsSecretsAndItsOwnOriginAndEnds() throws Exception {
    Login admin = logIn(ADMIN);
    Login guest = logIn("guest");
    String drop = Served.query("DROP TABLE t");
    assertThat(send(as(guest, "GET", "/api/login", "")).body())
        .contains("\"guest\"", "\"admin\":false");
    assertThat(send(as(guest, "POST", "/api/preview", drop)).statusCode()).isEqualTo(403);
    assertThat(status(new Login(admin.cookie(), guest.token()))).isEqualTo(401);
    assertThat(status(new Login("other=1", admin.token()))).isEqualTo(401);
    // All that another site's form can make a browser send.
    var forged = served.request(null, "POST", "/api/query", drop).header("Cookie", admin.cookie());
    assertThat(send(forged).statusCode()).isEqualTo(401);
    var foreign = as(admin, "POST", "/api/query", drop).header("Origin", "http://127.0.0.1:1");
    assertThat(send(foreign).statusCode()).isEqualTo(403);
    assertThat(run("SELECT COUNT(*) FROM t")).containsExactly("1000");
    assertThat(send(as(admin, "POST", "/api/login", "")).statusCode()).isEqualTo(401);

    HttpResponse<String> wrong = logIn(ADMIN, "a guess");
    assertThat(wrong.statusCode()).isEqualTo(401);
    assertThat(wrong.headers().map()).doesNotContainKeys("set-cookie", "www-authenticate");
    assertThat(send(as(admin, "GET", "/metrics", "")).body())
        .containsPattern("(?m)^halite_\\w*login\\w* 1");

    send(as(admin, "DELETE", "/api/login", ""));
    assertThat(List.of(status(admin), status(guest))).containsExactly(401, 200);
    run("ALTER USER guest PASSWORD NULL");
    assertThat(status(guest)).isEqualTo(401);
  }

  @Test
  void everyFileThatThePageNamesIsServedAndNoOther() throws Exception {
    HttpResponse<String> index = served.send(null, "GET", "/", "");
    assertThat(index.headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
        .doesNotContain("unsafe", "*", "http");
    Set<URI> seen = new HashSet<>();
    Deque<HttpResponse<String>> unread = new ArrayDeque<>(List.of(index));
    while (!unread.isEmpty()) {
      HttpResponse<String> file = unread.pop();
      assertThat(file.statusCode()).as("%s", file).isEqualTo(200);
      if (!file.uri().getPath().contains("/lib/")) {
        for (var reference : REFERENCE.matcher(file.body()).results().toList()) {
          String path = reference.group(1);
          URI next = (path.startsWith("page/") ? index : file).uri().resolve(path);
          if (seen.add(next)) {
            unread.add(served.send(null, "GET", next.getPath(), ""));
          }
        }
      }
    }
    assertThat(seen).hasSizeGreaterThan(40);

    String tag = index.headers().firstValue("ETag").orElseThrow();
    var again = served.request(null, "GET", "/", "").header("If-None-Match", tag);
    assertThat(send(again).statusCode()).isEqualTo(304);
    for (String path :
        List.of(
            "%2e%2e/Page.class",
            "core/..%2f..%2fapi%2fopenapi.json", "lib/package.json", "core/none.js")) {
      assertThat(served.send(null, "GET", "/page/" + path, "").statusCode()).isEqualTo(404);
    }
  }

  private JsonNode preview(String sql, String more) throws Exception {
    return json(
        served.send(ADMIN, "POST", "/api/preview", "{\"sql\": \"" + sql + "\"" + more + "}"));
  }

  @Test
  void aPreviewIsExactBoundedAndSaysHowItWasAnswered() throws Exception {
    JsonNode exact = preview("SELECT 9007199254740993, 0.10, NULL", ", \"max_rows\": 1");
    assertThat(exact.path("rows")).hasToString("[[\"9007199254740993\",\"0.10\",null]]");
    assertThat(exact.path("complete").asBoolean()).isTrue();

    JsonNode cut = preview("SELECT x FROM t", ", \"max_rows\": 999, \"report\": true");
    assertThat(cut.path("rows")).hasSize(999);
    assertThat(cut.path("complete").asBoolean()).isFalse();
    assertThat(cut.at("/report/answered_by").asText()).isEqualTo("source");
    assertThat(cut.at("/report/sql_state").isNull()).isTrue();

    assertThat(preview("SELECT REPEAT('x', 1000000) FROM t", "").path("rows")).hasSize(17);
    assertThat(preview("SELECT 1", ", \"max_rows\": 50001").at("/error/sqlstate").asText())
        .isEqualTo("54000");
  }

  @Test
  void aBuildWhoseJoinsMultiplyItsRowsCanBeCancelled() throws Exception {
    run(ENDLESS_MODEL, "BUILD MODEL endless ASYNC");
    Client.await(() -> run("SELECT step FROM sys.jobs").contains("reading rows"));
    preview("CANCEL JOB 1", "");
    assertThat(run("SELECT state FROM sys.jobs")).containsExactly("cancelled");
  }

  private HttpResponse<String> list(Object path) throws Exception {
    return served.send(
        ADMIN, "GET", "/api/files?folder=" + URLEncoder.encode(path.toString(), UTF_8), "");
  }

  @Test
  void onlyFoldersUnderTheRootsAreListed(@TempDir Path outside) throws Exception {
    for (String file :
        List.of(
            "days/day=1/a.parquet",
            "logs/a.jsonl.gz",
            "logs/README.md",
            "mixed/a.csv",
            "mixed/b.orc",
            "nest/more/a.csv",
            "notes.txt",
            ".hidden/a.csv")) {
      Files.createDirectories(folder.resolve(file).getParent());
      Files.createFile(folder.resolve(file));
    }
    Files.createFile(outside.resolve("secret.csv"));
    Files.createSymbolicLink(folder.resolve("link"), outside);
    List<String> entries = new ArrayList<>();
    json(list(folder))
        .path("entries")
        .forEach(
            entry ->
                entries.add(entry.path("name").asText() + " " + entry.path("format").asText()));
    assertThat(entries)
        .containsExactly(
            "days PARQUET", "db null", "logs JSON", "mixed null", "nest null", "t.csv CSV");
    for (Object refused :
        List.of(
            outside,
            outside.resolve("none"),
            folder.resolve("link"),
            folder.resolve(".."),
            folder.resolve("db/_catalog"),
            ".",
            "s3://bucket")) {
      assertThat(list(refused).statusCode()).as("%s", refused).isEqualTo(403);
    }
    assertThat(list(folder.resolve("t.csv")).body()).contains("is no folder");
  }
}
