package io.halite.server;

import static io.halite.server.testing.Served.ADMIN;
import static io.halite.server.testing.Served.json;
import static io.halite.testing.WithWarehouse.assertState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.halite.server.http.Route;
import io.halite.server.testing.Served;
import io.halite.server.testing.WithServer;
import io.halite.testing.Rows;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Every route against every role, with each reply held to the OpenAPI description. */
class EndpointMatrixTest extends WithServer {
  /** Null is nobody. */
  private static final List<String> ROLES =
      Arrays.asList(null, "guest", "reader", "builder", ADMIN);

  /** A status for each role, with + where the reply shows the table's data or the model. */
  private static final String MATRIX =
      """
      GET /api/health                | 200 200 200  200  200  |
      GET /api/openapi.json          | 200 200 200  200  200  |
      GET /                          | 200 200 200  200  200  |
      GET /page/{folder}/{file}      | 200 200 200  200  200  |
      POST /api/login                | 401 200 200  200  200  |
      GET /api/login                 | 401 200 200  200  200  |
      DELETE /api/login              | 401 204 204  204  204  |
      GET /api/files                 | 401 403 403  403  200  |
      POST /api/preview              | 401 400 200+ 400  200+ | {"sql": "SELECT SUM(x) FROM t"}
      GET /metrics                   | 401 403 403  403  200  |
      POST /api/query                | 401 400 200+ 400  200+ | {"sql": "SELECT SUM(x) FROM t"}
      POST /kylin/api/query          | 401 200 200+ 200  200+ | {"sql": "SELECT SUM(x) FROM t"}
      POST /                         | 401 500 500  500  500  | {}
      POST /jdbc                     | 401 400 400  400  400  |
      GET /api/models                | 401 200 200+ 200+ 200+ |
      GET /api/models/{name}         | 401 404 200+ 200+ 200+ |
      GET /api/jobs                  | 401 200 200  200+ 200+ |
      GET /api/jobs/{id}             | 401 404 404  200+ 200+ |
      POST /api/jobs/{id}/cancel     | 401 404 404  200+ 200+ |
      POST /api/jobs/{id}/retry      | 401 404 404  409  409  |
      POST /api/models/{name}/builds | 401 404 403  202+ 202+ |
      PUT /api/models/{name}         | 401 403 403  403  200+ | {"fact": "t"}
      DELETE /api/models/{name}      | 401 404 403  403  204  |
      """;

  @BeforeEach
  void grant() throws Exception {
    start(new Served(folder, "guest", "reader", "builder"));
    run(
        "CREATE MODEL hidden AS SELECT SUM(x) FROM t GROUP BY k",
        "BUILD MODEL hidden",
        "GRANT QUERY ON TABLE t TO reader",
        "GRANT BUILD ON MODEL hidden TO builder");
  }

  @Test
  void nobodyGetsAnythingWithoutAGrant() throws Exception {
    JsonNode api = json(served.send(null, "GET", "/api/openapi.json", ""));
    List<String> tried = new ArrayList<>();
    List<String> expected = new ArrayList<>();
    List<String> actual = new ArrayList<>();
    for (String line : MATRIX.lines().toList()) {
      String[] cells = line.split(" *\\| *", -1);
      String[] route = cells[0].split(" ", -1);
      String path =
          route[1]
              .replace("{name}", "hidden")
              .replace("{id}", "1")
              .replace("{folder}/{file}", "styles/icon.svg");
      JsonNode operation = api.path("paths").path(route[1]).path(route[0].toLowerCase(Locale.ROOT));
      StringBuilder outcomes = new StringBuilder(cells[0]);
      for (String role : ROLES) {
        HttpResponse<String> reply = served.send(role, route[0], path, cells[2]);
        boolean shows = reply.statusCode() < 300 && reply.body().matches("(?s).*(499500|hidden).*");
        outcomes.append(' ').append(reply.statusCode()).append(shows ? "+" : "");
        checkAgainst(api, operation, reply);
      }
      assertThat(operation.has("security")).isEqualTo(cells[1].startsWith("200"));
      tried.add(cells[0]);
      expected.add(cells[0] + " " + cells[1].replaceAll(" +", " "));
      actual.add(outcomes.toString());
    }
    assertThat(String.join("\n", actual)).isEqualTo(String.join("\n", expected));

    List<String> described = new ArrayList<>();
    for (var path : api.path("paths").properties()) {
      path.getValue().properties().stream()
          .filter(method -> method.getValue().has("responses"))
          .forEach(
              method ->
                  described.add(method.getKey().toUpperCase(Locale.ROOT) + " " + path.getKey()));
    }
    assertThat(served.server.routes().stream().map(EndpointMatrixTest::name))
        .containsExactlyInAnyOrderElementsOf(tried)
        .containsExactlyInAnyOrderElementsOf(described);
  }

  private static String name(Route route) {
    return route.method() + " " + route.path();
  }

  private static void checkAgainst(JsonNode api, JsonNode operation, HttpResponse<String> reply)
      throws Exception {
    JsonNode responses = operation.path("responses");
    String status = String.valueOf(reply.statusCode());
    assertThat(responses.has(status) || reply.statusCode() >= 400).as("%s", reply).isTrue();
    JsonNode response = resolve(api, responses.path(responses.has(status) ? status : "default"));
    JsonNode schema = response.at("/content/application~1json/schema");
    if (!schema.isMissingNode()) {
      checkSchema(api, schema, json(reply), reply.toString());
    }
  }

  private static void checkSchema(JsonNode api, JsonNode given, JsonNode value, String place) {
    JsonNode schema = resolve(api, given);
    if (schema.has("type")) {
      String type = value.isIntegralNumber() ? "integer" : value.getNodeType().name();
      assertThat(schema.path("type").toString()).as(place).contains(type.toLowerCase(Locale.ROOT));
    }
    if (schema.has("const")) {
      assertThat(value).as(place).isEqualTo(schema.path("const"));
    }
    schema
        .path("required")
        .forEach(key -> assertThat(value.has(key.asText())).as("%s %s", place, key).isTrue());
    for (var property : schema.path("properties").properties()) {
      if (value.has(property.getKey())) {
        checkSchema(
            api,
            property.getValue(),
            value.get(property.getKey()),
            place + "." + property.getKey());
      }
    }
    if (schema.has("items")) {
      value.forEach(item -> checkSchema(api, schema.path("items"), item, place + "[]"));
    }
  }

  private static JsonNode resolve(JsonNode api, JsonNode node) {
    return node.has("$ref")
        ? api.required("components")
            .requiredAt(node.get("$ref").asText().substring("#/components".length()))
        : node;
  }

  @Test
  void bothDriversHoldAUserToTheirGrants() throws Exception {
    for (String role : ROLES.subList(1, ROLES.size())) {
      for (String url : List.of(served.url(role), served.avaticaUrl(role, "protobuf"))) {
        try (Connection connection = DriverManager.getConnection(url)) {
          boolean reads = role.equals("reader") || role.equals(ADMIN);
          assertThat(Rows.read(connection.getMetaData().getColumns(null, "main", "t", "%")).lines())
              .hasSize(reads ? 2 : 0);
          if (reads) {
            assertThat(lines(connection, "SELECT SUM(x) FROM t")).containsExactly("499500");
          } else {
            assertState("42P01", () -> lines(connection, "SELECT SUM(x) FROM t"));
          }
          // Not even an admin may name a file outside the roots.
          String outside = "COPY (SELECT 1) TO '" + folder.resolveSibling("outside.csv") + "'";
          assertState("42501", () -> lines(connection, outside));
        }
      }
    }
    assertState("28P01", () -> served.connect("stranger"));
    assertState("28000", () -> DriverManager.getConnection(served.server.jdbcUrl()));
    assertThatThrownBy(() -> served.avatica("other", "json")).hasMessageContaining("401");
  }

  @Test
  void aRevocationOrADroppedUserHoldsFromTheNextStatement() throws Exception {
    try (Connection connection = served.connect("reader")) {
      assertThat(connection.getMetaData().getURL()).isEqualTo(served.server.jdbcUrl());
      assertThat(lines(connection, "SELECT SUM(x) FROM t")).containsExactly("499500");
      run("REVOKE QUERY ON TABLE t FROM reader");
      assertState("42P01", () -> lines(connection, "SELECT SUM(x) FROM t"));
      run("DROP USER reader");
      assertState("28P01", () -> lines(connection, "SELECT 1"));
    }
  }
}
