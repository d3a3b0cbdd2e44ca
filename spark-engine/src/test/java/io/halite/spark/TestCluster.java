package io.halite.spark;

import io.halite.cluster.ClusterLink;
import io.halite.testing.Warehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.spark.SparkContext;

/**
 * One master, two workers and one application for the whole test JVM, which ends them as it exits.
 * The application is this class's, so databases borrow it and its executors stay warm.
 */
public final class TestCluster {
  private static final int WORKERS = 2;
  private static final long START_MILLIS = 180_000;
  private static TestCluster instance;

  private final Path folder = Path.of("target", "test-cluster").toAbsolutePath();
  private final LoopbackCluster processes;
  private final Map<String, String> settings = new HashMap<>();
  private final ClusterLink link = new ClusterLink();

  private TestCluster() throws Exception {
    FileUtils.deleteDirectory(folder.toFile());
    processes = new LoopbackCluster(folder, WORKERS, "768m");
    settings.putAll(processes.settings());
    settings.put("spark.halite.staging", Files.createDirectory(staging()).toString());
    settings.put("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -ea");
    settings.forEach(link::set);
  }

  /** With an executor on each worker. */
  public static synchronized TestCluster get() throws Exception {
    try (SparkCluster cluster = started().open()) {
      awaitExecutors(cluster.context().sc());
    }
    return instance;
  }

  /** For a test that starts an application of its own. */
  public static synchronized TestCluster withoutApplication() throws Exception {
    started().stopApplication();
    return instance;
  }

  private static TestCluster started() throws Exception {
    if (instance == null) {
      instance = new TestCluster();
    }
    return instance;
  }

  public LoopbackCluster processes() {
    return processes;
  }

  public Path staging() {
    return folder.resolve("staging");
  }

  /** A database that gives just these shares the application. */
  public Map<String, String> settings() {
    return Map.copyOf(settings);
  }

  /** The caller closes it. */
  public SparkCluster open() {
    return (SparkCluster) link.open();
  }

  /** Stops the application, for a test that starts one with other settings. */
  public void stopApplication() {
    link.close();
  }

  /** Points the warehouse's database at this cluster, and its connection at that engine. */
  public void attach(Warehouse warehouse) throws SQLException {
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      warehouse.run("SET " + setting.getKey() + " = '" + setting.getValue() + "'");
    }
    warehouse.run("SET engine = 'spark'");
  }

  /** Returns once there is one on each worker. */
  public static void awaitExecutors(SparkContext context) throws InterruptedException {
    for (long waited = 0; context.getExecutorIds().size() < WORKERS; waited += 50) {
      if (waited > START_MILLIS) {
        throw new IllegalStateException("The executors did not start; see the workers' logs");
      }
      Thread.sleep(50);
    }
  }
}
