package io.halite.server.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.halite.access.PasswordVerifier;
import io.halite.pgcatalog.PgType;
import io.halite.server.core.ServerLimits;
import io.halite.server.core.ServerSettings;
import io.halite.server.core.Tls;
import io.halite.server.testing.Served;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The order of messages, and what malformed ones get. */
class ProtocolTest extends WithPostgres {
  private static final short NONE = 0;
  private static final short ONE = 1;

  @Test
  void aLoginTellsNothingOfWhichUsersExist() throws Exception {
    start(new Served(folder));
    run("CREATE USER program");
    String wrong = refusal("28P01", () -> connectWith(Served.ADMIN, "wrong")).getMessage();
    assertThat(refusal("28P01", () -> connect("nobody")).getMessage()).isEqualTo(wrong);
    assertThat(refusal("28P01", () -> connect("program")).getMessage()).isEqualTo(wrong);
    assertThat(salt("nobody"))
        .isEqualTo(salt("NOBODY"))
        .isNotEqualTo(salt("someone"))
        .matches("s=.{22}==,i=" + PasswordVerifier.ITERATIONS);

    String before = salt("nobody");
    for (int i = 0; i < 20; i++) {
      run("CREATE USER later" + i);
    }
    run("DROP USER program");
    assertThat(salt("nobody")).isEqualTo(before);
  }

  private String salt(String user) throws IOException {
    try (RawClient client = new RawClient(served)) {
      return client.challenge(user).replaceFirst("r=[^,]*,", "");
    }
  }

  @Test
  void nothingRunsBeforeALogin() throws Exception {
    start(new Served(folder));
    try (RawClient client = new RawClient(served)) {
      client.start(RawClient.VERSION + 2, "user", Served.ADMIN, "_pq_.new", "on", "");
      assertThat(client.read().body()).isEqualTo("\0\3\0\0\0\0\0\1_pq_.new\0");
      client.raw('Q');
      assertThat(client.answer()).isEqualTo("RE(08P01)");
    }
    try (RawClient client = new RawClient(served)) {
      String nonce = Splitter.on(',').splitToList(client.challenge(Served.ADMIN)).get(0);
      client.send(
          'p', (Object) ("c=biws," + nonce + "x,p=" + "A".repeat(43) + "=").getBytes(UTF_8));
      assertThat(client.answer()).isEqualTo("E(08P01)");
    }
    assertThat(startUp(RawClient.VERSION, "")).isEqualTo("E(28000)");
    assertThat(startUp(RawClient.VERSION, "user")).isEqualTo("E(08P01)");
    assertThat(startUp(2 << 16)).isEqualTo("E(0A000)");
    try (RawClient client = new RawClient(served)) {
      client.raw("GET ".getBytes(UTF_8), new byte[0]);
      assertThat(client.answer()).isEqualTo("E(54000)");
    }
  }

  private String startUp(Object... fields) throws IOException {
    try (RawClient client = new RawClient(served)) {
      client.start(fields);
      return client.answer();
    }
  }

  @Test
  void repliesComeInTheProtocolsOrder() throws Exception {
    start(new Served(folder));
    try (RawClient client = RawClient.loggedIn(served)) {
      assertThat(client.send('Q', " ; -- nothing").answer()).isEqualTo("IZ");
      assertThat(
              client
                  .send('Q', "SELECT ';'; SET application_name = a; SELECT 1 / 0; SELECT 2")
                  .answer())
          .isEqualTo("TDCCE(22012)SZ");
      assertThat(client.send('Q', "SET spark.halite.nothing = 1").answer()).startsWith("E(42");
      assertThat(client.send('Q', "SELECT $1").answer()).isEqualTo("E(42P02)Z");

      client
          .send('P', "s", "SELECT x FROM t WHERE x IN ($1, $1 + 1, $1 + 2)", NONE)
          .send('D', 'S', "s");
      client.send('B', "p", "s", NONE, ONE, 1, '5', NONE);
      assertThat(client.send('E', "p", 2).send('E', "p", 2).send('E', "p", 0).sync())
          .isEqualTo("1tT2DDsDCCZ");
      assertThat(client.send('E', "p", 0).send('Q', "SELECT 1").sync()).isEqualTo("E(34000)Z");
      assertThat(client.send('P', "s", "SELECT 1", NONE).sync()).isEqualTo("E(42P05)Z");
      assertThat(client.send('Q', "DEALLOCATE s; DEALLOCATE s").answer()).isEqualTo("CE(26000)Z");
      assertThat(client.send('P', "", "SELECT 1; SELECT 2", NONE).sync()).isEqualTo("E(42601)Z");

      // Describing a command does not run it, and rows that were not announced become notices.
      run("CREATE MODEL m AS SELECT SUM(x) FROM t GROUP BY k");
      client
          .send('P', "", "BUILD MODEL m", NONE)
          .send('D', 'S', "")
          .send('B', "", "", NONE, NONE, NONE);
      assertThat(client.send('D', 'P', "").sync()).isEqualTo("1tn2nZ");
      assertThat(run("SELECT 1 FROM sys.jobs")).isEmpty();
      assertThat(client.send('B', "", "", NONE, NONE, NONE).send('E', "", 0).sync())
          .isEqualTo("2NCZ");
    }
  }

  @Test
  void aMalformedMessageGetsAnErrorAndTheConnectionGoesOn() throws Exception {
    start(new Served(folder));
    try (RawClient client = RawClient.loggedIn(served)) {
      assertThat(client.send('Q', (Object) "SELECT 1".getBytes(UTF_8)).answer())
          .isEqualTo("E(08P01)Z");
      assertThat(client.send('Q', (Object) new byte[] {(byte) 0xC3, 0}).answer())
          .isEqualTo("E(22021)Z");
      assertThat(client.send('P', "", "SELECT $1", ONE, 600).sync()).isEqualTo("E(0A000)Z");
      assertThat(client.send('P', "n", "SELECT $1", ONE, 23).sync()).isEqualTo("1Z");
      assertThat(client.send('B', "", "n", ONE, ONE, ONE, 2, ONE, NONE).sync())
          .isEqualTo("E(08P01)Z");
      assertThat(client.send('B', "", "n", NONE, ONE, Integer.MAX_VALUE).sync())
          .isEqualTo("E(08P01)Z");
      assertThat(client.send('B', "", "n", NONE, NONE, NONE).sync()).isEqualTo("E(08P01)Z");
      assertThat(client.send('F', 1, NONE, NONE, NONE).answer()).isEqualTo("E(0A000)Z");

      int tooMany = ServerLimits.DEFAULTS.requestBytes() + 1;
      client.raw('Q', tooMany + 4);
      assertThat(client.answer()).isEqualTo("E(54000)Z");
      client.raw((Object) new byte[tooMany]);

      Random random = new Random(1);
      for (PgType type : PgType.values()) {
        client.send('P', "", "SELECT $1", ONE, type.oid()).sync();
        for (int size : new int[] {0, 1, 4, 8, 10, 16}) {
          byte[] noise = new byte[size];
          random.nextBytes(noise);
          client.send('B', "", "", ONE, ONE, ONE, size, noise, NONE).send('E', "", 0);
          assertThat(client.sync()).as(type + " " + size).matches("2DCZ|E\\((08P01|22...)\\)Z");
        }
      }
      for (int i = 0; i < ServerLimits.STATEMENTS_PER_CONNECTION; i++) {
        client.send('P', "empty" + i, "", NONE);
      }
      assertThat(client.sync()).endsWith("1E(54000)Z");

      client.raw('Q', 3);
      assertThat(client.answer()).isEqualTo("E(08P01)");
      assertThat(client.read()).isNull();
    }
  }

  @Test
  void aClientThatVanishesHasItsQueryCancelled() throws Exception {
    start(new Served(folder));
    try (RawClient client = RawClient.loggedIn(served)) {
      client.send('Q', ENDLESS);
      awaitEndless(1, "TRUE");
      client.send('Q', "SELECT 1");
    }
    awaitEndless(1, "sql_state = '57014'");
  }

  @Test
  void aConnectionIsToldWhyItEnds() throws Exception {
    start(new Served(folder, ServerLimits.DEFAULTS.withConnections(1, Duration.ofHours(1))));
    try (RawClient client = RawClient.loggedIn(served)) {
      refusal("53300", () -> connect(Served.ADMIN));
      served.close();
      assertThat(client.answer()).isEqualTo("E(57P01)");
    }
    served =
        new Served(
            Files.createDirectory(folder.resolve("other")),
            ServerLimits.DEFAULTS.withConnections(1, Duration.ofMillis(500)));
    try (RawClient client = RawClient.loggedIn(served)) {
      assertThat(client.answer()).isEqualTo("E(57P05)");
    }
  }

  @Test
  @Tag("cluster")
  void tlsIsRequiredOnceItIsOnAndBindsTheLogin() throws Exception {
    Path store = folder.resolve("keys.p12");
    ProcessBuilder keytool =
        new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    keytool
        .command()
        .addAll(
            List.of(
                "-genkeypair -keyalg EC -dname CN=test -storepass secret -keystore".split(" ")));
    keytool.command().add(store.toString());
    assertThat(keytool.start().waitFor()).isZero();
    ServerSettings.Listening secure =
        new ServerSettings.Listening(
            InetAddress.getLoopbackAddress(), 0, 0, Tls.load(store, "secret".toCharArray()), false);
    start(new Served(folder, usual -> usual.with(secure)));

    refusal("28000", () -> connect(Served.ADMIN, "sslmode=disable"));
    try (Connection connection =
        connect(Served.ADMIN, "sslmode=require", "channelBinding=require")) {
      assertThat(lines(connection, "SELECT a.x FROM t a, t b WHERE b.x < 50")).hasSize(50_000);
      CompletableFuture<?> running =
          CompletableFuture.runAsync(() -> refusal("08006", () -> execute(connection, ENDLESS)));
      awaitEndless(1, "TRUE");
      connection.abort(Runnable::run);
      running.get();
      awaitEndless(1, "sql_state = '57014'");
    }
  }
}
