package io.halite.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import io.halite.sample.Answer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sqlline.DispatchCallback;
import sqlline.SqlLine;

/** One way to ask a query. Its time is all that the user waits for, with opening and closing. */
interface ServerClient extends AutoCloseable {
  Answer ask(String sql) throws IOException, SQLException;

  @Override
  default void close() throws SQLException {}

  interface Opener {
    ServerClient open(ServerProcess server) throws SQLException;
  }

  /**
   * A protocol with its client.
   *
   * @param target the most milliseconds that it may add to a query, or 0 for no target
   */
  record Kind(String name, double target, Opener opener) {}

  List<Kind> PROTOCOLS =
      List.of(
          new Kind("Halite's driver", 2, server -> jdbc(haliteUrl(server))),
          new Kind("Avatica's client, protobuf", 2, server -> jdbc(avaticaUrl(server, "protobuf"))),
          new Kind("Avatica's client, JSON", 2, server -> jdbc(avaticaUrl(server, "json"))),
          new Kind("PostgreSQL's JDBC driver", 0.5, server -> jdbc(postgresUrl(server))),
          new Kind("The HTTP API, JSON", 0, server -> http(server, "/api/query", "/rows")),
          new Kind("Kylin's API", 0, server -> http(server, "/kylin/api/query", "/data/results")));

  static String haliteUrl(ServerProcess server) {
    return "%s;user=%s;password=%s"
        .formatted(server.printed("(jdbc:halite:\\S+)"), ServerProcess.USER, server.password());
  }

  static String avaticaUrl(ServerProcess server, String serialization) {
    return "jdbc:avatica:remote:url=%s;serialization=%s;authentication=BASIC;avatica_user=%s;avatica_password=%s"
        .formatted(httpUrl(server), serialization, ServerProcess.USER, server.password());
  }

  private static String postgresUrl(ServerProcess server) {
    return "jdbc:%s?user=%s&password=%s"
        .formatted(server.printed("(postgresql://\\S+)"), ServerProcess.USER, server.password());
  }

  private static String httpUrl(ServerProcess server) {
    return server.printed("(http://\\S+)");
  }

  static ServerClient jdbc(String url) throws SQLException {
    Connection connection = DriverManager.getConnection(url);
    return new ServerClient() {
      @Override
      public Answer ask(String sql) throws SQLException {
        long start = System.nanoTime();
        return new Answer(Answer.of(connection, sql).rows(), Engines.millisecondsSince(start));
      }

      @Override
      public void close() throws SQLException {
        connection.close();
      }
    };
  }

  private static ServerClient http(ServerProcess server, String path, String rowsAt) {
    ObjectMapper json = new ObjectMapper();
    URI uri = URI.create(httpUrl(server) + path);
    byte[] login = (ServerProcess.USER + ":" + server.password()).getBytes(UTF_8);
    return sql -> {
      long start = System.nanoTime();
      HttpURLConnection request = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
      request.setRequestProperty(
          "Authorization", "Basic " + Base64.getEncoder().encodeToString(login));
      request.setRequestProperty("Content-Type", "application/json");
      request.setRequestProperty("Accept", "application/json");
      request.setDoOutput(true);
      request.getOutputStream().write(json.writeValueAsBytes(Map.of("sql", sql)));
      JsonNode reply;
      try (InputStream body = request.getInputStream()) {
        reply = json.readTree(body.readAllBytes());
      }
      double milliseconds = Engines.millisecondsSince(start);
      if (reply.at("/data/isException").asBoolean()) {
        throw new IOException(reply.toString());
      }
      List<@Nullable Object[]> rows = new ArrayList<>();
      for (JsonNode row : reply.at(rowsAt)) {
        rows.add(row.valueStream().map(cell -> value(cell.asText())).toArray());
      }
      return new Answer(rows, milliseconds);
    };
  }

  /** The stock SQLLine, printing CSV. */
  static ServerClient sqlline(String url) throws SQLException {
    SqlLine shell = new SqlLine();
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    shell.setOutputStream(output);
    shell.setErrorStream(output);
    for (String option :
        List.of(
            "silent true", "outputFormat csv", "showHeader false", "isolation TRANSACTION_NONE")) {
      enter(shell, "!set " + option, output);
    }
    enter(shell, "!connect " + url + " '' ''", output);
    return new ServerClient() {
      @Override
      public Answer ask(String sql) throws SQLException {
        long start = System.nanoTime();
        enter(shell, sql + ";", output);
        double milliseconds = Engines.millisecondsSince(start);
        List<@Nullable Object[]> rows = new ArrayList<>();
        for (String line : output.toString(UTF_8).lines().toList()) {
          String cells = line.substring(1, line.length() - 1);
          rows.add(Splitter.on("','").splitToStream(cells).map(ServerClient::value).toArray());
        }
        return new Answer(rows, milliseconds);
      }

      @Override
      public void close() throws SQLException {
        enter(shell, "!close", output);
      }
    };
  }

  private static void enter(SqlLine shell, String line, ByteArrayOutputStream output)
      throws SQLException {
    output.reset();
    if (shell.runCommands(List.of(line), new DispatchCallback()) != 1) {
      throw new SQLException(output.toString(UTF_8));
    }
  }

  /** SSB's cells are whole numbers, names and NULL. */
  private static @Nullable Object value(String text) {
    Long number = Longs.tryParse(text);
    return number != null ? number : text.equals("null") ? null : text;
  }
}
