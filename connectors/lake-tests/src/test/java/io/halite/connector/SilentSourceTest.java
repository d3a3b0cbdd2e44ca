package io.halite.connector;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.HostAndPort;
import com.sun.net.httpserver.HttpServer;
import io.halite.connector.Metastore.Format;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.s3a.impl.AWSClientConfig;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each timeout is shortened, and the tests count how often it is waited out. */
@Tag("cluster")
class SilentSourceTest extends LakeTest {
  private static final String TABLE = "CREATE EXTERNAL TABLE t STORED AS CSV LOCATION '%s'";

  private final List<String> properties = new ArrayList<>();

  @AfterEach
  void restoreTimeouts() {
    properties.forEach(System::clearProperty);
    AWSClientConfig.resetMinimumOperationDuration();
  }

  @Test
  void eachOfAMetastoresServersIsWaitedForOnce() throws Exception {
    set("halite.hive.timeout.ms", "200");
    try (SilentServer first = new SilentServer();
        SilentServer second = new SilentServer()) {
      String address = "thrift://" + first.address() + "," + second.address();
      assertThat(lake.error("CREATE SCHEMA h FROM HIVE '" + address + "'"))
          .startsWith("HV00N cannot reach the Hive metastore at " + address + ": SocketTimeout");
      first.assertCalls(1);
      second.assertCalls(1);
    }
  }

  @Test
  void aQueryWaitsOnceHoweverManyModelsCouldAnswerIt() throws Exception {
    Metastore hive = new Metastore(unique());
    Store.LOCAL.put(unique() + "/t/0", "1\n");
    hive.createTable("t", "n int", "", Format.TEXT, Store.LOCAL.url(unique() + "/t"));
    try (SilentServer server = new SilentServer()) {
      server.passOnTo(HostAndPort.fromString(Metastore.server()).getPort());
      lake.run(
          "CREATE SCHEMA h FROM HIVE 'thrift://" + server.address() + "/" + hive.database + "'",
          "CREATE MODEL a AS SELECT COUNT(*) FROM h.t GROUP BY n",
          "CREATE MODEL b AS SELECT COUNT(*), SUM(n) FROM h.t GROUP BY n",
          "BUILD MODEL a",
          "BUILD MODEL b");
      lake.close();
      server.fallSilent();
      set("halite.hive.timeout.ms", "200");
      lake = new Lake(folder);
      assertThat(lake.error("SELECT n, COUNT(*) FROM h.t GROUP BY n"))
          .startsWith("HV00N")
          .contains(server.address());
      server.assertCalls(1);
    }
  }

  @Test
  void aNameNodeIsWaitedForOnce() throws Exception {
    set("halite.hadoop.ipc.client.rpc-timeout.ms", "200");
    try (SilentServer server = new SilentServer()) {
      String location = "hdfs://" + server.address() + "/t";
      assertThat(lake.error(TABLE.formatted(location)))
          .startsWith("HV00N cannot list " + location + ": SocketTimeout");
      server.assertCalls(1);
    }
  }

  @Test
  void anObjectStoreIsWaitedForTwice() throws Exception {
    AWSClientConfig.setMinimumOperationDuration(Duration.ZERO);
    try (SilentServer server = new SilentServer()) {
      set("halite.hadoop.fs.s3a.bucket.silent.endpoint", "http://" + server.address());
      set("halite.hadoop.fs.s3a.bucket.silent.connection.timeout", "200ms");
      assertThat(lake.error(TABLE.formatted("s3a://silent/t")))
          .startsWith("HV00N cannot list s3a://silent/t: SocketTimeout");
      server.assertCalls(2);
    }
  }

  @Test
  void anObjectStoreThatStaysUnavailableIsGivenUp() throws Exception {
    AtomicInteger requests = new AtomicInteger();
    HttpServer proxy =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    proxy.createContext(
        "/",
        exchange -> {
          requests.incrementAndGet();
          exchange.sendResponseHeaders(503, -1);
          exchange.close();
        });
    proxy.start();
    try {
      set(
          "halite.hadoop.fs.s3a.bucket.busy.endpoint",
          "http://127.0.0.1:" + proxy.getAddress().getPort());
      set("halite.hadoop.fs.s3a.bucket.busy.retry.throttle.interval", "1ms");
      assertThat(lake.error(TABLE.formatted("s3a://busy/t")))
          .startsWith("HV00N cannot list s3a://busy/t")
          .contains("503");
      assertThat(requests).hasValue(7);
    } finally {
      proxy.stop(0);
    }
  }

  private void set(String property, String value) {
    properties.add(property);
    System.setProperty(property, value);
  }
}
