package io.halite.cli;

import com.google.common.io.BaseEncoding;
import io.halite.error.ErrorCode;
import io.halite.remote.Wire;
import io.halite.server.HaliteServer;
import io.halite.server.core.ServerLimits;
import io.halite.server.core.ServerSettings;
import io.halite.server.core.ServerSettings.Listening;
import io.halite.server.core.Tls;
import io.halite.session.Session;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "serve",
    description = {
      "Serve a database as a web page, and over JDBC, HTTP and PostgreSQL's protocol.",
      "The first start prints the password of the user admin. SIGTERM and Ctrl-C drain it."
    },
    showDefaultValues = true,
    sortOptions = false)
final class ServeCommand implements Callable<Integer> {
  private static final String ADMIN = "admin";
  private static final int PASSWORD_BYTES = 15;
  private static final ServerLimits USUAL = ServerLimits.DEFAULTS;

  @Parameters(paramLabel = "FOLDER", description = "The database, which is created if absent.")
  @Nullable Path folder;

  @Option(names = "--host", paramLabel = "ADDRESS", description = "The address to listen on.")
  String host = "127.0.0.1";

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "For the page, JDBC and HTTP; 0 is any.")
  int port = Wire.DEFAULT_PORT;

  @Option(names = "--pg-port", paramLabel = "PORT", description = "For PostgreSQL's protocol.")
  int postgresPort = 5433;

  @Option(names = "--no-pg", description = "Leave PostgreSQL's protocol off.")
  boolean noPostgres;

  @Option(
      names = "--root",
      paramLabel = "FOLDER",
      description = "A folder under which admins may name files. With none, nobody may.")
  List<Path> roots = new ArrayList<>();

  @Option(
      names = "--key-store",
      paramLabel = "FILE",
      description = "Require TLS, with this PKCS #12 file and $HALITE_KEY_STORE_PASSWORD.")
  @Nullable Path keyStore;

  @Option(names = "--allow-plain-text", description = "Listen beyond loopback without TLS.")
  boolean plainText;

  @Option(
      names = "--host-name",
      paramLabel = "NAME",
      description = "A name that clients may use, besides addresses and localhost.")
  List<String> hostNames = new ArrayList<>();

  @Option(
      names = "--origin",
      paramLabel = "URL",
      description = "Another site whose pages may call the API.")
  List<String> origins = new ArrayList<>();

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "A setting, such as memory_limit=8GB, that every connection starts with.")
  Map<String, String> settings = new LinkedHashMap<>();

  @Option(names = "--max-request", paramLabel = "BYTES", description = "The size of a request.")
  int requestBytes = USUAL.requestBytes();

  @Option(names = "--max-connections", paramLabel = "N", description = "Over all protocols.")
  int connections = USUAL.connections();

  @Option(names = "--max-queries", paramLabel = "N", description = "Statements at work at once.")
  int queries = USUAL.concurrentQueries();

  @Option(names = "--queue-time", paramLabel = "SECONDS", description = "The wait for a turn.")
  int queueSeconds = (int) USUAL.queueTime().toSeconds();

  @Option(names = "--query-time", paramLabel = "SECONDS", description = "One statement's work.")
  int querySeconds = (int) USUAL.queryTime().toSeconds();

  @Option(names = "--idle-time", paramLabel = "SECONDS", description = "A connection's silence.")
  int idleSeconds = (int) USUAL.idleTime().toSeconds();

  @Option(names = "--drain-time", paramLabel = "SECONDS", description = "The wait on stopping.")
  int drainSeconds = (int) USUAL.drainTime().toSeconds();

  private final Console console;

  ServeCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws InterruptedException {
    // First, so that a mistake leaves no folder and no account behind.
    ServerSettings checked = serverSettings();
    HaliteServer server = HaliteServer.start(open(), checked);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(server), "halite-drain"));
    console.out().println("Web page, HTTP and Avatica: " + server.uri());
    console.out().println("JDBC:                       " + server.jdbcUrl());
    server
        .postgresUri()
        .ifPresent(uri -> console.out().println("PostgreSQL:                 " + uri));
    if (roots.isEmpty()) {
      console
          .out()
          .println("No local file can become a table; --root FOLDER allows that folder's.");
    }
    console.out().println("Ready.");
    Thread.currentThread().join();
    return ExitCode.OK;
  }

  private void stop(HaliteServer server) {
    console.err().println("Draining...");
    server.close();
    console.err().println("Stopped.");
  }

  private Session open() {
    Session root = Session.open(Objects.requireNonNull(folder), settings);
    try {
      byte[] secret = new byte[PASSWORD_BYTES];
      new SecureRandom().nextBytes(secret);
      String password = BaseEncoding.base32().lowerCase().encode(secret);
      if (root.accounts().createFirstAdmin(ADMIN, password)) {
        console.out().println("Created the user " + ADMIN + " with the password " + password);
        console.out().println("It is shown only this once.");
      }
      return root;
    } catch (RuntimeException failure) {
      root.close();
      throw failure;
    }
  }

  private ServerSettings serverSettings() {
    List<String> names = new ArrayList<>(hostNames);
    names.add(host);
    return new ServerSettings(
        new Listening(address(), port, noPostgres ? null : postgresPort, tls(), plainText),
        roots,
        names,
        origins,
        new ServerLimits(
            requestBytes,
            connections,
            queries,
            Duration.ofSeconds(queueSeconds),
            Duration.ofSeconds(querySeconds),
            Duration.ofSeconds(idleSeconds),
            Duration.ofSeconds(drainSeconds)));
  }

  private InetAddress address() {
    try {
      return InetAddress.getByName(host);
    } catch (UnknownHostException unknown) {
      throw ErrorCode.INVALID_ARGUMENT.error("There is no host " + host, unknown);
    }
  }

  private @Nullable SSLContext tls() {
    String password = System.getenv().getOrDefault("HALITE_KEY_STORE_PASSWORD", "");
    return keyStore == null ? null : Tls.load(keyStore, password.toCharArray());
  }
}
