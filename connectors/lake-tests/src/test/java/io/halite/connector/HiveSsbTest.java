package io.halite.connector;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.connector.Metastore.Format;
import io.halite.sample.Answer;
import io.halite.sample.LastQuery;
import io.halite.sample.Sample;
import io.halite.sample.SampleFiles;
import io.halite.sample.ssb.Ssb;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The Star Schema Benchmark, declared only in the metastore. DuckDB has the same files. */
@Tag("cluster")
class HiveSsbTest extends LakeTest {
  private static SampleFiles ssb;
  private static Connection duckdb;

  @BeforeAll
  static void generate(@TempDir Path data) throws Exception {
    ssb = SampleFiles.generate(new Ssb(), 0.02, data);
    duckdb = DriverManager.getConnection("jdbc:duckdb:");
    ssb.createViews(duckdb);
  }

  @AfterAll
  static void closeOracle() throws Exception {
    duckdb.close();
  }

  @ParameterizedTest
  @EnumSource
  void buildsAnswersAndShowsANewPartition(Store store) throws Exception {
    Metastore hive = new Metastore(unique());
    List<Path> facts = filesOf("lineorder");
    hive.createTable(
        "lineorder",
        columnsOf("lineorder"),
        "batch int",
        Format.PARQUET,
        store.url(unique() + "/lineorder"));
    for (String table : List.of("dates", "customer", "supplier", "part")) {
      for (Path file : filesOf(table)) {
        store.put(unique() + "/" + table + "/" + file.getFileName(), file);
      }
      hive.createTable(
          table, columnsOf(table), "", Format.PARQUET, store.url(unique() + "/" + table));
    }
    for (int batch = 0; batch < facts.size(); batch++) {
      addBatch(hive, store, batch, facts.get(batch));
    }
    Path model = folder.resolve("ssb.json");
    Files.writeString(
        model, Files.readString(ssb.modelFile("ssb")).replaceAll("(\"(fact|table)\": \")", "$1h."));
    lake.run(
        "CREATE SCHEMA h FROM HIVE '" + hive.address() + "'",
        "CREATE MODEL FROM '" + model + "'",
        "BUILD MODEL ssb",
        "SET schema = h");
    assertThat(ssb.sample().queries()).hasSize(13);
    for (Sample.Query query : ssb.sample().queries()) {
      check(query.sql(), query.sql(), "index");
    }

    addBatch(hive, store, facts.size(), facts.get(0));
    String totals =
        "SELECT d_year, SUM(lo_revenue) FROM %s JOIN dates ON lo_orderdate = d_datekey GROUP BY d_year";
    String twice = "(FROM lineorder UNION ALL FROM '" + facts.get(0) + "')";
    check(totals.formatted("lineorder"), totals.formatted(twice), "index+source");
  }

  private void check(String sql, String inDuckDb, String answeredBy) throws Exception {
    Answer answer = Answer.of(lake.connection, sql);
    assertThat(LastQuery.of(lake.connection).answeredBy()).as(sql).isEqualTo(answeredBy);
    assertThat(answer.differenceInAnyOrder(Answer.of(duckdb, inDuckDb))).as(sql).isEmpty();
  }

  private void addBatch(Metastore hive, Store store, int batch, Path file) throws Exception {
    String location = unique() + "/lineorder/batch=" + batch;
    store.put(location + "/000000_0", file);
    hive.addPartition("lineorder", Format.PARQUET, store.url(location), Integer.toString(batch));
  }

  private static List<Path> filesOf(String table) throws Exception {
    try (Stream<Path> files = Files.list(ssb.folder().resolve(table))) {
      return files.sorted().toList();
    }
  }

  private static String columnsOf(String table) throws Exception {
    return Answer.of(duckdb, "DESCRIBE " + table).rows().stream()
        .map(
            column ->
                column[0]
                    + " "
                    + column[1]
                        .toString()
                        .replace("INTEGER", "int")
                        .replace("BIGINT", "bigint")
                        .replace("VARCHAR", "string")
                        .replace("BOOLEAN", "boolean")
                        .replace("DATE", "date"))
        .collect(joining(";"));
  }
}
