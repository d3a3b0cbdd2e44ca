package io.halite.server.api;

import static io.halite.server.testing.Served.ADMIN;
import static io.halite.server.testing.Served.json;
import static io.halite.server.testing.Served.query;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.halite.server.http.Exchange;
import io.halite.server.testing.Served;
import io.halite.server.testing.WithServer;
import io.halite.testing.Client;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.MessageChannelReader;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HttpApiTest extends WithServer {
  private static final String MIXED =
      "SELECT 12345678901234567890.50 AS \"=n\", '=1+1' AS text, CAST('NaN' AS DOUBLE) AS d,"
          + " DATE '2025-01-02' AS day, ARRAY[1, NULL] AS list, -2 AS minus";

  @BeforeEach
  void startServer() throws Exception {
    start(new Served(folder));
  }

  private HttpResponse<String> send(String method, String path, String body) throws Exception {
    return served.send(ADMIN, method, path, body.replace('`', '"'));
  }

  @Test
  void aQueryComesInEachFormat() throws Exception {
    JsonNode reply = json(send("POST", "/api/query", query(MIXED)));
    assertThat(reply.at("/columns/0")).hasToString("{\"name\":\"=n\",\"type\":\"DECIMAL(22,2)\"}");
    assertThat(reply.path("rows"))
        .hasToString("[[12345678901234567890.50,\"=1+1\",\"NaN\",\"2025-01-02\",[1,null],-2]]");
    assertThat(reply.path("row_count").asInt()).isOne();

    String accept = "text/html, application/json;q=0.1, text/csv;q=0.5";
    assertThat(
            Served.send(
                    served
                        .request(ADMIN, "POST", "/api/query", MIXED)
                        .setHeader("Content-Type", "application/sql")
                        .header("Accept", accept))
                .body())
        .isEqualTo(
            "'=n,text,d,day,list,minus\n12345678901234567890.50,'=1+1,nan,2025-01-02,\"[1, NULL]\",-2\n");
    assertThat(send("POST", "/api/query?format=raw-csv", query(MIXED)).body()).contains(",=1+1,");

    var request = served.request(ADMIN, "POST", "/api/query?format=arrow", query(MIXED)).build();
    assertThat(readArrow(Served.HTTP.send(request, BodyHandlers.ofByteArray()).body()))
        .containsExactly(
            "=n\ttext\td\tday\tlist\tminus",
            "12345678901234567890.50\t=1+1\tNaN\t20090\t[1,null]\t-2");

    String bound =
        "{`sql`: `SELECT COUNT(*), ?, TIMESTAMP WITH TIME ZONE '2025-01-01 00:00:00+00' FROM t WHERE x < ?`,"
            + " `parameters`: [[1.50], 7], `settings`: {`time_zone`: `Asia/Tokyo`}}";
    assertThat(json(send("POST", "/api/query", bound)).path("rows"))
        .hasToString("[[7,[1.50],\"2025-01-01 09:00:00+09\"]]");
  }

  /** Through a byte array, since Arrow's own channel needs a JVM flag. */
  private static List<String> readArrow(byte[] bytes) throws IOException {
    ReadChannel channel =
        new ReadChannel(Channels.newChannel(new ByteArrayInputStream(bytes))) {
          @Override
          public long readFully(ArrowBuf buffer, long length) throws IOException {
            byte[] part = new byte[(int) length];
            int read = readFully(ByteBuffer.wrap(part));
            buffer.writeBytes(part);
            return read;
          }
        };
    List<String> lines = new ArrayList<>();
    try (BufferAllocator memory = new RootAllocator();
        ArrowReader reader =
            new ArrowStreamReader(new MessageChannelReader(channel, memory), memory)) {
      while (reader.loadNextBatch()) {
        lines.addAll(reader.getVectorSchemaRoot().contentToTSVString().lines().toList());
      }
    }
    return lines;
  }

  @Test
  void aMistakeHasItsStatusAndItsState() throws Exception {
    for (String line :
        List.of(
            "400 42601 /api/query {`sql`: `SELEC 1`}",
            "400 22012 /api/query {`sql`: `SELECT 1 / (999 - x) FROM t`, `settings`: {`batch_size`: 5}}",
            "400 22023 /api/query {`sqll`: `SELECT 1`}",
            "400 22023 /api/query {`sql`: 1}",
            "400 22003 /api/query {`sql`: `SELECT ?`, `parameters`: [1e999999999]}",
            "400 22P02 /api/query {`sql`: `SELECT 1`, `sql`: `SELECT 2`}",
            "400 22P02 /api/query " + "[".repeat(10_000),
            "400 42704 /api/query {`sql`: `SELECT 1`, `settings`: {`lex`: `JAVA`}}",
            "403 42501 /api/query {`sql`: `SELECT 1`, `settings`: {`memory_limit`: `1GB`}}",
            "406 0A000 /api/query?format=xml {`sql`: `SELECT 1`}",
            "404 42704 /api/models/x%22%3B%2F/builds {}",
            "404 42704 /api/jobs/1e3/cancel {}",
            "404 42704 /api/nothing {}",
            "405 0A000 /api/health {}",
            "400 08P01 /jdbc \3\177\177\177\177")) {
      String[] parts = line.split(" ", 4);
      HttpResponse<String> reply = send("POST", parts[2], parts[3]);
      assertThat(reply.statusCode() + " " + json(reply).at("/error/sqlstate").asText())
          .as(line)
          .isEqualTo(parts[0] + " " + parts[1]);
    }
    var form = served.request(ADMIN, "POST", "/api/query", query("SELECT 1"));
    assertThat(Served.send(form.setHeader("Content-Type", "text/plain")).statusCode())
        .isEqualTo(415);
  }

  @Test
  void aFailureMidwayBreaksTheReplyAndSaysWhy() throws Exception {
    assertThatThrownBy(() -> send("POST", "/api/query", query(FAILS_LATE)))
        .isInstanceOf(IOException.class);
    JsonNode reply = Exchange.JSON.readTree(saved("/api/query"));
    assertThat(reply.at("/error/sqlstate").asText()).isEqualTo("22012");
    assertThat(reply.has("row_count")).isFalse();
    assertThat(new String(saved("/api/query?format=csv"), UTF_8).lines().toList())
        .last()
        .asString()
        .startsWith("\"Error 22012");
    byte[] arrow = saved("/api/query?format=arrow");
    assertThat(new String(arrow, UTF_8)).contains("Error 22012");
    assertThatThrownBy(() -> readArrow(arrow)).isInstanceOf(IOException.class);
    assertThat(
            Exchange.JSON.readTree(saved("/kylin/api/query")).at("/data/isException").asBoolean())
        .isTrue();
  }

  /** Over HTTP/1.0, where nothing but the body can show that it is cut short. */
  private byte[] saved(String path) throws IOException {
    String body = query(FAILS_LATE);
    try (Socket socket = served.socket("POST " + path + " HTTP/1.0", body)) {
      ByteArrayOutputStream reply = new ByteArrayOutputStream();
      socket.getInputStream().transferTo(reply);
      assertThat(reply.toString(UTF_8)).startsWith("HTTP/1.1 200");
      int start = reply.toString(UTF_8).indexOf("\r\n\r\n") + 4;
      return Arrays.copyOfRange(reply.toByteArray(), start, reply.size());
    }
  }

  @Test
  void aModelIsSavedBuiltAndUsedByKylinsRequests() throws Exception {
    String path = "/api/models/it's%20%22a%2Fb%22";
    String model = "{`fact`: `t`, `measures`: {`s`: `SUM(x)`}, `indexes`: [{`dimensions`: [`k`]}]}";
    assertThat(json(send("PUT", path, model)).at("/definition/name").asText())
        .isEqualTo("it's \"a/b\"");
    assertThat(send("PUT", path, "{`name`: `other`, `fact`: `t`}").statusCode()).isEqualTo(400);
    HttpResponse<String> queued = send("POST", path + "/builds", "{`force`: true}");
    assertThat(queued.statusCode()).isEqualTo(202);
    String job = queued.headers().firstValue("Location").orElseThrow();
    Client.await(() -> !json(send("GET", job, "")).at("/job/ended_at").isNull());
    assertThat(json(send("GET", job, "")).path("steps")).isNotEmpty();
    assertThat(json(send("GET", path, "")).at("/layouts/0/row_count").asInt()).isEqualTo(3);

    String sql =
        "{`project`: `p`, `sql`: `SELECT k, NULLIF(SUM(x), 166167) FROM t GROUP BY k ORDER BY k`";
    JsonNode reply = kylin(sql + ", `offset`: 1, `limit`: 1, `partialMatchIndex`: `true`}");
    assertThat(reply.path("code").asText()).isEqualTo("000");
    assertThat(reply.at("/data/results")).hasToString("[[\"1\",null]]");
    assertThat(reply.at("/data/columnMetas/0/columnType").asInt()).isEqualTo(Types.BIGINT);
    assertThat(reply.at("/data/realizations/0/modelAlias").asText()).isEqualTo("it's \"a/b\"");
    assertThat(reply.at("/data/realizations/0/indexType").asText()).isEqualTo("Agg Index");
    reply = kylin(sql + ", `forcedToPushDown`: true}").path("data");
    assertThat(reply.path("results")).hasSize(3);
    assertThat(reply.path("realizations")).isEmpty();
    assertThat(reply.path("pushDown").asBoolean()).isTrue();
    assertThat(kylin(sql + ", `forced_to_index`: true}").at("/data/results")).hasSize(3);
    reply = kylin("{`sql`: `SELECT x FROM t`, `forced_to_index`: true}").path("data");
    assertThat(reply.path("isException").asBoolean()).isTrue();
    assertThat(reply.path("exceptionMessage").asText()).contains("No index");
    assertThat(kylin(sql + ", `limit`: -1}").path("code").asText()).isEqualTo("999");

    assertThat(send("DELETE", path, "").statusCode()).isEqualTo(204);
    assertThat(json(send("GET", "/api/models", "")).path("models")).isEmpty();
    assertThat(send("GET", "/metrics", "").body())
        .containsPattern("halite_statements_total\\{protocol=\"http\",sqlstate=\"00000\"} [1-9]");
  }

  private JsonNode kylin(String body) throws Exception {
    return json(send("POST", "/kylin/api/query", body));
  }
}
