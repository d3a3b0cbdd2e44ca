package io.halite.spark;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.halite.sample.SampleFiles;
import io.halite.sample.ssb.Ssb;
import io.halite.spark.StallingStore.Marker;
import io.halite.testing.Client;
import io.halite.testing.Rows;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * The program of {@code halite benchmark stragglers}: an aggregate over files of which one is slow
 * to open. Its arguments are the data's folder and SSB's scale.
 */
final class StragglerTimes {
  private static final int FILES = 100;
  private static final int FIRST_RUNS = 15;
  private static final int WARM_UPS = 2;
  private static final int RUNS = 3;
  private static final String QUERY =
      """
      SELECT d_year, s_region, SUM(lo_revenue), COUNT(*) FROM lineorder
      JOIN dates ON lo_orderdate = d_datekey JOIN supplier ON lo_suppkey = s_suppkey
      GROUP BY d_year, s_region""";

  private final Path scratch;
  private final SampleFiles ssb;
  private final Rows expected;
  private final long allRows;

  private StragglerTimes(Path scratch, SampleFiles ssb) throws Exception {
    this.scratch = scratch;
    this.ssb = ssb;
    try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckdb.createStatement()) {
      ssb.createViews(duckdb);
      statement.execute(
          """
          COPY (SELECT lo_orderdate, lo_suppkey, lo_revenue, row_number() OVER () %% %d AS part
            FROM lineorder) TO %s (FORMAT parquet, PARTITION_BY (part))"""
              .formatted(FILES, SampleFiles.literal(scratch.resolve("lineorder"))));
      expected = Rows.read(statement.executeQuery(QUERY));
    }
    allRows = counted(expected);
  }

  public static void main(String[] args) throws Exception {
    SampleFiles ssb =
        SampleFiles.generate(new Ssb(), Double.parseDouble(args[1]), Path.of(args[0]));
    Path scratch = Files.createTempDirectory("halite-stragglers");
    try {
      StragglerTimes times = new StragglerTimes(scratch, ssb);
      times.locally();
      try (LoopbackCluster cluster = new LoopbackCluster(scratch.resolve("cluster"), 2, "1g")) {
        times.onSpark(cluster);
      }
    } finally {
      MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private void locally() throws Exception {
    try (Client client = open(Map.of("threads", "2"))) {
      Figures.milliseconds("Local, no slow tablet", time(client, 100, false));
      double plain = time(client, 100, true);
      double partial = time(client, 98, true);
      Figures.milliseconds("Local, one slow tablet", plain);
      Figures.milliseconds("Local, one slow tablet, `min_scanned_percent = 98`", partial);
      Figures.factor("Local, what 98% gains", plain / partial, 1);
    }
  }

  private void onSpark(LoopbackCluster cluster) throws Exception {
    Map<String, String> settings = new HashMap<>(cluster.settings());
    settings.putAll(Map.of("engine", "spark", "spark_min_rows", "0"));
    // Two executors that share two cores would spend the whole run compiling.
    settings.put("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    double speculating;
    try (Client client = open(settings)) {
      Figures.milliseconds("Spark, no slow tablet", time(client, 100, false));
      speculating = time(client, 100, true);
    }
    settings.put("spark.speculation", "false");
    try (Client client = open(settings)) {
      double plain = time(client, 100, true);
      double partial = time(client, 98, true);
      Figures.milliseconds("Spark, one slow tablet, no speculation", plain);
      Figures.milliseconds("Spark, one slow tablet, speculation", speculating);
      Figures.milliseconds(
          "Spark, one slow tablet, no speculation, `min_scanned_percent = 98`", partial);
      Figures.factor("Spark, what speculation gains", plain / speculating, 1);
      Figures.factor("Spark, what 98% gains", plain / partial, 1);
    }
  }

  private Client open(Map<String, String> settings) throws Exception {
    Client client = new Client(scratch.resolve("db"), settings);
    ssb.createTables(client.connection());
    client.run(
        "CREATE OR REPLACE EXTERNAL TABLE lineorder STORED AS PARQUET LOCATION '%s'"
            .formatted(StallingStore.url(scratch.resolve("lineorder"))));
    for (int run = 0; run < FIRST_RUNS; run++) {
      client.run(QUERY);
    }
    return client;
  }

  /** The median, in milliseconds. */
  private double time(Client client, int percent, boolean slow) throws Exception {
    client.run("SET min_scanned_percent = " + percent);
    Path marker = Marker.SLOW_ONCE.in(scratch.resolve("lineorder/part=50")).toPath();
    double[] times = new double[RUNS];
    for (int run = -WARM_UPS; run < RUNS; run++) {
      if (slow && run >= 0) {
        Files.createFile(marker);
      }
      long start = System.nanoTime();
      Rows rows = client.run(QUERY);
      times[Math.max(0, run)] = (System.nanoTime() - start) / 1e6;
      if (Files.exists(marker)) {
        throw new IllegalStateException("The slow file was never opened");
      }
      check(rows, Double.parseDouble(client.line("SELECT scanned_percent FROM sys.last_query")));
    }
    Arrays.sort(times);
    return times[RUNS / 2];
  }

  private void check(Rows rows, double scannedPercent) {
    double counted = 100.0 * (double) counted(rows) / (double) allRows;
    boolean right =
        scannedPercent == 100
            ? rows.agreesWith(expected, false)
            : counted >= scannedPercent && counted < 100;
    if (!right) {
      throw new IllegalStateException("A wrong answer for " + scannedPercent + "%: " + rows);
    }
  }

  private static long counted(Rows rows) {
    return rows.values().stream().mapToLong(row -> (Long) row.get(3)).sum();
  }
}
