package io.halite.connector;

import static io.halite.connector.OrcFiles.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.Halite;
import io.halite.connector.Metastore.Format;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("cluster")
class HiveTest extends LakeTest {
  private static final String TOTALS = "SELECT k, SUM(n) FROM h.t GROUP BY k ORDER BY k";

  private Metastore hive;

  @BeforeEach
  void createDatabase() throws Exception {
    hive = new Metastore(unique());
  }

  @Test
  void eachPartitionHasItsOwnPlaceAndFormat() throws Exception {
    hive.createTable("t", "n int; word string", "k string; day date", Format.PARQUET, url("t"));
    Store.HDFS.put(unique() + "/k=wrong/part", parquet("SELECT 'p' AS word, 1 AS N"));
    hive.addPartition(
        "t", Format.PARQUET, Store.HDFS.url(unique() + "/k=wrong"), "a/b=c", "2025-01-01");
    Store.S3.put(
        unique() + "/000000_0",
        OrcFiles.write(folder.resolve("o"), "struct<_col0:int>", List.of(row(2))));
    hive.addPartition(
        "t", Format.ORC, Store.S3.url(unique()), "NULL", "__HIVE_DEFAULT_PARTITION__");
    put("text/sub/000000_0", "4\u0001t\n");
    hive.addPartition("t", Format.TEXT, url("text"), "__HIVE_DEFAULT_PARTITION__", "2025-01-02");
    put("t/k=stray/day=2025-01-01/000000_0", "8\u0001unregistered\n");
    hive.addPartition("t", Format.TEXT, url("removed"), "gone", "2025-01-03");
    Store.LOCAL.delete(unique() + "/removed");
    link();
    assertThat(lake.rows("SELECT * FROM h.t ORDER BY n"))
        .containsExactly("1|p|a/b=c|2025-01-01", "2|null|NULL|null", "4|t|null|2025-01-02");

    put("broken/000000_0", "no Parquet");
    hive.addPartition("t", Format.PARQUET, url("broken"), "z", "2025-02-01");
    assertThat(
            lake.rows(
                "SELECT a.n FROM h.t a JOIN h.t b ON a.n = b.n WHERE a.day < '2025-01-02' AND b.k <> 'z'"))
        .containsExactly("1");
    assertThat(lake.rows("SELECT n FROM h.t WHERE k IS NULL")).containsExactly("4");
    assertThat(lake.last("files_read, files_skipped")).isEqualTo("1|3");
    assertThat(lake.error(TOTALS)).contains("broken/000000_0");
  }

  @Test
  void aCubeFollowsPartitionsThatAreAddedMovedAndDropped() throws Exception {
    hive.createTable("t", "n int", "k string", Format.TEXT, url("t"));
    addText("a", "1\n2\n");
    link();
    lake.run("CREATE MODEL m AS SELECT SUM(n) FROM h.t GROUP BY k", "BUILD MODEL m");
    addText("b", "4\n");
    assertThat(lake.rowsBy("index\\+source", TOTALS)).containsExactly("a|3", "b|4");
    assertThat(lake.build("m")).isEqualTo(1);

    put("elsewhere/0", "5\n");
    hive.client.alter_partition(
        hive.database, "t", hive.partition("t", Format.TEXT, url("elsewhere"), "b"));
    assertThat(lake.rowsBy("index\\+source", TOTALS)).containsExactly("a|3", "b|5");
    hive.addPartition("t", Format.TEXT, url("t/k=a"), "twin");
    assertThat(lake.build("m")).isEqualTo(3);
    assertThat(lake.rowsBy("index", TOTALS)).containsExactly("a|3", "b|5", "twin|3");

    hive.client.drop_partition(hive.database, "t", List.of("b"), false);
    assertThat(lake.rowsBy(".*source", TOTALS)).containsExactly("a|3", "twin|3");
    lake.run("BUILD MODEL m");
    hive.alter("t", table -> table.putToParameters("skip.header.line.count", "1"));
    assertThat(lake.rowsBy("source", TOTALS)).containsExactly("a|2", "twin|2");
  }

  @Test
  void parquetTimesAreTheClockTimesThatHiveWasGiven() throws Exception {
    MessageType schema =
        MessageTypeParser.parseMessageType(
            "message hive_schema { optional int96 sold; optional group times (LIST) {"
                + " repeated group bag { optional int96 array_element; } } }");
    // Half an hour into 2 January 2025 in UTC.
    NanoTime time = new NanoTime(2_460_678, Duration.ofMinutes(30).toNanos());
    Group row = new SimpleGroup(schema).append("sold", time);
    row.addGroup("times").addGroup("bag").append("array_element", time);
    for (String zone : List.of("America/New_York", "")) {
      Path file = folder.resolve("zone" + zone.length());
      try (ParquetWriter<Group> writer =
          ExampleParquetWriter.builder(new LocalOutputFile(file))
              .withType(schema)
              .withExtraMetaData(zone.isEmpty() ? Map.of() : Map.of("writer.time.zone", zone))
              .build()) {
        writer.write(row);
        writer.write(new SimpleGroup(schema));
      }
      Store.LOCAL.put(unique() + "/t/" + file.getFileName(), file);
    }
    hive.createTable("t", "sold timestamp; times array<timestamp>", "", Format.PARQUET, url("t"));
    link();
    assertThat(lake.rows("SELECT sold, times[1] FROM h.t ORDER BY sold"))
        .containsExactly(
            "2025-01-01 19:30:00|2025-01-01 19:30:00",
            "2025-01-02 00:30:00|2025-01-02 00:30:00",
            "null|null",
            "null|null");
    assertThat(lake.rows("SELECT COUNT(*) FROM h.t WHERE sold = TIMESTAMP '2025-01-01 19:30:00'"))
        .containsExactly("1");
  }

  @Test
  void readsMorePartitionsThanOneCallGives() throws Exception {
    hive.createTable("t", "n int", "k int", Format.TEXT, url("t"));
    put("shared/0", "1\n");
    Partition model = hive.partition("t", Format.TEXT, url("shared"), "0");
    hive.client.add_partitions(
        IntStream.range(0, 301)
            .mapToObj(
                k -> {
                  Partition partition = model.deepCopy();
                  partition.setValues(List.of(Integer.toString(k)));
                  return partition;
                })
            .toList());
    link();
    assertThat(lake.rows("SELECT COUNT(DISTINCT k), SUM(n) FROM h.t")).containsExactly("301|301");
  }

  @Test
  void aSchemaFollowsItsDatabase() throws Exception {
    lake.run("CREATE SCHEMA " + hive.database + " FROM HIVE 'thrift://" + Metastore.server() + "'");
    link();
    put("t/0", "1\u0001a\n");
    hive.createTable("t", "n int", "", Format.TEXT, url("t"));
    hive.createTable("u", "n int", "", Format.TEXT, url("t"));
    hive.createTable("v", "n int", "", Format.TEXT, url("t"));
    lake.close();
    lake = new Lake(folder);
    assertThat(lake.rows("SELECT * FROM h.t, h.u, " + hive.database + ".v"))
        .containsExactly("1|1|1");
    assertThat(lake.error("SELECT * FROM h.w")).startsWith("42P01");

    hive.alter("t", table -> table.getSd().setCols(Metastore.fields("n int; k string")));
    assertThat(lake.rows("SELECT * FROM h.t")).containsExactly("1");
    lake.run("REFRESH TABLE h.t");
    assertThat(lake.rows(TOTALS)).containsExactly("a|1");
    hive.alter("t", table -> table.getSd().setCols(Metastore.fields("n double; k string")));
    assertThat(lake.error(TOTALS))
        .startsWith("55000")
        .contains("\"n\" as DOUBLE, not INTEGER; run REFRESH TABLE");

    hive.client.drop_table(hive.database, "u", false);
    assertThat(lake.error("SELECT * FROM h.u")).startsWith("58P01").contains(hive.database + ".u");
    lake.run("REFRESH SCHEMA h");
    assertThat(lake.rows(TOTALS)).containsExactly("a|1.0");
    assertThat(lake.rows("SHOW TABLES")).filteredOn(table -> table.startsWith("h|")).hasSize(2);
    String definition = lake.rows("SHOW CREATE TABLE h.t").get(0);
    lake.run("DROP SCHEMA h CASCADE", "CREATE SCHEMA h", definition);
    assertThat(lake.rows(TOTALS)).containsExactly("a|1.0");
    assertThat(lake.error("SELECT * FROM h.v")).startsWith("42P01");
  }

  @Test
  void refusesByNameWhatItCannotReadCorrectly() throws Exception {
    put("t/0", "1\n");
    hive.createTable("fine", "n int", "", Format.TEXT, url("t"));
    hive.createTable("acid", "n int", "", Format.ORC, url("acid"));
    hive.makeTransactional("acid");
    hive.createTable("avro", "n int", "", Format.AVRO, url("avro"));
    hive.createTable(
        "delta", "n int", "", Format.PARQUET, url("t"), "spark.sql.sources.provider", "delta");
    hive.createTable(
        "hbase", "n int", "", Format.TEXT, url("t"), "storage_handler", "HBaseStorageHandler");
    String provider = "spark.sql.sources.provider";
    hive.createTable("untracked", "n int", "k int", Format.PARQUET, url("u"), provider, "parquet");
    hive.createTable("tracked", "n int", "k int", Format.PARQUET, url("u"), provider, "parquet");
    hive.alter("tracked", table -> table.putToParameters("spark.sql.partitionProvider", "catalog"));
    hive.createTable("either", "n uniontype<int,string>", "", Format.ORC, url("t"));
    hive.createTable("mixed", "n int", "k int", Format.TEXT, url("mixed"));
    hive.addPartition("mixed", Format.AVRO, url("t"), "1");
    hive.createTable("shown", "n int", "", Format.TEXT, url("t"));
    hive.alter("shown", table -> table.setTableType("VIRTUAL_VIEW"));
    link();
    assertThat(lake.rows("SELECT n FROM h.fine")).containsExactly("1");
    assertThat(lake.rows("SELECT COUNT(*) FROM h.tracked")).containsExactly("0");
    for (String refused :
        List.of(
            "acid transactional",
            "avro AvroSerDe",
            "delta delta",
            "hbase HBase",
            "untracked MSCK",
            "either uniontype",
            "mixed AvroSerDe",
            "shown view")) {
      String[] nameAndReason = refused.split(" ", -1);
      assertThat(lake.error("SELECT n FROM h." + nameAndReason[0]))
          .matches(
              "0A000 the Hive table %s.%s cannot be read: .*%s.*"
                  .formatted(hive.database, nameAndReason[0], nameAndReason[1]));
    }
  }

  @Test
  void followsAnIcebergTableThroughItsMetastore() throws Exception {
    Ice ice = new Ice(url("ice"), IcebergTest.SALES, PartitionSpec.unpartitioned(), 2);
    DataFile first =
        ice.append(ice.row(1, IcebergTest.JANUARY, "Lyon", 1L), ice.row(2, null, "Lyon", 2L));
    hive.createTable(
        "t",
        "stale int",
        "",
        Format.TEXT,
        url("ice"),
        "table_type",
        "ICEBERG",
        "metadata_location",
        ice.metadataFile());
    link();
    lake.run("CREATE MODEL m AS SELECT SUM(amount) FROM h.t GROUP BY city", "BUILD MODEL m");
    String totals = "SELECT city, SUM(amount) FROM h.t GROUP BY city";
    DataFile second = ice.append(ice.row(3, null, "Lyon", 4L));
    ice.deletePositions(first, 0);
    assertThat(lake.rowsBy("index", totals)).as("not yet committed").containsExactly("Lyon|3");
    commit(ice);
    assertThat(lake.rowsBy("source", totals)).containsExactly("Lyon|6");
    lake.run("BUILD MODEL m");
    ice.table.updateSchema().renameColumn("city", "town").commit();
    ice.compact(List.of(first, second), List.of(ice.write(ice.read())));
    commit(ice);
    assertThat(lake.rowsBy("index", totals)).containsExactly("Lyon|6");
    hive.alter("t", table -> table.putToParameters("metadata_location", url("gone.metadata.json")));
    lake.run("REFRESH SCHEMA h");
    commit(ice);
    assertThat(lake.rowsBy("index", totals)).as("after a failed look").containsExactly("Lyon|6");
    lake.run("REFRESH SCHEMA h");
    assertThat(lake.rows("SELECT DISTINCT town FROM h.t")).containsExactly("Lyon");
  }

  @Test
  void namesAMetastoreThatIsDownAndTriesTheNext() throws Exception {
    String create = "CREATE SCHEMA h FROM HIVE '%s'";
    try (Socket dead = Store.deadPort();
        ServerSocket rude = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      String down = "thrift://127.0.0.1:" + dead.getLocalPort();
      assertThat(lake.error(create.formatted(down)))
          .startsWith("HV00N cannot reach the Hive metastore at " + down);
      FutureTask<Socket> hangsUp =
          new FutureTask<>(
              () -> {
                rude.accept().close();
                try (Socket caller = rude.accept()) {
                  return caller;
                }
              });
      new Thread(hangsUp).start();
      String closing = "thrift://127.0.0.1:" + rude.getLocalPort();
      assertThat(lake.error(create.formatted(closing))).startsWith("HV00N");
      lake.run(create.formatted(down + "," + closing + "," + hive.address()));
      hangsUp.get();
    }
    lake.run("DROP SCHEMA h");
    assertThat(lake.error(create.formatted(hive.address() + "x")))
        .startsWith("3F000")
        .contains("no database", hive.database + "\"");
    assertThat(lake.error(create.formatted("127.0.0.1")))
        .startsWith("22023")
        .contains("thrift://host:port");
    assertThat(lake.error(create.formatted("thrift://ann:hush@127.0.0.1:1")))
        .startsWith("22023")
        .doesNotContain("hush");
  }

  @Test
  void tablesThatComeLaterKeepTheSchemasRootsAndTheirRowFilters() throws Exception {
    Store.HDFS.put(unique() + "/0", "1\n2\n");
    put("outside/0", "3\n");
    lake.run("CREATE USER boss", "GRANT ADMIN ON DATABASE TO boss", "CREATE USER ann");
    try (Halite halite = Halite.open(folder.resolve("warehouse"));
        Halite asBoss = halite.as("boss", Map.of());
        Halite asAnn = halite.as("ann", Map.of());
        Lake boss = new Lake(asBoss.getConnection());
        Lake ann = new Lake(asAnn.getConnection())) {
      assertThat(ann.error("CREATE SCHEMA h FROM HIVE '" + hive.address() + "'"))
          .startsWith("42501");
      boss.run(
          "CREATE SCHEMA h FROM HIVE '" + hive.address() + "'", "GRANT QUERY ON SCHEMA h TO ann");
      hive.createTable("t", "n int", "", Format.TEXT, Store.HDFS.url(unique()));
      hive.createTable("u", "n int", "", Format.TEXT, url("outside"));
      assertThat(ann.rows("SELECT n FROM h.t")).containsExactly("1", "2");
      assertThat(boss.error("SELECT n FROM h.u")).startsWith("42501");

      boss.run("CREATE ROW FILTER f ON h.t TO ann USING (n > 1)");
      hive.client.drop_table(hive.database, "t", false);
      lake.run("REFRESH SCHEMA h");
      hive.createTable("t", "n int", "", Format.TEXT, Store.HDFS.url(unique()));
      assertThat(ann.rows("SELECT n FROM h.t")).containsExactly("2");
      assertThat(boss.error("SELECT n FROM h.u")).startsWith("42501");
    }
  }

  private void commit(Ice ice) throws Exception {
    hive.alter("t", table -> table.putToParameters("metadata_location", ice.metadataFile()));
  }

  private void addText(String value, String lines) throws Exception {
    put("t/k=" + value + "/0", lines);
    hive.addPartition("t", Format.TEXT, url("t/k=" + value), value);
  }

  private void link() throws Exception {
    lake.run("CREATE SCHEMA h FROM HIVE '" + hive.address() + "'");
  }

  private void put(String path, String text) throws Exception {
    Store.LOCAL.put(unique() + "/" + path, text);
  }

  private String url(String path) {
    return Store.LOCAL.url(unique() + "/" + path);
  }
}
