package io.halite.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.build.BuildProgress;
import io.halite.build.BuildRequest;
import io.halite.build.CubeBuilder;
import io.halite.catalog.Catalog;
import io.halite.engine.exec.Execution;
import io.halite.error.HaliteException;
import io.halite.storage.Storage;
import io.halite.testing.Rows;
import io.halite.testing.WithWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Changes files, lookups, segments and the model at random, and every answer must be DuckDB's.
 * {@code -Dseeds=100} runs more.
 */
class InterleavingTest extends WithWarehouse {
  private static final int STEPS = 70;
  private static final LocalDate START = LocalDate.of(2025, 1, 27);
  private static final int DAYS = 12;

  /** A snowflake, and a join on two columns and a range. */
  private static final String CUSTOMER = " LEFT JOIN customer c ON s.cust = c.id";

  private static final String NATION = " LEFT JOIN nation n ON c.nation = n.code";
  private static final String RATE_ON =
      "s.region = r.area AND s.kind = r.class AND s.qty BETWEEN r.low AND r.high";
  private static final String FLAT =
      "sales s" + CUSTOMER + NATION + " LEFT JOIN rate r ON " + RATE_ON;

  /** Every version of the model answers the first. */
  private static final List<String> QUERIES =
      List.of(
          "SELECT tier, zone, band, SUM(qty), COUNT(DISTINCT uid) FROM "
              + FLAT
              + " %s GROUP BY ALL",
          "SELECT region, SUM(qty), COUNT(*) FROM " + FLAT + " %s GROUP BY region",
          "SELECT SUM(qty), COUNT(DISTINCT uid) FROM sales s %s",
          "SELECT tier, COUNT(*) FROM sales s JOIN customer c ON s.cust = c.id %s GROUP BY tier",
          "SELECT note, SUM(qty) FROM sales s" + CUSTOMER + " %s GROUP BY note",
          "SELECT zone, SUM(qty) FROM sales s" + CUSTOMER + NATION + " %s GROUP BY zone");

  private final List<String> log = new ArrayList<>();
  private final List<String> customers = new ArrayList<>();
  private final List<String> nations = new ArrayList<>();
  private final List<String> rates = new ArrayList<>();
  private final Random random = new Random();
  private String segment = "day";
  private String thenBy = "";

  static LongStream seeds() {
    return LongStream.rangeClosed(1, Long.getLong("seeds", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyAnswerIsCurrent(long seed) throws IOException, SQLException {
    random.setSeed(seed);
    Files.createDirectories(folder.resolve("sales"));
    writeSales("first");
    for (int i = 0; i < 4; i++) {
      changeCustomers();
      changeNations();
      changeRates();
    }
    warehouse.declare("sales", "parquet", "${dir}/sales");
    for (String lookup : List.of("customer", "nation", "rate")) {
      warehouse.declare(lookup, "parquet", "${dir}/" + lookup + ".parquet");
    }
    editModel();
    try {
      for (int step = 0; step < STEPS; step++) {
        act();
        check(
            pick(QUERIES)
                .formatted(
                    pick(List.of("", "", someDays(), someDays(), "WHERE " + someRegions()))));
      }
    } catch (AssertionError | SQLException | RuntimeException e) {
      throw new AssertionError("seed " + seed + ", after\n" + String.join("\n", log), e);
    }
  }

  private void act() throws IOException, SQLException {
    switch (random.nextInt(16)) {
      case 0, 1, 2, 3, 4 -> changeSource();
      case 5, 6 ->
          upkeep("BUILD MODEL m" + someSegments() + (random.nextInt(4) == 0 ? " FORCE" : ""));
      case 7 -> upkeep("MERGE SEGMENTS OF m" + (random.nextBoolean() ? someSegments() : ""));
      case 8 -> upkeep("DROP SEGMENTS OF m" + someSegments());
      case 13 -> stopAForcedBuild();
      case 9 -> editModel();
      case 10 -> damageAFile();
      case 11 -> freezeForAWhile();
      case 12 -> {
        log.add("reopen");
        warehouse.reopen();
      }
      default -> buildAll();
    }
  }

  private void changeSource() throws IOException, SQLException {
    String file = "f" + random.nextInt(4);
    switch (random.nextInt(7)) {
      case 0 -> changeCustomers();
      case 1 -> changeNations();
      case 2 -> changeRates();
      case 3 -> {
        log.add("remove " + file);
        Files.deleteIfExists(folder.resolve("sales/" + file + ".parquet"));
      }
      default -> writeSales(file);
    }
  }

  private void buildAll() throws SQLException {
    upkeep("BUILD MODEL m" + (random.nextInt(8) == 0 ? " FORCE" : ""));
    check(QUERIES.get(0).formatted(""));
    assertThat(warehouse.last("answered_by")).isEqualTo("index");
    String again = "SELECT COUNT(*) = 0 FROM sys.segments WHERE state <> 'fresh'";
    assertThat(warehouse.run(again).only()).isEqualTo(true);
  }

  /** Answers may differ from the source's in between, but not after the thaw. */
  private void freezeForAWhile() throws IOException, SQLException {
    for (int i = 0; i < 2; i++) {
      upkeep("FREEZE SEGMENTS OF m" + someSegments());
      changeSource();
    }
    upkeep(random.nextBoolean() ? "MERGE SEGMENTS OF m" : "BUILD MODEL m");
    upkeep("THAW SEGMENTS OF m TO '2026-01-01'");
    upkeep("THAW SEGMENTS OF m UNDATED");
  }

  /** Cancels it after its first segment, and takes it up again after some other step. */
  private void stopAForcedBuild() throws IOException, SQLException {
    buildAll();
    log.add("stop a forced build");
    BuildRequest request = new BuildRequest("m", null, null, true, "job" + log.size());
    forceBuild(request, /* stops= */ true);
    check(QUERIES.get(0).formatted(""));
    act();
    log.add("resume it");
    forceBuild(request, /* stops= */ false);
  }

  private void forceBuild(BuildRequest request, boolean stops) {
    Execution execution = Execution.singleThreaded();
    try (Catalog catalog = Catalog.open(folder.resolve("db"));
        Storage storage = new Storage(catalog.folder(), 64 << 20)) {
      long before = catalog.current().number();
      BuildProgress stopping =
          (stage, done, total) -> {
            if (stops && catalog.current().number() > before) {
              execution.cancel("enough");
            }
          };
      new CubeBuilder(catalog, storage).build(request, execution, stopping);
    } catch (HaliteException e) {
      assertThat(e.getMessage()).containsAnyOf("enough", "have vanished");
    }
  }

  /** Runs a statement, dropping first any segments that it will not discard unasked. */
  private void upkeep(String statement) throws SQLException {
    log.add(statement);
    try {
      warehouse.run(statement);
    } catch (SQLException e) {
      String message = String.valueOf(e.getMessage());
      if (message.contains("have vanished")) {
        upkeep(message.substring(message.indexOf("DROP SEGMENTS")) + " FORCE");
        upkeep(statement);
      } else if (!message.contains("covers only part")) {
        throw e;
      }
    }
  }

  private void check(String query) throws SQLException {
    log.add(query);
    Rows expected = warehouse.duckdb(query);
    Rows actual = warehouse.run(query);
    if (!actual.agreesWith(expected, false)) {
      throw new AssertionError("got " + actual + "\nexpected " + expected);
    }
  }

  private void damageAFile() throws IOException, SQLException {
    buildAll();
    List<Path> built;
    try (Stream<Path> paths = Files.walk(folder.resolve("db/_cubes"))) {
      built = paths.filter(Files::isRegularFile).sorted().toList();
    }
    Path file = pick(built);
    log.add("damage " + file.getFileName());
    if (random.nextBoolean()) {
      Files.delete(file);
    } else {
      byte[] bytes = Files.readAllBytes(file);
      bytes[bytes.length / 2] ^= 1;
      Files.write(file, bytes);
    }
    warehouse.reopen();
  }

  private void editModel() throws IOException, SQLException {
    segment = random.nextInt(5) == 0 ? pick(List.of("day", "month")) : segment;
    if (random.nextInt(3) == 0) {
      thenBy = pick(List.of("", "\"region\"", "\"region\"", "\"kind\", \"s.region\""));
    }
    String model =
        """
        {"name": "m", "fact": "sales", "fact_as": "s",
         "joins": [{"table": "customer", "as": "c", "type": "left", "on": "s.cust = c.id"},
           {"table": "nation", "as": "n", "type": "left", "on": "c.nation = n.code"},
           {"table": "rate", "as": "r", "type": "left", "on": "%s"}],
         "partition": {"column": "sold", "segment": "%s", "then_by": [%s]},
         "measures": {"total": "SUM(qty)", "users": "COUNT(DISTINCT uid)"},
         "indexes": [{"dimensions": ["tier", "zone", "band"]}%s],
         "policies": {"auto_merge": [%s]}}
        """
            .formatted(
                RATE_ON,
                segment,
                thenBy,
                pick(
                    List.of(
                        "",
                        ", {\"dimensions\": [\"tier\"]}, {\"dimensions\": []}",
                        ", {\"dimensions\": [\"cust\", \"region\"]}",
                        ", {\"dimensions\": [\"note\"], \"measures\": [\"total\"]}")),
                pick(List.of("", "", "\"day\"", "\"week\"", "\"week\", \"month\"")));
    log.add(model);
    Files.writeString(folder.resolve("model.json"), model);
    warehouse.run("CREATE OR REPLACE MODEL FROM '${dir}/model.json'");
  }

  private void writeSales(String file) throws SQLException {
    int first = random.nextInt(DAYS);
    List<String> rows = new ArrayList<>();
    for (int i = random.nextInt(6); i >= 0; i--) {
      rows.add(
          row(
              orNull("'" + START.plusDays((first + random.nextInt(5)) % DAYS) + "'"),
              orNull(region()),
              random.nextInt(2),
              orNull(random.nextInt(8)),
              orNull(random.nextInt(30)),
              random.nextInt(10)));
    }
    write(
        "sales/" + file,
        "a::DATE sold, b::TEXT region, c::INT kind, d::INT cust, e::TEXT uid, f::INT qty",
        rows);
  }

  private void changeCustomers() throws SQLException {
    change(
        customers,
        row(orNull(random.nextInt(16)), text("t", 3), orNull(text("n", 5)), text("x", 3)));
    write("customer", "a::BIGINT id, b::TEXT tier, c::TEXT nation, d::TEXT note", customers);
  }

  private void changeNations() throws SQLException {
    change(nations, row(text("n", 8), orNull(text("z", 3))));
    write("nation", "a::TEXT code, b::TEXT \"zone\"", nations);
  }

  private void changeRates() throws SQLException {
    int low = random.nextInt(8);
    change(rates, row(region(), random.nextInt(3), low, low + random.nextInt(5), text("b", 3)));
    write("rate", "a::TEXT area, b::INT \"class\", c::INT low, d::INT high, e::TEXT band", rates);
  }

  /** Adds, replaces or removes a row. Keys repeat by chance. */
  private void change(List<String> rows, String row) {
    int kind = rows.size() < 3 ? 0 : random.nextInt(4);
    if (kind >= 2) {
      rows.remove(random.nextInt(rows.size()));
    }
    if (kind <= 2) {
      rows.add(random.nextInt(rows.size() + 1), row);
    }
  }

  private void write(String file, String columns, List<String> rows) throws SQLException {
    String statement =
        "COPY (SELECT %s FROM (VALUES %s) t(a, b, c, d, e, f)) TO '${dir}/%s.parquet'"
            .formatted(columns, String.join(", ", rows), file);
    log.add(statement);
    warehouse.duckdb(statement);
  }

  /** Pads it to the widest table's columns. */
  private static String row(Object... values) {
    List<String> texts = new ArrayList<>(Stream.of(values).map(String::valueOf).toList());
    while (texts.size() < 6) {
      texts.add("NULL");
    }
    return "(" + String.join(", ", texts) + ")";
  }

  private String someSegments() {
    String times = random.nextInt(8) == 0 ? " UNDATED" : range();
    return thenBy.isEmpty() || random.nextBoolean()
        ? times
        : pick(List.of(times, "")) + " WHERE " + someRegions();
  }

  private String someRegions() {
    return "region " + pick(List.of("IS NULL", "= " + region(), "IN ('r0', " + region() + ")"));
  }

  private String range() {
    if (random.nextInt(4) == 0) {
      return pick(List.of(" TO '2025-02-01'", " FROM '2025-02-01' TO '2025-03-01'"));
    }
    LocalDate from = START.plusDays(random.nextInt(DAYS) - 2);
    return " FROM '" + from + "' TO '" + from.plusDays(1 + random.nextInt(8)) + "'";
  }

  private String someDays() {
    return "WHERE sold "
        + pick(List.of("<", ">="))
        + " DATE '"
        + START.plusDays(random.nextInt(DAYS))
        + "'";
  }

  private String region() {
    return text("r", 3);
  }

  private String text(String prefix, int count) {
    return "'" + prefix + random.nextInt(count) + "'";
  }

  private String orNull(Object value) {
    return random.nextInt(8) == 0 ? "NULL" : value.toString();
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
