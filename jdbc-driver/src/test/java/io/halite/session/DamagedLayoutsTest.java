package io.halite.session;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.halite.testing.Client;
import io.halite.testing.Rows;
import io.halite.testing.WithWarehouse;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A layout's file that is cut short or has a wrong bit never changes an answer. */
class DamagedLayoutsTest extends WithWarehouse {
  private static final int TRIALS = Integer.getInteger("trials", 30);
  private static final long SEED = Long.getLong("seed", 1);
  private static final long MOST_BYTES_PER_QUERY = 64 << 20;

  /** The footer, the page indexes and the Bloom filters lie within this many bytes of the end. */
  private static final int TAIL = 20_000;

  /** With one thread, all that a query allocates is counted here. */
  private static final Map<String, String> SETTINGS =
      Map.of("threads", "1", "memory_limit", "64MB");

  private static final List<String> QUERIES =
      List.of(
          "SELECT DISTINCT id, token FROM log WHERE token IN ('t77', 't9000')",
          "SELECT DISTINCT id, token FROM log WHERE id BETWEEN 5000 AND 5003",
          "SELECT DISTINCT * FROM (SELECT id, token FROM log ORDER BY id DESC LIMIT 3)",
          "SELECT region, COUNT(*), MAX(token), SUM(id) FROM log GROUP BY region",
          "SELECT id, token, region FROM log GROUP BY ALL",
          "SELECT id, token, region FROM log");

  @ParameterizedTest
  @Timeout(120)
  @ValueSource(
      strings = {
        "\"dimensions\": [\"id\", \"token\", \"region\"]",
        "\"columns\": [\"id\", \"token\", \"region\"], \"bloom\": [\"token\"]"
      })
  void answersStayTheSame(String index) throws IOException, SQLException {
    warehouse.table(
        "log",
        """
        SELECT x AS id, 't' || x * 7 % 12007 AS token, 'r' || x % 5 AS region,
          DATE '2025-01-31' + (x % 2)::INTEGER AS day FROM range(12000) r(x)
        """);
    Path database = folder.resolve("damaged");
    Path model =
        Files.writeString(
            folder.resolve("m.json"),
            "{\"name\": \"m\", \"fact\": \"log\", \"partition\": {\"column\": \"day\"},"
                + " \"indexes\": [{"
                + index
                + "}]}");
    List<Rows> expected = new ArrayList<>();
    try (Client client = new Client(database, SETTINGS)) {
      client.run(
          warehouse.expand(
              "CREATE EXTERNAL TABLE log STORED AS PARQUET LOCATION '${dir}/log.parquet'"));
      client.run("CREATE MODEL FROM '" + model + "'");
      client.run("BUILD MODEL m");
      for (String query : QUERIES) {
        expected.add(warehouse.duckdb(query));
      }
    }
    List<Path> files = layoutFiles(database);
    Random random = new Random(SEED);
    int noticed = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      Path file = files.get(random.nextInt(files.size()));
      byte[] intact = Files.readAllBytes(file);
      int query = random.nextInt(QUERIES.size());
      try (Client client = new Client(database, SETTINGS)) {
        if (random.nextBoolean()) {
          client.run(QUERIES.get(0)); // The file's footer is then cached.
        }
        Files.write(file, damage(intact, random));
        long before = allocatedBytes();
        Rows rows = client.run(QUERIES.get(query));
        assertThat(allocatedBytes() - before)
            .as("trial %s", trial)
            .isLessThan(MOST_BYTES_PER_QUERY);
        assertThat(rows.agreesWith(expected.get(query), false)).as("trial %s", trial).isTrue();
        noticed += client.answeredBy().equals("index+source") ? 1 : 0;
      }
      Files.write(file, intact);
    }
    assertThat(noticed).as("the trials that went round a damaged file").isGreaterThan(TRIALS / 5);
  }

  private static byte[] damage(byte[] intact, Random random) {
    int position =
        intact.length
            - 1
            - random.nextInt(random.nextBoolean() ? Math.min(TAIL, intact.length) : intact.length);
    if (random.nextInt(4) == 0) {
      return Arrays.copyOf(intact, position);
    }
    byte[] flipped = intact.clone();
    flipped[position] = (byte) (flipped[position] ^ (1 << random.nextInt(Byte.SIZE)));
    return flipped;
  }

  private static List<Path> layoutFiles(Path database) throws IOException {
    try (Stream<Path> all = Files.walk(database)) {
      return all.filter(path -> path.getFileName().toString().startsWith("layout-"))
          .sorted()
          .toList();
    }
  }

  private static long allocatedBytes() {
    return ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
  }
}
