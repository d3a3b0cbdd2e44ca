package io.halite.session;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.catalog.Catalog;
import io.halite.jdbc.HaliteDriver;
import io.halite.testing.Client;
import io.halite.testing.Shop;
import io.halite.testing.WindowsRules;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A database's life under {@link WindowsRules}. */
class WindowsTest {
  private static final String TOTALS =
      "SELECT city, SUM(amount), COUNT(DISTINCT buyer) FROM sales JOIN shops ON shop = id"
          + " GROUP BY city ORDER BY city";
  private static final String MODEL =
      """
      {"name": "con", "fact": "sales", "joins": [{"table": "shops", "on": "shop = id"}],
       "partition": {"column": "day", "segment": "month", "then_by": ["region"]},
       "measures": {"total": "SUM(amount)", "buyers": "COUNT(DISTINCT buyer)"},
       "indexes": [{"dimensions": ["city"]},
                   {"columns": ["buyer", "amount"], "sort_by": ["buyer"]}]}
      """;

  private final WindowsRules windows = new WindowsRules();
  private Path folder = windows.path("My Warehouse");
  private Client client;

  @BeforeEach
  void define() throws Exception {
    write("shops.csv", "id,city\r\n1,Oslo\r\n2,Bergen\r\n");
    writeSales("north", "first", "2025-01-05,1,ann,1", "2025-02-05,2,bo,2");
    writeSales("a%3Ab", "first", "2025-01-06,1,bo,4", ",2,bo,8");
    client = new Client(folder);
    client.run("CREATE EXTERNAL TABLE sales STORED AS CSV LOCATION 'My Warehouse\\sales'");
    client.run("CREATE EXTERNAL TABLE shops STORED AS CSV LOCATION '" + folder + "\\SHOPS.CSV'");
    Files.writeString(windows.path("model.json"), MODEL);
    client.run("CREATE MODEL FROM 'model.json'");
  }

  @AfterEach
  void nothingStaysOpen() throws Exception {
    client.close();
    assertThat(windows.openFiles()).isEmpty();
    windows.close();
  }

  @Test
  void aDatabaseIsBuiltChangedMergedBackedUpAndMoved() throws Exception {
    expect("source", "Bergen, 10, 1", "Oslo, 5, 2");
    client.run("BUILD MODEL con");
    client.run("CREATE INDEX aux ON sales USING BLOOM (buyer)");
    expect("index", "Bergen, 10, 1", "Oslo, 5, 2");
    assertThat(client.line("SELECT amount FROM sales WHERE buyer = 'ann'")).isEqualTo("1");
    assertThat(windows.openFiles()).allMatch(name -> name.contains("\\_catalog\\"));

    writeSales("north", "second", "2025-01-07,1,cy,16");
    expect("index+source", "Bergen, 10, 1", "Oslo, 21, 3");
    client.run("BUILD MODEL con ASYNC");
    client.awaitJobs();
    client.run("MERGE SEGMENTS OF con");
    expect("index", "Bergen, 10, 1", "Oslo, 21, 3");

    Path replacement = Files.writeString(windows.path("new.csv"), "id,city\n1,Oslo\n2,Moss\n");
    Files.move(replacement, folder.resolve("shops.csv"), REPLACE_EXISTING);
    client.run("BUILD MODEL con");
    client.run("FREEZE SEGMENTS OF con TO '2025-02-01'");
    client.run("VERIFY MODEL con");
    client.run("BACKUP TO 'C:\\backups\\monday'");
    client.close();

    folder = Files.move(folder, windows.path("C:\\Moved"));
    for (Path place : List.of(windows.path("C:\\backups\\monday"), folder)) {
      client.close();
      client = new Client(place);
      expect("index", "Moss, 10, 1", "Oslo, 21, 3");
    }
    assertThat(client.run("SELECT 1 FROM sys.query_history").lines()).hasSizeGreaterThan(5);
    assertThat(client.run("SELECT DISTINCT state FROM sys.jobs").lines())
        .containsExactly("succeeded");
    client.run("DROP INDEX aux");
    client.run("THAW SEGMENTS OF con TO '2025-02-01'");
    client.run("DROP MODEL con");
    client.close();
    assertThat(cubeFiles()).isEmpty();
  }

  @Test
  void aQueryReadsOnThroughARebuild() throws Exception {
    client.run("BUILD MODEL con");
    List<Path> old = cubeFiles();
    try (Client reader = new Client(folder, Map.of("batch_size", "1", "threads", "1"));
        Statement statement = reader.connection().createStatement();
        ResultSet rows = statement.executeQuery("SELECT amount FROM sales WHERE buyer = 'bo'")) {
      assertThat(rows.next()).isTrue();
      long sum = rows.getLong(1);
      client.run("BUILD MODEL con FORCE");
      assertThat(cubeFiles()).containsAll(old);
      while (rows.next()) {
        sum += rows.getLong(1);
      }
      assertThat(sum).isEqualTo(14);
      assertThat(reader.answeredBy()).isEqualTo("index");
    }
    expect("index", "Bergen, 10, 1", "Oslo, 5, 2");
    client.close();
    assertThat(layoutFiles()).doesNotContainAnyElementsOf(old);
  }

  @Test
  void cleanUpLeavesOnlyWhatAnotherProgramHasOpen() throws Exception {
    client.run("BUILD MODEL con");
    Path held = cubeFiles().get(0);
    List<String> warnings = new CopyOnWriteArrayList<>();
    Logger log = Logger.getLogger(Catalog.class.getName());
    log.setFilter(warning -> !warnings.add(warning.getMessage()));
    try (InputStream unused = Files.newInputStream(held)) {
      client.run("DROP MODEL con");
      client.run("CREATE SCHEMA in_vain");
      client.close();
      assertThat(cubeFiles()).containsExactly(held);
    } finally {
      log.setFilter(null);
    }
    assertThat(warnings).filteredOn(warning -> warning.contains(held.toString())).hasSize(1);
    client = new Client(folder);
    client.run("CREATE SCHEMA next_commit");
    assertThat(cubeFiles()).isEmpty();
  }

  @Test
  void aJobOutwaitsAReaderOfItsRecord() throws Exception {
    write("shops.csv", "id,city\nnot a number,Oslo\n");
    assertThatThrownBy(() -> client.run("BUILD MODEL con")).isInstanceOf(SQLException.class);
    write("shops.csv", "id,city\n1,Oslo\n2,Bergen\n");
    Path record = folder.resolve("_catalog\\jobs\\1.json");
    FutureTask<?> retry = new FutureTask<>(() -> client.run("RETRY JOB 1"));
    try (InputStream unused = Files.newInputStream(record)) {
      new Thread(retry).start();
      Client.await(() -> windows.refusals().contains(record.toString()));
    }
    retry.get();
    expect("index", "Bergen, 10, 1", "Oslo, 5, 2");
  }

  @Test
  void globsTakeEitherSeparator() throws Exception {
    write("sales [old]\\x\\a.csv", "amount\n15\n");
    for (String location :
        List.of(
            "My Warehouse\\sales\\*\\*.csv",
            "c:/work/my warehouse/sales/**/f?rst.csv",
            "C:\\work\\My Warehouse\\sales\\region={north,a%3Ab,x:y}\\first.csv",
            "My Warehouse\\sales [old]\\x\\a.csv",
            "file:///C:/work/My Warehouse/sales")) {
      client.run("CREATE OR REPLACE EXTERNAL TABLE t STORED AS CSV LOCATION '" + location + "'");
      assertThat(client.line("SELECT SUM(amount) FROM t")).as(location).isEqualTo("15");
    }
    client.run(
        "CREATE EXTERNAL TABLE p STORED AS CSV LOCATION 'My Warehouse\\sales' OPTIONS (pinned 'true')");
    assertThat(client.run("SELECT DISTINCT region FROM p ORDER BY 1").lines())
        .containsExactly("a:b", "north");
  }

  @Test
  void anAdminsGlobsStayUnderTheRoots() throws Exception {
    client.run("CREATE USER boss");
    client.run("GRANT ADMIN ON DATABASE TO boss");
    String create = "CREATE OR REPLACE EXTERNAL TABLE t STORED AS CSV LOCATION '%s'";
    try (Session owner = Session.open(folder, Map.of());
        Connection admin =
            HaliteDriver.connect(
                owner.forkAs(
                    owner.accounts().require("boss"), Map.of(), List.of(folder.resolve("sales"))));
        Statement statement = admin.createStatement()) {
      statement.execute(create.formatted("My Warehouse\\sales\\*\\*.csv"));
      assertThatThrownBy(() -> statement.execute(create.formatted("My Warehouse\\*.csv")))
          .hasFieldOrPropertyWithValue("SQLState", "42501");
    }
    assertThat(client.line("SELECT SUM(amount) FROM t")).isEqualTo("15");
  }

  @Test
  void copyKeepsValuesThatWindowsWouldConfuseInAName() throws Exception {
    String rows =
        "SELECT * FROM (VALUES ('Oslo', 'x', 1), ('oslo', 'y', 2), ('oslo', 'Y', 3),"
            + " ('Inc.', 'a:b', 4), ('Inc', '*?\"<>|\\ ', 5)) v(a, b, n)";
    client.run("COPY (" + rows + ") TO 'parts' (FORMAT parquet, PARTITION_BY (a, b))");
    client.run("CREATE EXTERNAL TABLE parts STORED AS PARQUET LOCATION 'parts'");
    assertThat(client.run("SELECT a, b, n FROM parts ORDER BY n").lines())
        .isEqualTo(client.run(rows + " ORDER BY n").lines());
  }

  @Test
  void copyReplacesAFileAndKeepsItsAccessList() throws Exception {
    Path file = Files.writeString(windows.path("out.csv"), "old");
    List<AclEntry> ownerOnly =
        List.of(
            AclEntry.newBuilder()
                .setType(AclEntryType.ALLOW)
                .setPrincipal(Files.getOwner(file))
                .setPermissions(AclEntryPermission.READ_DATA, AclEntryPermission.WRITE_DATA)
                .build());
    Files.setAttribute(file, "acl:acl", ownerOnly);
    client.run("COPY (SELECT city FROM shops ORDER BY 1) TO 'out.csv'");
    assertThat(Files.readAllLines(file)).containsExactly("city", "Bergen", "Oslo");
    assertThat(Files.getAttribute(file, "acl:acl")).isEqualTo(ownerOnly);
  }

  @Test
  void largeWorkSpillsAndLeavesNoFile() throws Exception {
    client.run("COPY (SELECT i FROM range(140000) r(i)) TO 'big.parquet'");
    client.run("CREATE EXTERNAL TABLE big STORED AS PARQUET LOCATION 'big.parquet'");
    client.run("SET memory_limit = '1MB'");
    assertThat(client.line("SELECT COUNT(*) FROM (SELECT i FROM big GROUP BY i)"))
        .isEqualTo("140000");
    assertThat(client.run("SELECT i FROM big LIMIT 1").lines()).hasSize(1);
    assertThat(windows.everOpened()).anyMatch(name -> name.contains("\\_spill\\"));
    assertThat(Shop.files(folder.resolve("_spill"))).isEmpty();
    Files.delete(windows.path("big.parquet"));
  }

  private void expect(String answeredBy, String... lines) throws SQLException {
    assertThat(client.run(TOTALS).lines()).containsExactly(lines);
    assertThat(client.answeredBy()).isEqualTo(answeredBy);
  }

  private List<Path> cubeFiles() throws IOException {
    return Shop.files(folder.resolve("_cubes"));
  }

  /** A rebuild keeps dictionaries. */
  private List<Path> layoutFiles() throws IOException {
    return cubeFiles().stream().filter(file -> file.toString().contains("2025-")).toList();
  }

  private void writeSales(String region, String name, String... rows) throws IOException {
    write(
        "sales\\region=" + region + "\\" + name + ".csv",
        "day,shop,buyer,amount\r\n" + String.join("\r\n", rows));
  }

  private void write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }
}
