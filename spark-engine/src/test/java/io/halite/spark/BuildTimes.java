package io.halite.spark;

import static java.util.stream.Collectors.joining;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.halite.build.BuildProgress;
import io.halite.catalog.Catalog;
import io.halite.catalog.CatalogVersion;
import io.halite.cluster.Cluster;
import io.halite.cluster.ClusterLink;
import io.halite.jdbc.HaliteDriver;
import io.halite.model.DataModel;
import io.halite.model.LayoutEntity;
import io.halite.sample.SampleFiles;
import io.halite.sample.ssb.Ssb;
import io.halite.segment.DataFile;
import io.halite.segment.Dataflow;
import io.halite.session.Session;
import io.halite.testing.Rows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;

/**
 * The program of {@code halite benchmark spark}: builds on two workers, beside the local engine and
 * Spark SQL. Its arguments are the data's folder, a factor for the sizes, and any parts to run.
 */
final class BuildTimes {
  private static final int WORKERS = 2;
  private static final double SSB_SCALE = 10;
  private static final double STRINGS = 20e6;
  private static final int VISIT_FILES = 4;

  /** Each login comes once, and then a fifth of them again in other months and channels. */
  private static final String VISITS =
      """
      SELECT DATE '2025-01-01' + (x * 365 // $rows)::INTEGER AS day, (hash(x) % 8)::INTEGER AS channel,
        'user-' || hash(x % $strings) % 1000 || '-' || x % $strings AS login
      FROM range($rows * $file // $files, $rows * ($file + 1) // $files) r(x)
      """;

  private static final String VISITORS =
      "SELECT channel, DATE_TRUNC('month', day), COUNT(*), COUNT(DISTINCT login) FROM visits"
          + " GROUP BY CUBE(channel, DATE_TRUNC('month', day)) ORDER BY 1, 2";

  private enum Way {
    LOCAL,
    SPARK,
    WORKER_KILLED
  }

  private interface Definitions {
    void create(Connection halite) throws IOException, SQLException;
  }

  /** A database that has been built, and closed. */
  private record Built(
      Path folder, double milliseconds, long stagedBytes, DataModel model, Dataflow dataflow) {
    List<DataFile> filesOf(LayoutEntity layout) {
      return dataflow.segments().stream()
          .flatMap(segment -> segment.runs().stream())
          .flatMap(run -> run.layouts().get(layout.id()).files().stream())
          .toList();
    }

    String table(List<DataFile> files) {
      return files.stream()
          .map(file -> SampleFiles.literal(folder.resolve(file.path())))
          .collect(joining(", ", "read_parquet([", "])"));
    }
  }

  private final Path scratch;
  private final LoopbackCluster cluster;
  private final Connection duckdb;
  private final List<String> parts;
  private final Map<String, String> settings = new HashMap<>();

  private BuildTimes(Path scratch, LoopbackCluster cluster, Connection duckdb, List<String> parts)
      throws IOException {
    this.scratch = scratch;
    this.cluster = cluster;
    this.duckdb = duckdb;
    this.parts = parts;
    settings.putAll(cluster.settings());
    settings.put("spark.executor.extraJavaOptions", "-XX:+UseParallelGC");
    settings.put(
        "spark.halite.staging", Files.createDirectory(scratch.resolve("staging")).toString());
  }

  public static void main(String[] args) throws Exception {
    Path data = Path.of(args[0]);
    double scale = Double.parseDouble(args[1]);
    Path scratch = Files.createTempDirectory("halite-spark");
    try (LoopbackCluster cluster = new LoopbackCluster(scratch.resolve("cluster"), WORKERS, "4g");
        Connection duckdb = DriverManager.getConnection("jdbc:duckdb:")) {
      BuildTimes times =
          new BuildTimes(scratch, cluster, duckdb, List.of(args).subList(2, args.length));
      if (times.wants("ssb")) {
        times.star(
            SampleFiles.generate(new Ssb(), Math.round(1000 * SSB_SCALE * scale) / 1000.0, data));
      }
      if (times.wants("distinct")) {
        times.distinct(Math.round(STRINGS * scale));
      }
    } finally {
      MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private boolean wants(String part) {
    return parts.isEmpty() || parts.contains(part);
  }

  private void star(SampleFiles files) throws Exception {
    Definitions ssb =
        halite -> {
          files.createTables(halite);
          SampleFiles.execute(
              halite, "CREATE MODEL FROM " + SampleFiles.literal(files.modelFile("ssb")));
        };
    Built local = build("ssb", ssb, Way.LOCAL);
    Figures.milliseconds("SSB, 49 cuboids, local engine", local.milliseconds);
    List<Rows> expected = digests(local.model, layout -> local.table(local.filesOf(layout)));

    Built spark = build("ssb", ssb, Way.SPARK);
    Figures.milliseconds("SSB on Spark", spark.milliseconds);
    Figures.bytes("SSB on Spark, bytes staged", spark.stagedBytes);
    same("SSB on Spark", expected, digests(spark.model, l -> spark.table(spark.filesOf(l))));
    if (wants("sql")) {
      double peer = bySparkSql(files, local, expected);
      Figures.milliseconds("SSB by Spark SQL", peer);
      Figures.factor("Spark SQL's time over Halite's on Spark", peer / spark.milliseconds, 5);
    }
    if (wants("killed")) {
      Built killed = build("ssb", ssb, Way.WORKER_KILLED);
      Figures.milliseconds("SSB with a worker killed", killed.milliseconds);
      same(
          "SSB with a worker killed",
          expected,
          digests(killed.model, layout -> killed.table(killed.filesOf(layout))));
    }
  }

  private double bySparkSql(SampleFiles files, Built local, List<Rows> expected) throws Exception {
    Map<Long, Long> rows = new HashMap<>();
    for (LayoutEntity layout : local.model.indexPlan().layouts()) {
      rows.put(layout.id(), DataFile.totalRows(local.filesOf(layout)));
    }
    SparkSession spark = SparkSqlCube.newSession(settings, scratch);
    SparkSqlCube cube = new SparkSqlCube(spark, local.model, rows, scratch.resolve("sql"));
    double milliseconds;
    try {
      TestCluster.awaitExecutors(spark.sparkContext());
      long start = System.nanoTime();
      cube.build(files);
      milliseconds = (System.nanoTime() - start) / 1e6;
    } finally {
      spark.stop();
    }
    require(
        expected,
        digests(local.model, l -> SampleFiles.literal(cube.folderOf(l).resolve("*.parquet"))));
    return milliseconds;
  }

  private void distinct(long strings) throws Exception {
    Path visits = Files.createDirectory(scratch.resolve("visits"));
    for (int file = 0; file < VISIT_FILES; file++) {
      String rows =
          VISITS
              .replace("$rows", strings * 6 / 5 + "::BIGINT")
              .replace("$strings", Long.toString(strings))
              .replace("$files", Integer.toString(VISIT_FILES))
              .replace("$file", Integer.toString(file));
      SampleFiles.execute(
          duckdb,
          "COPY (" + rows + ") TO " + SampleFiles.literal(visits.resolve(file + ".parquet")));
    }
    Definitions model =
        halite -> {
          SampleFiles.execute(
              halite,
              "CREATE EXTERNAL TABLE visits STORED AS PARQUET LOCATION "
                  + SampleFiles.literal(visits));
          SampleFiles.execute(
              halite,
              "CREATE MODEL visitors PARTITION BY day EVERY MONTH AS SELECT COUNT(DISTINCT login)"
                  + " FROM visits GROUP BY DATE_TRUNC('month', day), CUBE(channel)");
        };
    Built local = build("visitors", model, Way.LOCAL);
    Figures.milliseconds("20 million distinct strings, local engine", local.milliseconds);
    List<Rows> expected = counts(local, strings);
    Built spark = build("visitors", model, Way.SPARK);
    Figures.milliseconds("The strings on Spark", spark.milliseconds);
    Figures.bytes("The strings on Spark, bytes staged", spark.stagedBytes);
    require(expected, counts(spark, strings));
    if (wants("killed")) {
      Built killed = build("visitors", model, Way.WORKER_KILLED);
      Figures.milliseconds("The strings with a worker killed", killed.milliseconds);
      require(expected, counts(killed, strings));
    }
  }

  /** Bitmaps differ with their ids, so their counts at every grain stand for them. */
  private List<Rows> counts(Built built, long strings) throws SQLException {
    try (Connection halite = DriverManager.getConnection("jdbc:halite:" + built.folder)) {
      Rows counts = ask(halite, VISITORS);
      require("index", ask(halite, "SELECT answered_by FROM sys.last_query").only());
      require("" + strings, "" + counts.values().get(counts.values().size() - 1).get(3));
      String values = built.table(built.dataflow.dictionaries().values().iterator().next());
      return List.of(
          counts, ask(duckdb, "SELECT COUNT(*), SUM(id), SUM(hash(value)) FROM " + values));
    }
  }

  /** In a new database and, on Spark, a new application, whose start is not timed. */
  private Built build(String model, Definitions definitions, Way way) throws Exception {
    Path folder = Files.createTempDirectory(scratch, model);
    Session session = Session.open(folder, settings);
    double milliseconds;
    long staged;
    try (ClusterLink application = new ClusterLink();
        Connection halite = HaliteDriver.connect(session)) {
      definitions.create(halite);
      if (way != Way.LOCAL) {
        session.set("engine", "spark");
        settings.forEach(application::set);
        try (Cluster started = application.open()) {
          TestCluster.awaitExecutors(((SparkCluster) started).context().sc());
        }
      }
      AtomicBoolean doomed = new AtomicBoolean(way == Way.WORKER_KILLED);
      long start = System.nanoTime();
      session.setBuildListener(
          (name, stage, done, total) -> {
            if (done == total) {
              System.err.printf(
                  "%s %s: %s at %d ms%n",
                  name, way, stage, (System.nanoTime() - start) / 1_000_000);
            }
            if (stage.equals(BuildProgress.READING)
                && 3 * done > total
                && doomed.getAndSet(false)) {
              replaceWorker();
            }
          });
      SampleFiles.execute(halite, "BUILD MODEL " + model);
      milliseconds = (System.nanoTime() - start) / 1e6;
      require(false, doomed.get());
      String bytes = "SELECT COALESCE(MAX(bytes), 0) FROM sys.job_steps WHERE step = 'staging'";
      staged = Long.parseLong("" + ask(halite, bytes).only());
    }
    try (Catalog catalog = Catalog.open(folder)) {
      CatalogVersion version = catalog.current();
      return new Built(
          folder, milliseconds, staged, version.requireModel(model), version.dataflow(model));
    }
  }

  private void replaceWorker() {
    cluster.killWorker(0);
    try {
      cluster.startWorker(0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** For each layout, the count of its rows and the sum of a hash of each. */
  private List<Rows> digests(DataModel model, Function<LayoutEntity, String> table)
      throws SQLException {
    List<Rows> digests = new ArrayList<>();
    for (LayoutEntity layout : model.indexPlan().layouts()) {
      List<String> cells = new ArrayList<>();
      layout.dimensions().forEach(id -> cells.add("#" + (cells.size() + 1)));
      model
          .indexPlan()
          .indexOf(layout)
          .measures()
          .forEach(id -> cells.add("#" + (cells.size() + 1) + "::BIGINT"));
      String row = String.join(", ", cells);
      digests.add(
          ask(duckdb, "SELECT COUNT(*), SUM(hash(" + row + ")) FROM " + table.apply(layout)));
    }
    return digests;
  }

  private static void same(String work, List<Rows> expected, List<Rows> actual) {
    long equal =
        IntStream.range(0, expected.size())
            .filter(i -> expected.get(i).equals(actual.get(i)))
            .count();
    Figures.count(work + ", layouts with the local engine's rows", equal, expected.size());
    require(expected, actual);
  }

  private static void require(Object expected, Object actual) {
    if (!expected.equals(actual)) {
      throw new IllegalStateException("Expected " + expected + ", and got " + actual);
    }
  }

  private static Rows ask(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return Rows.read(statement.executeQuery(sql));
    }
  }
}
