package io.halite.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.catalog.CatalogVersion;
import io.halite.planner.advise.Advice;
import io.halite.planner.logical.Lists;
import io.halite.testing.Rows;
import io.halite.testing.Shop;
import io.halite.testing.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Advice is judged by what happens once it is followed, with DuckDB as the judge of answers. */
class AdvisorTest {
  private static final String SHOPS = " FROM sales JOIN shops ON shop = shops.id";
  private static final String BY_CITY = "SELECT city, SUM(amount)" + SHOPS + " GROUP BY city";
  private static final String BY_CHANNEL =
      "SELECT channel, MAX(amount) FROM sales GROUP BY channel";

  @TempDir Path folder;
  private Warehouse db;

  private record Step(
      String action,
      String statement,
      String reason,
      String queries,
      String example,
      Object bytes,
      Object applied) {}

  @BeforeEach
  void open() throws SQLException {
    db = new Warehouse(folder);
    db.table("regions", "FROM (VALUES (0, 'North'), (1, 'South')) t(id, name)");
    db.table(
        "shops",
        "SELECT i AS id, 'c' || i % 6 AS city, i % 2 AS region, i % 3 AS size FROM range(12) t(i)");
    db.table(
        "sales",
        """
        SELECT i AS id, (i % 12)::INTEGER AS shop, (i // 5 % 12)::INTEGER AS depot, i % 7 AS promo, 'ch' || i % 5 AS channel,
          (i % 97 / 4)::DECIMAL(9, 2) AS amount, i % 11 AS quantity, i % 50 AS buyer, i % 13 / 8 AS weight,
          TIMESTAMP '2024-01-01' + INTERVAL (i * 17) MINUTE AS sold_at, DATE '2024-01-01' + (i % 200)::INTEGER AS due,
          TIMESTAMPTZ '2024-01-01 00:00:00+00' + INTERVAL (i * 17) MINUTE AS paid_at, {'os': 'os' || i % 3} AS device
        FROM range(6000) t(i)""");
  }

  @AfterEach
  void close() throws SQLException {
    db.close();
  }

  private List<Step> advise(String rest) throws SQLException {
    return Lists.map(
        db.run("ADVISE " + rest).values(),
        row ->
            new Step(
                (String) row.get(1),
                (String) row.get(3),
                (String) row.get(4),
                (String) row.get(6),
                (String) row.get(7),
                row.get(9),
                row.get(12)));
  }

  private List<Step> adviseOn(String rest, String... queries) throws IOException, SQLException {
    Files.writeString(folder.resolve("queries.sql"), String.join(";\n", queries));
    return advise("FROM '${dir}/queries.sql' " + rest);
  }

  private void assertAnswered(String by, String... queries) throws SQLException {
    for (String query : queries) {
      Rows rows = db.run(query);
      assertThat(db.last("answered_by")).as(query).isEqualTo(by);
      assertThat(rows.agreesWith(db.duckdb(query), false)).as(query).isTrue();
    }
  }

  private long number(String query) throws SQLException {
    return ((Number) db.run(query).only()).longValue();
  }

  @Test
  void theStatementsServeTheQueriesOfAFileAndTheirNeighbours() throws Exception {
    db.define(
        "CREATE VIEW placed AS SELECT s.*, city, amount * quantity AS total FROM sales s JOIN shops h ON s.shop = h.id");
    db.duckdb(
        "CREATE VIEW placed AS SELECT s.*, city, amount * quantity AS total FROM sales s JOIN shops h ON s.shop = h.id");
    String[] queries = {
      "SELECT r.name, SUM(amount) FROM regions r, shops h, sales s WHERE r.id = h.region AND h.id = s.shop AND channel = 'ch1' GROUP BY 1",
      "SELECT a.city, b.city, COUNT(*) FROM sales JOIN shops a ON a.id = shop LEFT JOIN shops b ON depot = b.id GROUP BY 1, 2",
      "SELECT city, SUM(total) FROM placed WHERE due >= DATE '2024-02-01' AND due < DATE '2024-03-01' GROUP BY city",
      "WITH m AS (SELECT DATE_TRUNC('month', sold_at) AS mo, AVG(quantity) AS q FROM sales GROUP BY 1) SELECT MAX(q) FROM m"
    };
    Files.writeString(
        folder.resolve("saved.sql"),
        "\uFEFF-- Monday's; all of them\r\n"
            + queries[0]
            + ";\r\n/* ; */ "
            + queries[1]
            + ";;\r\nSELECT citty FROM shops;\r\n"
            + "CREATE USER x PASSWORD 'hunter2';\r\n"
            + queries[2]
            + "; -- end\r"
            + queries[3]);
    List<Step> advice = advise("FROM '${dir}/saved.sql'");
    assertThat(number("SELECT COUNT(*) FROM sys.models")).isZero();
    List<Step> skipped = Lists.filter(advice, step -> step.statement == null);
    assertThat(skipped).extracting(Step::queries).containsExactly("4", "5");
    assertThat(skipped.get(0).reason).contains("did you mean");
    assertThat(advice.toString()).doesNotContain("hunter2");
    for (Step step : Lists.filter(advice, step -> step.statement != null)) {
      db.run(step.statement);
    }
    assertThat(number("SELECT COUNT(*) FROM sys.models")).isOne();
    assertAnswered("index", queries);
    assertAnswered(
        "index",
        "SELECT SUM(total) FROM placed WHERE due BETWEEN DATE '2024-01-17' AND DATE '2024-04-02'",
        "SELECT city, channel, SUM(amount), AVG(quantity)" + SHOPS + " GROUP BY 1, 2");
    assertThat(adviseOn("", queries)).isEmpty();
  }

  @Test
  void joinsThatDropOrRepeatRowsGetModelsOfTheirOwn() throws Exception {
    db.table("promos", "SELECT i AS id, 'p' || i AS title FROM range(5) t(i)");
    db.table("tags", "SELECT i % 12 AS shop_id, 't' || i % 5 AS tag FROM range(30) t(i)");
    String[] queries = {
      BY_CITY,
      "SELECT title, SUM(amount) FROM sales JOIN promos ON promo = promos.id GROUP BY 1",
      "SELECT title, SUM(amount) FROM sales LEFT JOIN promos ON promo = promos.id GROUP BY 1",
      "SELECT tag, SUM(amount) FROM sales JOIN tags ON shop = shop_id GROUP BY 1",
      "SELECT channel, SUM(amount) FROM sales WHERE shop IN (SELECT id FROM shops WHERE size = 1) GROUP BY 1"
    };
    adviseOn("APPLY", queries);
    assertAnswered("index", queries);
    assertThat(number("SELECT COUNT(*) FROM sys.models")).isEqualTo(3);
  }

  @Test
  void theSmallestChangeServesOneQueryWhateverItComputes() throws Exception {
    for (String query :
        List.of(
            "SELECT EXTRACT(YEAR FROM due), DAYOFWEEK(sold_at), SUM(amount * (1 - weight)), AVG(amount * 1.5) FROM sales GROUP BY 1, 2",
            "SELECT UPPER(channel) || 'o''k', device.os, COUNT(DISTINCT buyer), STDDEV(weight), MEDIAN(quantity) FROM sales GROUP BY 1, 2",
            "SELECT SUM(amount) FILTER (WHERE channel LIKE 'c%1'), SUM(CASE WHEN promo = 2 THEN quantity ELSE 0 END), COUNT_IF(buyer > 9) FROM sales",
            "SELECT CAST(paid_at AS DATE), BOOL_OR(promo = 1), SUM(COALESCE(quantity, 0) / 2) FROM sales WHERE sold_at >= TIMESTAMP '2024-02-01' GROUP BY 1",
            "SELECT STRFTIME(sold_at, '%Y-%m'), quantity // 5, MIN(-weight), CORR(amount, weight) FROM sales GROUP BY 1, 2")) {
      List<Step> advice = advise("APPLY FOR " + query);
      assertThat(advice).as(query).hasSize(2).allMatch(step -> step.applied.equals(true));
      assertAnswered("index", query);
      assertThat(advise("FOR " + query)).isEmpty();
    }
    assertThat(number("SELECT MAX(row_count) FROM sys.layouts")).isLessThan(1000);
    assertThat(advise("FOR SELECT SUM(RANDOM()) FROM sales"))
        .allMatch(step -> step.statement == null);
  }

  @Test
  void whatTellsTheTwoZerosApartGetsADimensionOfItsOwn() throws Exception {
    for (String query :
        List.of(
            "SELECT weight, COUNT(*) FROM sales WHERE ATAN2(weight, -1) > 0 GROUP BY 1",
            "SELECT weight, CAST(weight AS VARCHAR), MAX(buyer) FROM sales GROUP BY 1, 2")) {
      advise("APPLY FOR " + query);
      assertAnswered("index", query);
    }
  }

  @Test
  void explainShowsTheSameStatementsBesideTheReason() throws Exception {
    db.cube("AS SELECT SUM(amount)" + SHOPS + " GROUP BY city");
    String query = "SELECT size, MAX(amount)" + SHOPS + " WHERE channel = 'ch2' GROUP BY size";
    List<String> statements =
        List.of(
            "ALTER MODEL m ADD ADVISED INDEX (channel, size) MEASURES (MAX(amount))",
            "BUILD MODEL m");
    assertThat(advise("FOR " + query)).extracting(Step::statement).isEqualTo(statements);
    assertThat(Lists.map(db.run("EXPLAIN " + query).values(), row -> row.get(0)))
        .containsSequence(
            "  not model m: no dimension gives size",
            "  advice: " + statements.get(0),
            "  advice: " + statements.get(1),
            "Plan:");
    db.run(statements.get(0));
    assertThat(advise("FOR " + query)).extracting(Step::statement).containsExactly("BUILD MODEL m");
    assertThat(db.run("EXPLAIN " + BY_CITY).toString()).doesNotContain("advice");
  }

  @Test
  void namesOfAnyKindAreQuoted() throws Exception {
    db.table(
        "odd",
        "SELECT i % 3 AS \"a\"\"; b\", i % 2 AS \"group\", i AS \"left\", i % 4 AS \"user\", i % 5 AS \"1\" FROM range(50) t(i)");
    db.define("CREATE SCHEMA \"my schema\"");
    db.define(
        "CREATE EXTERNAL TABLE \"my schema\".\"order <b>\" STORED AS PARQUET LOCATION '${dir}/odd.parquet'");
    db.define(
        "CREATE EXTERNAL TABLE \"natural\" STORED AS PARQUET LOCATION '${dir}/regions.parquet'");
    String query =
        "SELECT \"a\"\"; b\", \"user\", \"1\", name, SUM(\"left\") FROM \"my schema\".\"order <b>\" JOIN \"natural\" n ON \"group\" = n.id GROUP BY ALL";
    Rows before = db.run(query);
    advise("APPLY FOR " + query);
    db.checkAgainst(before, "index", query);
  }

  @Test
  void theBudgetHoldsAndUnusedIndexesGoUnlessFrozenOrAPersons() throws Exception {
    String wide =
        "SELECT id, SUM(weight) FROM sales WHERE buyer = 3 AND sold_at > TIMESTAMP '2024-01-02 03:04:05' GROUP BY id";
    assertThat(adviseOn("BUDGET '4KB' APPLY", BY_CHANNEL, wide))
        .anyMatch(step -> step.reason.contains("does not fit") && step.queries.equals("2"));
    assertThat(number("SELECT SUM(bytes) FROM sys.layouts")).isBetween(1L, 4000L);
    adviseOn("BUDGET '1MB' APPLY", BY_CHANNEL, wide);
    assertThat(number("SELECT SUM(bytes) FROM sys.layouts")).isGreaterThan(4000L);
    assertThat(adviseOn("BUDGET '4KB' APPLY", BY_CHANNEL, wide))
        .anyMatch(
            step -> step.action.equals("drop index") && ((Number) step.bytes).longValue() < 0);
    assertThat(number("SELECT SUM(bytes) FROM sys.layouts")).isBetween(1L, 4000L);

    db.cube("AS SELECT SUM(amount) FROM sales GROUP BY CUBE(promo, buyer)");
    db.run("CREATE ADVISED INDEX by_id ON sales (id)");
    db.run("FREEZE SEGMENTS OF advised_sales");
    assertThat(adviseOn("BUDGET '0' APPLY", "SELECT 1"))
        .extracting(Step::statement)
        .containsExactly("DROP INDEX by_id");
    db.run("THAW SEGMENTS OF advised_sales");
    assertThat(adviseOn("APPLY", "SELECT typo FROM sales", "FROM shops"))
        .allMatch(step -> step.statement == null);
    assertThat(adviseOn("APPLY", "FROM sales"))
        .extracting(Step::statement)
        .containsExactly("DROP MODEL advised_sales");
    assertThat(number("SELECT COUNT(*) FROM sys.layouts WHERE row_count > 0")).isEqualTo(3);
    db.fails("22023", "ADVISE BUDGET 'lots'");
    db.fails("58P01", "ADVISE FROM '${dir}/absent.sql'");
  }

  @Test
  void aLookupCostsTheBudgetItsKeysAndNotItsColumns() throws Exception {
    db.table("tickets", "SELECT i AS sale, 'k' || i % 3 AS kind FROM range(6000) t(i)");
    String byKind = "SELECT kind, SUM(amount) FROM sales JOIN tickets ON id = sale GROUP BY kind";
    assertThat(adviseOn("BUDGET '5KB'", byKind)).allMatch(step -> step.statement == null);
    adviseOn("BUDGET '12KB' APPLY", byKind);
    assertAnswered("index", byKind);
    assertThat(
            Shop.files(folder.resolve("db/_cubes")).stream()
                .mapToLong(f -> f.toFile().length())
                .sum())
        .isLessThan(12_000);
  }

  @Test
  void lookupsGetBloomAndTableIndexes() throws Exception {
    db.duckdb(
        """
        COPY (SELECT md5(i::TEXT) AS token, i * 7919 % 2000 AS account, i * 104729 % 200003 AS score FROM range(200000) t(i))
        TO '${dir}/events.parquet' (ROW_GROUP_SIZE 10000, DICTIONARY_SIZE_LIMIT 0)""");
    db.declare("events", "parquet", "${dir}/events.parquet");
    String byToken = "SELECT account FROM events WHERE token = '%s'";
    String byAccount = "SELECT score FROM events WHERE account = %s";
    String top = "SELECT account, score FROM events ORDER BY score DESC LIMIT 3";
    assertThat(
            adviseOn(
                "BUDGET '3MB' APPLY",
                byToken.formatted("c4ca4238a0b923820dcc509a6f75849b"),
                byAccount.formatted(7),
                top))
        .extracting(Step::action)
        .contains("add bloom index", "add table index");
    assertAnswered("index", byAccount.formatted(1234), top);
    db.run(byToken.formatted("c81e728d9d4c2f636f067f89cc14862c"));
    assertThat(((Number) db.last("row_groups_read")).longValue()).isLessThan(3);
  }

  @Test
  void aLongHistoryDropsTheAdvisorsIdleIndexesAndOnlyPointsAtAPersons() throws Exception {
    db.cube("AS SELECT SUM(amount) FROM sales GROUP BY CUBE(promo, buyer)");
    db.run("ALTER MODEL m ADD ADVISED INDEX (channel)");
    db.run("BUILD MODEL m");
    for (int promo = 0; promo < 100; promo++) {
      db.run("SELECT SUM(amount) FROM sales WHERE promo = " + promo);
      if (promo == 0) {
        assertThat(advise("")).isEmpty();
      }
    }
    assertThat(advise("APPLY"))
        .extracting(step -> step.statement + " " + step.applied)
        .containsExactly(
            "ALTER MODEL m DROP LAYOUT 30001 true",
            "ALTER MODEL m DROP LAYOUT 10001, DROP LAYOUT 20001 false");
    assertThat(number("SELECT COUNT(*) FROM sys.layouts")).isEqualTo(3);
  }

  @Test
  void aLargeTableIsPartitionedByItsDateAndShardedForASecondKey() throws Exception {
    db.table(
        "calls",
        """
        SELECT DATE '2024-01-01' + (i // 20000)::INTEGER AS made_on, i % 4001 AS caller, i % 3989 AS callee FROM range(1500000) t(i)""");
    String query =
        "SELECT %s, COUNT(*) FROM calls WHERE %s = 7 AND made_on > DATE '2024-01-09' GROUP BY 1";
    List<Step> advice =
        adviseOn("", query.formatted("callee", "caller"), query.formatted("caller", "callee"));
    assertThat(advice.toString())
        .contains("PARTITION BY calls.made_on EVERY MONTH", "SHARD BY (calle");
  }

  @Test
  void whatCannotBeBuiltIsLeftOutOrTakenBack() throws Exception {
    db.cube("AS SELECT SUM(amount) FROM sales GROUP BY channel");
    String guarded =
        "SELECT channel, SUM(buyer // quantity) FROM sales WHERE quantity > 0 GROUP BY channel";
    assertThat(advise("APPLY FOR " + guarded))
        .isNotEmpty()
        .allMatch(step -> step.applied.equals(false));
    assertThat(number("SELECT COUNT(*) FROM sys.layouts")).isOne();
    assertThat(adviseOn("APPLY", guarded, BY_CHANNEL))
        .allMatch(step -> step.statement == null || step.applied.equals(true));
    assertAnswered("index", BY_CHANNEL);
    db.check("any", guarded);
  }

  @Test
  void usersGetAdviceForTheirOwnQueriesOnWhatTheyMayRead() throws Exception {
    db.cube("AS SELECT SUM(amount) FROM sales GROUP BY promo");
    for (String statement :
        List.of(
            "CREATE USER ann",
            "CREATE USER bob",
            "GRANT QUERY ON sales TO ann",
            "GRANT QUERY ON MODEL m TO bob",
            "CREATE ROW FILTER own ON shops TO bob USING (size = 1)",
            "GRANT QUERY ON shops TO bob")) {
      db.define(statement);
    }
    db.actAs("ann", Map.of());
    db.run(
        "SELECT SUM(CASE WHEN channel = 'secret' THEN quantity END) FROM sales WHERE promo = ?", 3);
    assertThat(advise("")).anyMatch(step -> step.action.equals("create model"));
    db.actAs("bob", Map.of());
    String cities = "SELECT city, COUNT(*) FROM shops GROUP BY city";
    db.run(cities);
    assertThat(advise(""))
        .singleElement()
        .matches(step -> step.statement == null && step.example.equals(cities));
    db.fails("42501", "ADVISE FOR " + cities);
    db.fails("42703", "ADVISE FOR " + BY_CHANNEL);
    db.actAs("", Map.of());
    db.run("SELECT MAX(CASE WHEN quantity = amount THEN 'top secret' END) FROM sales");
    assertThat(advise("APPLY"))
        .extracting(Step::statement)
        .filteredOn(Objects::nonNull)
        .isNotEmpty()
        .noneMatch(sql -> sql.contains("secret") || sql.contains("MODEL m "));
    db.actAs("bob", Map.of());
    db.run(cities);
    assertThat(db.last("answered_by")).isEqualTo("index");
    db.actAs("ann", Map.of());
    assertAnswered(
        "index",
        "SELECT SUM(CASE WHEN channel = 'ch1' THEN quantity END) FROM sales WHERE promo = 2");
  }

  @Test
  void theHistoryIsReadInEachQuerysOwnSchemaAndZone() throws Exception {
    db.define("CREATE SCHEMA s");
    db.define("CREATE EXTERNAL TABLE s.sales STORED AS PARQUET LOCATION '${dir}/sales.parquet'");
    String query = "SELECT CAST(paid_at AS DATE), SUM(amount) FROM sales GROUP BY 1";
    db.run("SET schema = s");
    db.run("SET TIME ZONE 'Asia/Kathmandu'");
    Rows before = db.run(query);
    db.reopen();
    assertThat(advise("APPLY").get(0).statement)
        .contains("TIME ZONE 'Asia/Kathmandu'", "FROM s.sales");
    db.run("SET schema = s");
    db.run("SET TIME ZONE 'Asia/Kathmandu'");
    db.checkAgainst(before, "index", query);
  }

  @Test
  void aCubeOfALookupDoesNotWinOverOneOfTheFactTable() throws Exception {
    db.cube("AS SELECT COUNT(*) FROM shops GROUP BY id, city");
    String query = "SELECT city, buyer, SUM(amount)" + SHOPS + " GROUP BY 1, 2";
    advise("APPLY FOR " + query);
    assertAnswered("index", query);
    assertThat(db.last("layouts")).isEqualTo("advised_sales:1");
  }

  @Test
  void adviceForOtherDefinitionsIsNotApplied() throws Exception {
    try (Session session = Session.open(folder.resolve("db"), Map.of())) {
      CatalogVersion before = session.current();
      db.cube("AS SELECT SUM(amount) FROM sales GROUP BY promo");
      Advice drop =
          new Advice(Advice.Action.DROP_MODEL, "m", "DROP MODEL m", "", List.of(), null, -1);
      Request request = Request.startingNow(session, "ADVISE", List.of(), session.newExecution());
      assertThat(new AdviceRunner(request, before).run(List.of(drop))).isNull();
      assertThat(session.current().model("m")).isPresent();
    }
  }

  @Test
  @Timeout(120)
  void inTheBackgroundItLeavesAPersonsModelsAlone() throws Exception {
    db.define("CREATE MODEL m AS SELECT SUM(amount)" + SHOPS + " GROUP BY size");
    Rows definition = db.run("SHOW CREATE MODEL m");
    db.run(BY_CHANNEL);
    db.run(BY_CITY);
    db.run(BY_CITY);
    db.run("SET auto_advise_every = '1 second'");
    db.run("SET auto_advise = '1MB'");
    while (number("SELECT COUNT(*) FROM sys.layouts WHERE row_count > 0") == 0) {
      Thread.sleep(100);
    }
    db.run("SET auto_advise = off");
    assertAnswered("index", BY_CITY);
    assertAnswered("source", BY_CHANNEL);
    assertThat(db.run("SHOW CREATE MODEL m")).isEqualTo(definition);
    assertThat(number("SELECT COUNT(*) FROM sys.segments WHERE model = 'm' AND row_count > 0"))
        .isZero();
    db.fails("22023", "SET auto_advise = on");
  }
}
