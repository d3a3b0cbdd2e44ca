package io.halite.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.MoreFiles;
import io.halite.sample.Answer;
import io.halite.sample.SampleFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportKylinTest extends KylinImports {
  private static final Path SHOP = Path.of("cli/src/test/resources/kylin/shop");
  private static final String PLAN = "index_plan/model-sales.json";
  private static final String MODEL = "model_desc/model-sales.json";

  private static final Map<String, String> TABLES =
      Map.of(
          "SALES",
          """
          SELECT i AS id, (20250101 + i % 2 * 100 + i % 9)::INT AS sold_on, (i % 7)::INT AS store_id,
            i % 13 AS buyer_id, ['north', 'south', 'north'][1 + i % 3] AS region,
            (i * 37 % 1000 / 8)::DECIMAL(19, 4) AS price, (i % 5)::SMALLINT AS "order",
            1735689600000 + i * 20000000 AS sold_ms FROM range(300) r(i)
          """,
          "STORE",
          "SELECT i::INT AS id, 'city ' || i % 4 AS city, ['FR', 'PL', NULL][1 + i % 3] AS country FROM range(6) r(i)",
          "COUNTRY",
          "FROM (VALUES ('FR', 'France'), ('PL', 'Polska, the')) t(code, name)",
          "TIER",
          """
          SELECT i AS buyer_id, 'tier ' || (i + j) % 3 AS tier, (20250100 + j * 100)::INT AS first_day,
            (20250200 + j * 100)::INT AS end_day FROM range(13) a(i), range(2) b(j)
          """,
          "BUYER",
          "SELECT i AS id, (20 + i % 4)::TINYINT AS age FROM range(13) r(i)");

  private static final String JOINED =
      """
       FROM shop.sales JOIN shop.store ON store_id = store.id LEFT JOIN shop.country ON country = code
       JOIN shop.tier ON sales.buyer_id = tier.buyer_id AND sold_on >= first_day AND sold_on < end_day
      """;

  @TempDir static Path data;

  @BeforeAll
  static void writeData() throws IOException, SQLException {
    SampleFiles.execute(duckdb, "CREATE SCHEMA shop");
    Path csv = Files.createDirectory(data.resolve("csv"));
    for (Map.Entry<String, String> table : TABLES.entrySet()) {
      String name = table.getKey();
      Path hive =
          Files.createDirectories(
              data.resolve("warehouse/shop.db/" + name.toLowerCase(Locale.ROOT)));
      SampleFiles.execute(duckdb, "CREATE TABLE shop." + name + " AS " + table.getValue());
      String copy = "COPY shop." + name + " TO ";
      SampleFiles.execute(
          duckdb,
          copy
              + SampleFiles.literal(csv.resolve("SHOP." + name + ".csv"))
              + " (HEADER false, NULL '\\N')");
      SampleFiles.execute(duckdb, copy + SampleFiles.literal(hive.resolve("0.parquet")));
    }
  }

  @Test
  void aProjectImportsBuildsAndAnswersAsDuckDbDoes() throws SQLException {
    Run run = succeeds(SHOP, "--data", data.resolve("csv").toString());
    assertThat(run.out())
        .contains(
            "Model sales: 3 joins, 3 computed columns, 11 measures, 9 layouts",
            "Computed column SOUND is left out",
            "Measure ODD is left out: Halite has nothing like RAW",
            "Measure VISITS is now exact",
            "The join of BUYER is not precomputed",
            "In indexes, column 10 is left out: it was deleted in Kylin",
            "Merging segments by QUARTER is left out",
            "Retention is left out",
            "kylin.engine.spark-conf.spark.executor.memory",
            "Model broken is LEFT OUT: Kylin has marked it as broken",
            "STORED AS KAFKA LOCATION 'broker.invalid:9092/clicks' OPTIONS (start 'latest');",
            "Model clicks is LEFT OUT: there is no table SHOP.CLICKS",
            "Imported 5 tables and 2 models, with 3 left out.");
    try (Connection halite = connect()) {
      assertThat(definition(halite).replaceAll("\\s", ""))
          .contains(
              "\"then_by\":[\"SALES.REGION\"]",
              "\"auto_merge\":[\"year\"],\"volatile\":\"3days\"",
              "\"shard_by\":[\"STORE.CITY\"]");
      buildAndVerify(halite, "sales");
      buildAndVerify(halite, "millis");
      assertThat(
              Answer.of(halite, "SELECT COUNT(*) FROM sys.segments WHERE model = 'millis'")
                  .number(0))
          .isEqualTo(3);
      String rows = JOINED + " WHERE \"order\" > 0";
      check(
          halite,
          "SELECT name, city, SUM(price * \"order\" * 1.2), COUNT(DISTINCT sales.buyer_id), MAX(price)"
              + rows
              + " GROUP BY 1, 2",
          "SELECT tier, CORR(price, \"order\"), COUNT(*)" + rows + " GROUP BY 1",
          "SELECT store_id, SUM(price)" + rows + " GROUP BY 1 ORDER BY 2 DESC LIMIT 3",
          "SELECT age, COUNT(*)"
              + JOINED
              + " JOIN shop.buyer ON sales.buyer_id = buyer.id WHERE \"order\" > 0 GROUP BY 1",
          "SELECT /*+ MODEL(sales) */ sold_on, city, price * \"order\""
              + rows
              + " AND sales.buyer_id = 3");
    }
  }

  @Test
  void theNewerLayoutInAZipGivesTheSameModelOverParquet() throws IOException, SQLException {
    Path zip = Files.createDirectory(folder.resolve("backup")).resolve("metadata.zip");
    try (FileSystem archive = FileSystems.newFileSystem(zip, Map.of("create", "true"))) {
      Path root = archive.getPath("/core_meta");
      Map<String, String> kinds =
          Map.of("table", "TABLE_INFO", "model_desc", "MODEL", "index_plan", "INDEX_PLAN");
      for (Map.Entry<String, String> kind : kinds.entrySet()) {
        for (Path file : MoreFiles.listFiles(SHOP.resolve(kind.getKey()))) {
          ObjectNode json = (ObjectNode) JSON.readTree(file.toFile());
          ArrayNode uuids = json.putArray("computed_column_uuids");
          for (JsonNode column : json.path("computed_columns")) {
            uuids.add("cc" + uuids.size());
            save(
                root,
                "COMPUTE_COLUMN",
                ((ObjectNode) column).put("uuid", "cc" + (uuids.size() - 1)),
                "shop");
          }
          save(root, kind.getValue(), json.without("computed_columns"), "shop");
        }
      }
      save(root, "MODEL", JSON.createObjectNode().put("uuid", "x").put("alias", "x"), "other");
    }
    assertThat(run(zip.getParent()).err())
        .contains("Choose one of these projects with --project: other, shop");
    String warehouse = data.resolve("warehouse").toString();
    assertThat(
            succeeds(zip.getParent(), "--project", "shop", "--model", "sales", "--data", warehouse)
                .out())
        .contains("Table SHOP.SALES: PARQUET in", "Imported 5 tables and 1 model.");
    assertThat(succeeds(SHOP, "--model", "sales").out())
        .contains("Model sales: unchanged", "exists already, and is used as it is");
    try (Connection halite = connect()) {
      SampleFiles.execute(halite, "BUILD MODEL sales");
      check(
          halite,
          "SELECT name, SUM(price * \"order\" * 1.2)" + JOINED + " WHERE \"order\" > 0 GROUP BY 1");
    }
  }

  @Test
  void aDryRunWritesAScriptThatDoesTheImport() throws IOException, SQLException {
    Path review = folder.resolve("review");
    String[] options = {
      "--data", data + "/warehouse/{db}.db/{table}", "--dry-run", review.toString()
    };
    succeeds(SHOP, options);
    assertThat(folder.resolve("db")).doesNotExist();
    assertThat(review.resolve("report.txt")).content().contains("Model broken is LEFT OUT");
    assertThat(run(SHOP, options).err()).contains("is not an empty folder");
    assertThat(
            Run.of(
                    "sql",
                    folder.resolve("db").toString(),
                    "-f",
                    review.resolve("import.sql").toString())
                .status())
        .isZero();
    try (Connection halite = connect()) {
      assertThat(definition(halite) + "\n")
          .isEqualTo(Files.readString(review.resolve("model-sales.json")));
    }
  }

  @Test
  void aModelInTheWayStopsAllOfItUnlessItMayBeReplaced() throws SQLException {
    try (Connection halite = connect()) {
      SampleFiles.execute(
          halite,
          "CREATE EXTERNAL TABLE t STORED AS PARQUET LOCATION "
              + SampleFiles.literal(data.resolve("warehouse/shop.db/buyer")));
      SampleFiles.execute(halite, "CREATE MODEL sales AS SELECT SUM(age) FROM t");
      Run refused = run(SHOP);
      assertThat(refused.status()).isOne();
      assertThat(refused.err()).contains("42710", "--replace");
      assertThat(Answer.of(halite, "SHOW TABLES").rows()).hasSize(1);
      assertThat(Answer.of(halite, "SHOW MODELS").rows()).hasSize(1);
      assertThat(succeeds(SHOP, "--replace").out())
          .contains("Model sales: replaced", "SHOP.SALES: empty");
      assertThat(succeeds(SHOP, "--replace", "--data", data.resolve("csv").toString()).out())
          .contains("SHOP.SALES: replaced");
      assertThat(Answer.of(halite, "SELECT COUNT(*) FROM shop.sales").number(0)).isEqualTo(300);
    }
  }

  /** The ids follow the order of Kylin's second scheduler, which has the base fourth here. */
  @Test
  void deletedLayoutsStayDeleted() throws IOException, SQLException {
    Path project = copyOfShop();
    edit(
        project.resolve(PLAN),
        plan ->
            plan.withObjectProperty("rule_based_index")
                .putArray("layout_black_list")
                .add(10001)
                .add(40001));
    assertThat(succeeds(project, "--model", "sales").out())
        .contains("7 layouts")
        .doesNotContain("had deleted");
    try (Connection halite = connect()) {
      assertThat(Answer.of(halite, "SELECT dimensions FROM sys.layouts").rows())
          .extracting(row -> row[0])
          .contains("SALES.REGION, LAND.NAME, STORE.CITY", "SALES.REGION, TIER.TIER")
          .doesNotContain("SALES.REGION, LAND.NAME");
    }
    edit(
        project.resolve(PLAN),
        plan ->
            plan.withObjectProperty("rule_based_index").withArray("layout_id_mapping").add(70001));
    assertThat(succeeds(project, "--model", "sales", "--replace").out())
        .contains("9 layouts", "2 layouts that Kylin had deleted are back");
  }

  @Test
  void whatWouldMeanSomethingElseIsKeptApartOrPointedOut() throws IOException, SQLException {
    Path project = copyOfShop();
    Map<String, String> computed =
        Map.of(
            "CODE", "LOG(SALES.PRICE)",
            "CURRENT_DATE", "WEEKDAY(MAKE_DATE(SALES.STORE_ID))",
            "MASKED", "REGEXP_REPLACE(SALES.REGION, '\\\\w', '*')",
            "PLAIN", "SALES.PRICE / 0.5 + SALES.ID % 2");
    edit(
        project.resolve(MODEL),
        model ->
            computed.forEach(
                (name, sql) ->
                    model
                        .withArray("computed_columns")
                        .addObject()
                        .put("columnName", name)
                        .put("expression", sql)));
    edit(
        project.resolve("table/SHOP.CLICKS.json"),
        table -> table.put("database", "OLD").put("name", "SALES").put("source_type", 9));
    assertThat(succeeds(project, "--data", data.resolve("csv").toString()).out())
        .contains(
            "Check computed column CODE: in Halite, LOG of one number has base 10",
            "Check computed column CURRENT_DATE: in Halite, the day of the week",
            "Check computed column MASKED: in Halite, REGEXP_REPLACE",
            "Check computed column MASKED: in Halite, a backslash")
        .doesNotContain("column PLAIN");
    try (Connection halite = connect()) {
      assertThat(definition(halite)).contains("STORE.COUNTRY = LAND.CODE");
    }
    String byNameAlone = data.resolve("warehouse/shop.db") + "/{table}";
    String review = folder.resolve("review").toString();
    assertThat(succeeds(project, "--data", byNameAlone, "--replace", "--dry-run", review).out())
        .contains("Table OLD.SALES is LEFT OUT: another database has a table of that name");
  }

  @Test
  void namesStayText() throws IOException, SQLException {
    String name = "../x'\"; DROP MODEL millis; --";
    Path project = copyOfShop();
    edit(
        project.resolve(MODEL),
        model -> model.put("alias", name).put("filter_condition", "1 = 1) OR (TRUE"));
    edit(
        project.resolve("table/SHOP.CLICKS.json"),
        table -> table.put("name", name).put("source_type", 9));
    edit(
        project.resolve("model_desc/model-clicks.json"),
        model -> model.put("alias", "a\n\033[2J").put("fact_table", "SHOP.SALES"));
    Path review = folder.resolve("review");
    Run run =
        succeeds(project, "--data", data.resolve("csv").toString(), "--dry-run", review.toString());
    assertThat(run.out())
        .doesNotContain("\033")
        .contains("a name has a control character", "The filter 1 = 1) OR (TRUE is left out");
    assertThat(MoreFiles.listFiles(folder)).containsExactlyInAnyOrder(project, review);
    assertThat(
            Run.of(
                    "sql",
                    folder.resolve("db").toString(),
                    "-f",
                    review.resolve("import.sql").toString())
                .err())
        .doesNotContain("Error");
    try (Connection halite = connect()) {
      assertThat(Answer.of(halite, "SELECT model FROM sys.models").rows())
          .extracting(row -> row[0])
          .containsExactlyInAnyOrder(name, "millis");
    }
    assertThat(succeeds(project, "--data", data + "/warehouse/{db}.db/{table}", "--replace").out())
        .contains("its name cannot be part of a location");
  }

  @Test
  void aReservedWordCanBeAnAlias() throws IOException {
    Path project = copyOfShop();
    Path model = project.resolve(MODEL);
    Files.writeString(model, Files.readString(model).replace("\"LAND", "\"GROUP"));
    assertThat(Files.readString(model)).contains("\"GROUP\"");
    assertThat(succeeds(project, "--data", data.resolve("csv").toString()).out())
        .contains("Model sales: 3 joins, 3 computed columns, 11 measures, 9 layouts");
  }

  @Test
  void aTableGetsItsOwnFilesInTheirOwnFormat() throws IOException, SQLException {
    Path project = copyOfShop();
    Path other = project.resolve("table/OTHER.BUYER.json");
    Files.copy(project.resolve("table/SHOP.BUYER.json"), other);
    edit(other, table -> table.put("database", "OTHER"));
    Path beside = Files.createDirectory(project.resolve("data"));
    Files.writeString(beside.resolve("buyer.csv"), "1,20\n");
    Files.writeString(beside.resolve("country.tsv"), "PL\tPolska, the\n");
    try (OutputStream store =
        new GZIPOutputStream(Files.newOutputStream(beside.resolve("store.json.gz")))) {
      store.write("{\"id\": 1, \"city\": \"Lyon\"}".getBytes(StandardCharsets.UTF_8));
    }
    assertThat(succeeds(project).out())
        .contains("Table SHOP.BUYER: empty", "Table OTHER.BUYER: empty");
    try (Connection halite = connect()) {
      assertThat(Answer.of(halite, "SELECT name || city FROM shop.country, shop.store").text(0))
          .isEqualTo("Polska, theLyon");
    }
  }

  @Test
  void damageAndMistakesAreNamed() throws IOException, SQLException {
    Path project = copyOfShop();
    assertThat(run(folder.resolve("nowhere")).err()).contains("58P01");
    assertThat(run(data).err()).contains("has no Kylin 5 tables or models");
    assertThat(run(project.resolve(MODEL)).err()).contains("neither a folder nor a zip file");
    assertThat(run(project, "--model", "sale").err()).contains("no model \"sale\"", "sales");
    assertThat(run(project, "--data", project.toString()).err()).contains("No table was found");
    assertThat(run(project, "--data", "s3://bucket/tables").err()).contains("needs {table}");
    assertThat(run(project, "--data", data.toString(), "--hive", "thrift://127.0.0.1:1").status())
        .isEqualTo(2);
    Files.writeString(project.resolve(PLAN), "{\"uuid\": ");
    Path beside = Files.createDirectory(project.resolve("data"));
    Files.writeString(
        beside.resolve("SHOP.COUNTRY.csv"), "RE,Réunion\n", StandardCharsets.ISO_8859_1);
    assertThat(succeeds(project).out())
        .contains("The index plan in model-sales.json is left out", "Its index plan is missing");
    try (Connection halite = connect()) {
      assertThatThrownBy(() -> Answer.of(halite, "SELECT name FROM shop.country"))
          .hasMessageContaining("name the encoding");
    }
    assertThat(run(project, "--option", "contry.encoding=GBK").err()).contains("COUNTRY");
    succeeds(
        project,
        "--replace",
        "--option",
        "country.encoding=windows-1252",
        "--option",
        "encoding=UTF-8");
    try (Connection halite = connect()) {
      assertThat(Answer.of(halite, "SELECT name FROM shop.country").text(0)).isEqualTo("Réunion");
    }
  }

  private static String definition(Connection halite) throws SQLException {
    Answer shown = Answer.of(halite, "SHOW CREATE MODEL sales");
    return shown.text(shown.rows().get(0).length - 1);
  }

  private Path copyOfShop() throws IOException {
    Path copy = folder.resolve("shop");
    for (Path file : MoreFiles.fileTraverser().breadthFirst(SHOP)) {
      Files.copy(file, copy.resolve(SHOP.relativize(file)));
    }
    return copy;
  }

  private static void edit(Path file, Consumer<ObjectNode> change) throws IOException {
    ObjectNode json = (ObjectNode) JSON.readTree(file.toFile());
    change.accept(json);
    JSON.writeValue(file.toFile(), json);
  }

  private static void save(Path root, String kind, ObjectNode json, String project)
      throws IOException {
    Path file =
        Files.createDirectories(root.resolve(kind)).resolve(json.path("uuid").asText() + ".json");
    Files.writeString(file, json.put("project", project).toString());
  }
}
