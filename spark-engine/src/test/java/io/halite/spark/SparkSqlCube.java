package io.halite.spark;

import static java.util.stream.Collectors.joining;

import io.halite.model.DataModel;
import io.halite.model.IndexEntity;
import io.halite.model.LayoutEntity;
import io.halite.planner.logical.Lists;
import io.halite.sample.SampleFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * A model's cuboids as Spark SQL builds them for Kylin: each from its smallest parent's Parquet
 * files, or else from the joined sources, and sorted. Its measures must be sums and counts.
 */
final class SparkSqlCube {
  /** Those of a wave run side by side, so that a small one leaves no core idle. */
  private static final int JOBS = 4;

  private final SparkSession spark;
  private final DataModel model;
  private final Map<Long, Long> rowsByLayout;
  private final Path folder;

  /** It is told each layout's rows, and so spends nothing on finding the smallest parent. */
  SparkSqlCube(SparkSession spark, DataModel model, Map<Long, Long> rowsByLayout, Path folder) {
    this.spark = spark;
    this.model = model;
    this.rowsByLayout = rowsByLayout;
    this.folder = folder;
  }

  static SparkSession newSession(Map<String, String> cluster, Path scratch) {
    SparkSession.Builder builder = SparkSession.builder().appName("Spark SQL");
    cluster.forEach(builder::config);
    return builder
        .config("spark.ui.enabled", "false")
        .config("spark.sql.warehouse.dir", scratch.resolve("warehouse").toString())
        .config("spark.sql.adaptive.enabled", "true")
        .config("spark.sql.shuffle.partitions", "8")
        .config("spark.sql.autoBroadcastJoinThreshold", "256m")
        .config("spark.locality.wait", "0")
        .getOrCreate();
  }

  Path folderOf(LayoutEntity layout) {
    return folder.resolve("layout" + layout.id());
  }

  void build(SampleFiles sources) throws IOException {
    for (String table : sources.tables()) {
      spark
          .read()
          .parquet(sources.folder().resolve(table).toString())
          .createOrReplaceTempView(table);
    }
    Map<Integer, List<LayoutEntity>> waves = new TreeMap<>(Comparator.reverseOrder());
    for (LayoutEntity layout : model.indexPlan().layouts()) {
      waves.computeIfAbsent(layout.dimensions().size(), size -> new ArrayList<>()).add(layout);
    }
    ExecutorService jobs = Executors.newFixedThreadPool(JOBS);
    try {
      Map<LayoutEntity, StructType> built = new HashMap<>();
      for (List<LayoutEntity> wave : waves.values()) {
        List<CompletableFuture<StructType>> running =
            Lists.map(
                wave, layout -> CompletableFuture.supplyAsync(() -> write(layout, built), jobs));
        List<StructType> schemas = Lists.map(running, CompletableFuture::join);
        wave.forEach(layout -> built.put(layout, schemas.get(wave.indexOf(layout))));
      }
    } finally {
      jobs.shutdown();
    }
  }

  private StructType write(LayoutEntity layout, Map<LayoutEntity, StructType> built) {
    IndexEntity index = model.indexPlan().indexOf(layout);
    String keys = layout.dimensions().stream().map(id -> "d" + id).collect(joining(", "));
    Optional<LayoutEntity> parent =
        built.keySet().stream()
            .filter(other -> model.indexPlan().indexOf(other).covers(index))
            .min(Comparator.comparing(other -> rowsByLayout.get(other.id())));
    List<String> columns = new ArrayList<>();
    for (int id : layout.dimensions()) {
      columns.add((parent.isPresent() ? "d" + id : model.dimension(id).sql()) + " AS d" + id);
    }
    for (int id : index.measures()) {
      columns.add(
          (parent.isPresent() ? "SUM(m" + id + ")" : model.measure(id).sql()) + " AS m" + id);
    }
    String from = joins();
    if (parent.isPresent()) {
      from = "parent_of_" + layout.id();
      spark
          .read()
          .schema(built.get(parent.get()))
          .parquet(folderOf(parent.get()).toString())
          .createOrReplaceTempView(from);
    }
    Dataset<Row> rows =
        spark.sql(
            "SELECT %s FROM %s GROUP BY ALL SORT BY %s"
                .formatted(String.join(", ", columns), from, keys));
    rows.write().parquet(folderOf(layout).toString());
    return rows.schema();
  }

  private String joins() {
    return model.definition().factAlias()
        + model.definition().joins().stream()
            .map(join -> " JOIN " + join.alias() + " ON " + join.on())
            .collect(joining());
  }
}
