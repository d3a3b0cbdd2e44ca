package io.halite.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.halite.testing.Warehouse;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.spi.ToolProvider;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The ways in which a Spark application starts, or fails to. Each needs the JVM's one to itself.
 */
@Tag("cluster")
class ApplicationTest {
  private static final Path DRIVER_JAR = Path.of("../jdbc-driver/target/halite-jdbc.jar");
  private static final String QUERY = "SELECT k, COUNT(DISTINCT v) FROM f GROUP BY k";

  @TempDir Path folder;
  private TestCluster cluster;
  private Warehouse warehouse;

  @BeforeEach
  void open() throws Exception {
    cluster = TestCluster.withoutApplication();
    warehouse = new Warehouse(folder);
    warehouse.table("f", "SELECT i % 3 AS k, 'v' || i % 100 AS v FROM range(1000) t(i)");
    warehouse.run("CREATE MODEL m AS SELECT COUNT(DISTINCT v) FROM f GROUP BY k");
    cluster.attach(warehouse);
  }

  @AfterEach
  void close() throws SQLException {
    warehouse.close();
  }

  @Test
  void aMasterThatIsMissingOrWrongIsNamedAtOnce() throws Exception {
    warehouse.run("SET spark.master = DEFAULT");
    assertThat(warehouse.fails("55000", "BUILD MODEL m").getMessage()).contains("needs a master");
    warehouse.run("SET spark.master = 'spark://no port'");
    assertThat(warehouse.fails("22023", "BUILD MODEL m").getMessage()).contains("host:7077");
    // A port that is taken, and on which nothing listens.
    try (Socket mute = new Socket()) {
      mute.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      warehouse.run("SET spark.master = 'spark://127.0.0.1:" + mute.getLocalPort() + "'");
      assertThat(warehouse.fails("08006", "BUILD MODEL m").getMessage())
          .contains("no Spark master");
    }
  }

  @Test
  void aBuildThatNoWorkerHasRoomForGivesUp() throws Exception {
    warehouse.run("SET spark.executor.memory = '100g'");
    warehouse.run("SET spark.halite.worker_timeout = 1");
    assertThatThrownBy(() -> warehouse.run("BUILD MODEL m"))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("53300"))
        .hasMessageContaining("spark.executor.memory");
    assertThat(cluster.staging()).isEmptyDirectory();
  }

  @Test
  void aProgramsOwnContextIsUsedAndLeftRunning() throws Exception {
    SparkConf conf =
        new SparkConf()
            .setMaster("local[2]")
            .setAppName("host")
            .set("spark.ui.enabled", "false")
            .set("spark.driver.host", "127.0.0.1")
            .set("spark.driver.bindAddress", "127.0.0.1");
    try (JavaSparkContext own = new JavaSparkContext(conf)) {
      assertThat(warehouse.fails("55000", "BUILD MODEL m").getMessage()).contains("already runs");
      warehouse.reopen();
      warehouse.run("SET engine = 'spark'");
      warehouse.run("SET spark.halite.staging = '" + cluster.staging() + "'");
      warehouse.run("BUILD MODEL m");
      warehouse.reopen();
      warehouse.check("index", QUERY);
      assertThat(own.parallelize(List.of(1, 2)).count()).isEqualTo(2);
    }
  }

  @Test
  void sparkSubmitBuildsWithTheDriversJar() throws Exception {
    assumeTrue(Files.exists(DRIVER_JAR), "mvn verify packages the driver before it gets here");
    Path engineJar = folder.resolve("halite-spark-engine.jar");
    Path classes =
        Path.of(Submit.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    ToolProvider.findFirst("jar")
        .orElseThrow()
        .run(System.out, System.err, "cf", engineJar.toString(), "-C", classes.toString(), ".");
    List<String> arguments = new ArrayList<>(List.of("--master", cluster.processes().masterUrl()));
    cluster.settings().forEach((key, value) -> arguments.addAll(List.of("-c", key + "=" + value)));
    arguments.addAll(List.of("--total-executor-cores", "1", "--class", Submit.class.getName()));
    arguments.addAll(List.of("--jars", DRIVER_JAR.toRealPath().toString(), engineJar.toString()));
    arguments.addAll(List.of(folder.resolve("db").toString(), "BUILD MODEL m", "BUILD MODEL nope"));
    Path log = folder.resolve("submit.log");
    Process submit =
        cluster
            .processes()
            .java("127.0.0.1", "org.apache.spark.deploy.SparkSubmit", arguments)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(submit.waitFor(5, TimeUnit.MINUTES)).isTrue();
    } finally {
      submit.destroyForcibly();
    }
    assertThat(Files.readString(log)).contains("model=m segments_built=1", "Error 42704");
    assertThat(submit.exitValue()).isEqualTo(1);
    warehouse.run("SET engine = 'local'");
    warehouse.check("index", QUERY);
    assertThat(warehouse.run("SELECT engine FROM sys.jobs").only()).isEqualTo("spark");
  }
}
