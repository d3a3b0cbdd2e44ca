package io.halite.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.catalog.CatalogVersion;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.model.LayoutEntity;
import io.halite.model.ModelJson;
import io.halite.planner.model.ModelResolver;
import io.halite.planner.model.ResolvedModel;
import io.halite.planner.size.ModelSizes;
import io.halite.planner.size.Size;
import io.halite.planner.size.SizeEstimator;
import io.halite.planner.size.SizeEstimator.Limits;
import io.halite.table.ExternalTable;
import io.halite.table.TableName;
import io.halite.testing.Warehouse;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Estimates from a tenth of the rows, against what a build writes. */
class SizeEstimatesTest {
  private static final Limits SMALL = new Limits(6_000, Long.MAX_VALUE);
  private static final String SHOP = "'joins': [{'table': 'shop', 'on': 'shop_id = shop.id'}], ";

  @TempDir static Path folder;
  private static Warehouse warehouse;
  private static Database database;

  /** Sorted by time and by basket, with skewed shops and buyers. */
  @BeforeAll
  static void writeTables() throws SQLException {
    warehouse = new Warehouse(folder);
    warehouse.duckdb(
        """
        COPY (SELECT i, i // 4 AS basket, DATE '2025-01-01' + (i // 500)::INT AS day,
            (400 * pow(hash(i, 1) % 9973 / 9973, 3))::INT AS shop_id,
            'buyer ' || (30000 * pow(hash(i, 2) % 99991 / 99991, 2))::INT AS buyer,
            (hash(i, 3) % 7)::INT AS channel, (hash(i, 4) % 100000)::BIGINT AS amount,
            range((hash(i, 5) % 50)::INT, 55, 9) AS tags
          FROM range(60000) t(i)) TO '${dir}/fact.parquet' (ROW_GROUP_SIZE 4096)
        """);
    warehouse.declare("fact", "PARQUET", "${dir}/fact.parquet");
    warehouse.table(
        "shop",
        "SELECT i::INT AS id, 'c' || i // 4 AS city, 'k' || i // 80 AS land FROM range(390) t(i)");
    warehouse.table("basket", "SELECT i AS id, i % 11 AS kind FROM range(0, 15000, 2) t(i)");
    database = OpenDatabases.acquire(folder.resolve("db"), false);
  }

  @AfterAll
  static void close() throws SQLException {
    OpenDatabases.release(database.key());
    warehouse.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        SHOP
            + "'partition': {'column': 'day'}, 'measures': {'s': 'SUM(amount)', 'm': 'MAX(amount)'},"
            + "'aggregation_groups': [{'includes': ['day', 'land', 'city', 'channel', 'buyer'],"
            + " 'dim_cap': 2}], 'indexes': [{'dimensions': ['basket']}]",
        "'partition': {'column': 'day', 'then_by': ['channel']}, 'indexes': [{'dimensions': ['shop_id']}]",
        "'filter': 'amount < 300', 'indexes': [{'dimensions': ['shop_id']}, {'dimensions': ['i']}]",
        SHOP + "'filter': 'city = ''c90''', 'indexes': [{'dimensions': ['day', 'channel']}]",
        "'joins': [{'table': 'basket', 'type': 'left', 'on': 'fact.basket = basket.id AND kind > channel'}],"
            + "'indexes': [{'dimensions': ['kind', 'channel']}, {'dimensions': ['basket.id']}]",
        "'unnest': [{'list': 'tags', 'as': 'tag'}],"
            + "'indexes': [{'dimensions': ['i']}, {'dimensions': ['tag', 'day']}]",
        "'measures': {'a': 'COUNT(DISTINCT buyer)', 'b': 'APPROX_COUNT_DISTINCT(buyer)',"
            + " 'c': 'PERCENTILE_APPROX(amount, 0.5)', 'd': 'APPROX_TOP_K(shop_id, 3)', 'e': 'MEDIAN(amount)',"
            + " 'f': 'COLLECT_SET(channel)', 'g': 'STDDEV(amount)', 'h': 'COUNT(DISTINCT shop_id) FILTER (WHERE channel = 1)'},"
            + "'aggregation_groups': [{'includes': ['day', 'shop_id'], 'measures': ['a']},"
            + " {'includes': ['channel', 'day'], 'measures': ['b']}, {'includes': ['channel', 'day'], 'measures': ['c']},"
            + " {'includes': ['day'], 'measures': ['d']}, {'includes': ['day'], 'measures': ['e']},"
            + " {'includes': ['shop_id'], 'measures': ['f']}, {'includes': ['shop_id'], 'measures': ['g']},"
            + " {'includes': ['day'], 'measures': ['h']}]",
        SHOP
            + "'indexes': [{'columns': ['day', 'buyer', 'city', 'amount'], 'bloom': ['buyer']},"
            + " {'columns': ['i', 'channel'], 'shard_by': ['i']}]"
      })
  void rowsAndBytesAreWithinAFactorOfTwo(String keys) throws SQLException {
    ResolvedModel model = model(keys);
    ModelSizes sizes = estimator(SMALL).of(model, version(), Execution.singleThreaded());
    warehouse.run("CREATE MODEL FROM JSON '" + json(keys).replace("'", "''") + "'");
    try {
      warehouse.run("BUILD MODEL m");
      List<List<Object>> built =
          warehouse
              .run("SELECT row_count, bytes, dimensions FROM sys.layouts ORDER BY layout_id")
              .values();
      List<LayoutEntity> layouts = model.model().indexPlan().layouts();
      assertThat(built).hasSameSizeAs(layouts);
      for (int i = 0; i < layouts.size(); i++) {
        Size size = sizes.layout(layouts.get(i));
        assertNear(size.rows(), built.get(i).get(0), "rows of " + built.get(i));
        assertNear(size.bytes(), built.get(i).get(1), "bytes of " + built.get(i));
      }
    } finally {
      warehouse.run("DROP MODEL m");
    }
  }

  @Test
  void theStartOfEachRowGroupStandsForATableThatIsTooLargeToRead() {
    ResolvedModel model =
        model("'indexes': [{'dimensions': ['MONTH(day)', 'basket', 'channel', 'shop_id']}]");
    Execution execution = new Execution(Runnable::run, 1, 512);
    ModelSizes sizes = estimator(new Limits(6_000, 16_000)).of(model, version(), execution);
    assertThat(execution.counted(Counter.ROWS_SCANNED)).isLessThan(35_000);
    assertNear(sizes.flatRows(), 60_000, "rows");
    List<Integer> expected = List.of(4, 15_000, 7, 401);
    for (int i = 0; i < expected.size(); i++) {
      int dimension = model.model().dimensions().get(i).id();
      assertNear(sizes.distinct(List.of(dimension)), expected.get(i), "dimension " + i);
    }
  }

  @Test
  void theFactTableIsReadAgainOnlyForNewColumns() {
    SizeEstimator estimator = estimator(SMALL);
    List<Long> scanned =
        List.of("'day', 'channel'", "'channel + 1'", "'day', 'buyer'", "'buyer', 'channel'")
            .stream()
            .map(
                dimensions -> {
                  Execution execution = Execution.singleThreaded();
                  estimator.of(
                      model("'indexes': [{'dimensions': [" + dimensions + "]}]"),
                      version(),
                      execution);
                  return execution.counted(Counter.ROWS_SCANNED);
                })
            .toList();
    assertThat(scanned).containsExactly(60_000L, 0L, 60_000L, 0L);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3, 4})
  void aBloomIndexIsWithinAFactorOfTwo(int column) throws SQLException {
    ExternalTable fact = version().table(new TableName("main", "fact")).orElseThrow();
    long bytes =
        estimator(SMALL)
            .bloomIndexBytes(fact, column, 0.001, version(), Execution.singleThreaded());
    warehouse.run("CREATE INDEX b ON fact (" + fact.columns().get(column).name() + ")");
    Object built = warehouse.run("SELECT bytes FROM sys.indexes").only();
    warehouse.run("DROP INDEX b");

    assertNear(bytes, built, "bytes");
  }

  private static void assertNear(long estimate, Object actual, String what) {
    double exact = ((Number) actual).doubleValue();
    assertThat((double) estimate).as(what).isBetween(exact / 2, exact * 2);
  }

  private static SizeEstimator estimator(Limits limits) {
    return new SizeEstimator(database.storage(), limits);
  }

  private static CatalogVersion version() {
    return database.catalog().current();
  }

  private static ResolvedModel model(String keys) {
    return ModelResolver.resolve(
        ModelResolver.compile(ModelJson.parse(json(keys)), version()), version());
  }

  /** Single quotes stand for double ones, and two of them for one. */
  private static String json(String keys) {
    return ("{'name': 'm', 'fact': 'fact', " + keys + "}")
        .replace("'''", "`'")
        .replace("''", "`")
        .replace('\'', '"')
        .replace('`', '\'');
  }
}
