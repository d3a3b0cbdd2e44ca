package io.halite.connector;

import static io.halite.connector.OrcFiles.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.apache.orc.CompressionKind;
import org.apache.orc.TypeDescription;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("cluster")
class IcebergTest extends LakeTest {
  static final Schema SALES =
      new Schema(
          optional(1, "id", Types.IntegerType.get()),
          optional(2, "day", Types.DateType.get()),
          optional(3, "city", Types.StringType.get()),
          optional(4, "amount", Types.LongType.get()));
  static final LocalDate JANUARY = LocalDate.of(2025, 1, 5);
  private static final LocalDate FEBRUARY = JANUARY.plusMonths(1);
  private static final String MODEL =
      "CREATE OR REPLACE MODEL m PARTITION BY day EVERY MONTH AS SELECT SUM(amount) FROM t GROUP BY city";
  private static final String TOTALS =
      "SELECT city, SUM(amount) FROM t GROUP BY city ORDER BY city";

  @ParameterizedTest
  @EnumSource
  void aCubeHasTheRightTotalsAfterAnAppendADeleteARenameAndACompaction(Store store)
      throws Exception {
    Ice ice = new Ice(store.url(unique()), SALES, PartitionSpec.unpartitioned(), 2);
    DataFile first = ice.append(ice.row(1, JANUARY, "Lyon", 1L), ice.row(2, FEBRUARY, "Paris", 2L));
    create(store.url(unique()));
    lake.run(MODEL, "BUILD MODEL m");
    assertThat(lake.rowsBy("index", TOTALS)).containsExactly("Lyon|1", "Paris|2");

    DataFile second = ice.append(ice.row(3, JANUARY, "Lyon", 4L), ice.row(4, JANUARY, "Paris", 8L));
    assertThat(lake.rowsBy("index\\+source", TOTALS)).containsExactly("Lyon|5", "Paris|10");
    assertThat(lake.build("m")).isEqualTo(2);

    ice.deletePositions(second, 1);
    assertThat(lake.rowsBy("index\\+source", TOTALS)).containsExactly("Lyon|5", "Paris|2");
    assertThat(lake.build("m")).isEqualTo(1);

    ice.table.updateSchema().renameColumn("amount", "price").renameColumn("id", "amount").commit();
    assertThat(lake.rowsBy("index", TOTALS)).containsExactly("Lyon|5", "Paris|2");
    DataFile third = ice.append(ice.row(5, JANUARY, "Lyon", 16L));
    assertThat(lake.rowsBy("index\\+source", TOTALS)).containsExactly("Lyon|21", "Paris|2");
    assertThat(lake.build("m")).isEqualTo(1);

    ice.compact(List.of(first, second, third), List.of(ice.write(ice.read())));
    assertThat(lake.rowsBy("index", TOTALS)).containsExactly("Lyon|21", "Paris|2");
    assertThat(lake.build("m")).isZero();
    ice.expire();
    assertThat(lake.rowsBy("index", TOTALS)).containsExactly("Lyon|21", "Paris|2");
    assertThat(lake.build("m")).isZero();

    lake.run("REFRESH TABLE t", MODEL.replace("amount", "price"), "BUILD MODEL m");
    assertThat(lake.rowsBy("index", TOTALS.replace("amount", "price")))
        .containsExactly("Lyon|21", "Paris|2");
    assertThat(lake.rows(TOTALS)).containsExactly("Lyon|9", "Paris|2");
  }

  @Test
  void rowsThatWereCompactedBeforeAnyBuildCountOnce() throws Exception {
    Ice ice = sales(2);
    DataFile built = ice.append(ice.row(1, JANUARY, "Lyon", 1L));
    lake.run(MODEL, "BUILD MODEL m");
    DataFile unbuilt = ice.append(ice.row(2, JANUARY, "Lyon", 2L));
    DataFile both = ice.write(ice.read());
    ice.compact(List.of(built, unbuilt), List.of(both));
    assertThat(lake.rowsBy("index\\+source", TOTALS)).containsExactly("Lyon|3");
    ice.deletePositions(both, 0);
    assertThat(lake.rowsBy("source", TOTALS))
        .containsExactly("Lyon|" + ice.read().get(0).getField("amount"));
  }

  @Test
  void frozenRunsKeepTheirDigestsThroughACompactionWhileALookupIsAway() throws Exception {
    Ice ice = sales(2);
    Path places = Files.writeString(folder.resolve("places.csv"), "name,zone\nLyon,1\n");
    DataFile first = ice.append(ice.row(1, JANUARY, "Lyon", 1L));
    String from = " FROM t JOIN places ON city = name";
    lake.run(
        "CREATE EXTERNAL TABLE places STORED AS CSV LOCATION '" + places + "'",
        "CREATE MODEL m PARTITION BY day EVERY MONTH AS SELECT SUM(amount)"
            + from
            + " GROUP BY city",
        "BUILD MODEL m");
    DataFile second = ice.append(ice.row(2, JANUARY, "Lyon", 2L));
    lake.run("FREEZE SEGMENTS OF m FROM '2025-01-01' TO '2025-02-01'");
    ice.compact(List.of(first, second), List.of(ice.write(ice.read())));
    Files.delete(places);
    lake.run("BUILD MODEL m");

    // Enough that some of their codes lie below Lyon's, where only a run's own digest can tell.
    StringBuilder rows = new StringBuilder("name,zone\nLyon,1\n");
    IntStream.range(0, 50).forEach(i -> rows.append("new").append(i).append(",2\n"));
    Files.writeString(places, rows);
    assertThat(lake.build("m")).isZero();
    ice.expire();
    assertThat(lake.rowsBy("index.*", "SELECT zone, SUM(amount)" + from + " GROUP BY zone"))
        .containsExactly("1|3");
    assertThat(lake.rows("SELECT runs FROM sys.segments")).containsExactly("1");
  }

  @Test
  void aRewriteThatLosesRowsIsNoCompaction() throws Exception {
    Ice ice = sales(2);
    DataFile file = ice.append(ice.row(1, JANUARY, "Lyon", 1L), ice.row(2, JANUARY, "Lyon", 2L));
    lake.run(MODEL, "BUILD MODEL m");
    ice.compact(List.of(file), List.of(ice.write(List.of(ice.row(1, JANUARY, "Lyon", 1L)))));
    assertThat(lake.rowsBy("source", TOTALS)).containsExactly("Lyon|1");
  }

  @Test
  void aDeleteByNanosecondsIsRefused() throws Exception {
    Schema schema = new Schema(optional(1, "at", Types.TimestampNanoType.withoutZone()));
    String location = Store.LOCAL.url(unique());
    Ice ice = new Ice(location, schema, PartitionSpec.unpartitioned(), 3);
    LocalDateTime noon = JANUARY.atTime(12, 0);
    DataFile file = ice.append(ice.row(noon), ice.row(noon.plusNanos(1)));
    create(location);
    assertThat(lake.rows("SELECT COUNT(*) FROM t")).containsExactly("2");
    ice.deleteEqual(file, "at", noon);
    assertThat(lake.error("SELECT COUNT(*) FROM t")).startsWith("0A000").contains("nanoseconds");
  }

  @Test
  void appliesEveryKindOfDelete() throws Exception {
    Ice ice = sales(2);
    DataFile file =
        ice.append(
            IntStream.range(0, 500)
                .mapToObj(
                    id -> ice.row(id, JANUARY, id % 100 == 7 ? null : "c" + id % 5, (long) id))
                .toArray(Record[]::new));
    ice.deletePositions(file, 0, 99, 100, 250, 499);
    ice.deleteEqual(file, "city", null, "c3");
    ice.deleteEqual(file, "id", 251, 1000);
    // Only a row that is older than an equality delete is deleted by it.
    DataFile later = ice.append(ice.row(251, JANUARY, "c3", 5L), ice.row(600, JANUARY, "c1", 6L));
    ice.table.updateProperties().set("format-version", "3").commit();
    ice.deleteByVector(later, 1);
    List<String> expected = ice.read().stream().map(row -> row.get(0) + "|" + row.get(2)).toList();
    assertThat(expected).hasSize(390);
    lake.run("SET batch_size = 33");
    assertThat(lake.rows("SELECT id, city FROM t")).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(lake.rows("SELECT COUNT(*), COUNT(filename) FROM t")).containsExactly("390|390");
    assertThat(lake.rows("SELECT amount FROM t WHERE id BETWEEN 249 AND 254 ORDER BY 1"))
        .containsExactly("5", "249", "252", "254");

    ice.table.updateSchema().deleteColumn("city").commit();
    assertThat(lake.error("SELECT id FROM t"))
        .startsWith("55000")
        .contains("\"city\" was dropped", "REFRESH TABLE");
    lake.run("REFRESH TABLE t");
    assertThat(lake.rows("SELECT COUNT(*) FROM t")).containsExactly("390");
  }

  @Test
  void readsEveryTypeAndResolvesNestedFieldsById() throws Exception {
    Types.StructType point =
        Types.StructType.of(
            optional(20, "x", Types.IntegerType.get()), optional(21, "y", Types.IntegerType.get()));
    Schema schema =
        new Schema(
            required(1, "b", Types.BooleanType.get()),
            optional(2, "f", Types.FloatType.get()),
            optional(3, "m", Types.DecimalType.of(9, 2)),
            optional(4, "tm", Types.TimeType.get()),
            optional(5, "ts", Types.TimestampType.withoutZone()),
            optional(6, "tz", Types.TimestampType.withZone()),
            optional(7, "u", Types.UUIDType.get()),
            optional(8, "bytes", Types.BinaryType.get()),
            optional(
                9,
                "tags",
                Types.MapType.ofOptional(22, 23, Types.StringType.get(), Types.LongType.get())),
            optional(10, "path", Types.ListType.ofOptional(24, point)));
    Ice ice = new Ice(Store.LOCAL.url(unique()), schema, PartitionSpec.unpartitioned(), 3);
    Schema stored = ice.table.schema().findType("path.element").asStructType().asSchema();
    ice.append(
        ice.row(
            true,
            1.5f,
            new BigDecimal("2.50"),
            LocalTime.of(1, 2, 3),
            LocalDateTime.parse("2025-01-02T03:04:05.000006"),
            OffsetDateTime.parse("2025-01-02T03:04:05+01:00"),
            new UUID(1, 2),
            ByteBuffer.wrap(new byte[] {'h'}),
            Map.of("k", 1L),
            List.of(Ice.record(stored, 3, 4))));
    ice.table
        .updateSchema()
        .renameColumn("path.x", "across")
        .deleteColumn("path.y")
        .updateColumn("f", Types.DoubleType.get())
        .commit();
    ice.table
        .updateSchema()
        .addColumn("path", "y", Types.IntegerType.get())
        .addColumn("rank", Types.IntegerType.get(), Literal.of(7))
        .commit();
    create(Store.LOCAL.url(unique()));
    assertThat(
            lake.rows("SELECT * FROM t WHERE rank = 7 AND m = 2.5 AND ts > '2025-01-02 03:04:05'"))
        .containsExactly(
            "true|1.5|2.50|01:02:03|2025-01-02 03:04:05.000006|2025-01-02 02:04:05+00"
                + "|00000000-0000-0001-0000-000000000002|h|{k=1}|[{'across': 3, 'y': NULL}]|7");

    String definition = lake.rows("SHOW CREATE TABLE t").get(0);
    ice.table.updateSchema().renameColumn("b", "flag").commit();
    lake.run("DROP TABLE t", definition);
    assertThat(lake.rows("SELECT b FROM t")).containsExactly("true");
    ice.table.updateSchema().updateColumn("path.across", Types.LongType.get()).commit();
    assertThat(lake.error("SELECT b FROM t")).contains("\"path.across\" is BIGINT, not INTEGER");
  }

  @Test
  void aRenamedColumnThatNoModelUsesKeepsTheCubeThroughARefresh() throws Exception {
    Ice ice = sales(2);
    ice.append(ice.row(1, JANUARY, "Lyon", 1L));
    lake.run(MODEL, "BUILD MODEL m");
    ice.table.updateSchema().renameColumn("id", "ticket").commit();
    lake.run("REFRESH TABLE t");
    assertThat(lake.rows("SELECT ticket FROM t")).containsExactly("1");
    assertThat(lake.rowsBy("index", TOTALS)).containsExactly("Lyon|1");
  }

  @Test
  void skipsFilesByTheirManifestsAndReadsAdoptedFilesByName() throws Exception {
    PartitionSpec byCity = PartitionSpec.builderFor(SALES).identity("city").build();
    Ice ice = new Ice(Store.LOCAL.url(unique()), SALES, byCity, 2);
    create(Store.LOCAL.url(unique()));
    assertThat(lake.rows(TOTALS)).isEmpty();
    DataFile lyon = ice.append(ice.row(1, JANUARY, "Lyon", 1L));
    ice.append(ice.row(2, FEBRUARY, null, 2L));
    adopt(
        ice,
        parquet("SELECT 3 AS id, CAST(4 AS BIGINT) AS amount"),
        FileFormat.PARQUET,
        "city=Nice");
    assertThat(lake.error(TOTALS)).contains("rows.parquet has no field ids");
    ice.table
        .updateProperties()
        .set(
            TableProperties.DEFAULT_NAME_MAPPING,
            NameMappingParser.toJson(MappingUtil.create(ice.table.schema())))
        .commit();
    TypeDescription orc = TypeDescription.fromString("struct<renamed:bigint>");
    orc.getChildren().get(0).setAttribute("iceberg.id", "4");
    Path file =
        OrcFiles.write(
            folder.resolve("a.orc"), orc, List.of(row(100), row(8)), 1, CompressionKind.NONE);
    ice.deletePositions(adopt(ice, file, FileFormat.ORC, "city=Metz"), 0);
    assertThat(lake.rows(TOTALS)).containsExactly("Lyon|1", "Metz|8", "Nice|4", "null|2");
    lake.run(MODEL, "BUILD MODEL m");
    String swapped = "[{\"field-id\": 4, \"names\": [\"id\"]}]";
    ice.table.updateProperties().set(TableProperties.DEFAULT_NAME_MAPPING, swapped).commit();
    assertThat(lake.rowsBy("source", TOTALS)).contains("Nice|3");

    Files.delete(Path.of(lyon.location().replace("file:", "")));
    assertThat(lake.rows("SELECT amount FROM t WHERE city IS NULL OR city = 'Nice' ORDER BY 1"))
        .containsExactly("2", "3");
    assertThat(lake.rows("SELECT amount FROM t WHERE day >= DATE '2025-02-01'"))
        .containsExactly("2");
    assertThat(lake.error(TOTALS)).startsWith("XX001").contains("is missing");
    adopt(ice, file.resolveSibling("a.avro"), FileFormat.AVRO, "city=Metz");
    assertThat(lake.error(TOTALS)).startsWith("0A000 Iceberg table").contains("a.avro is AVRO");
  }

  @Test
  void findsTheCurrentMetadataOrSaysWhyNot() throws Exception {
    Ice ice = sales(1);
    ice.append(ice.row(1, JANUARY, "Lyon", 1L));
    lake.run(
        "CREATE EXTERNAL TABLE past (amount BIGINT) STORED AS ICEBERG LOCATION '"
            + ice.metadataFile()
            + "'");
    long snapshot = ice.table.currentSnapshot().snapshotId();
    ice.table.updateProperties().set(TableProperties.METADATA_COMPRESSION, "gzip").commit();
    ice.append(ice.row(2, JANUARY, "Lyon", 2L));
    assertThat(lake.rows("SELECT (SELECT SUM(amount) FROM past), SUM(amount) FROM t"))
        .containsExactly("1|3");
    ice.table.manageSnapshots().rollbackTo(snapshot).commit();
    assertThat(lake.rows(TOTALS)).containsExactly("Lyon|1");

    String location = " STORED AS ICEBERG LOCATION '" + Store.LOCAL.url(unique());
    assertThat(lake.error("CREATE EXTERNAL TABLE u (amont BIGINT)" + location + "'"))
        .startsWith("42703")
        .contains("amount");
    assertThat(lake.error("CREATE EXTERNAL TABLE u (amount DATE)" + location + "'"))
        .startsWith("42804")
        .contains("BIGINT");
    assertThat(lake.error("CREATE EXTERNAL TABLE u" + location + "' OPTIONS (pinned 'true')"))
        .startsWith("22023");
    assertThat(lake.error("CREATE EXTERNAL TABLE u" + location + "/data'")).startsWith("58P01");
    Store.LOCAL.put(unique() + "/other/metadata/00001-0123abcd-0.metadata.json", "{");
    assertThat(lake.error("CREATE EXTERNAL TABLE u" + location + "/other'"))
        .contains("only its catalog knows");
    assertThat(
            lake.error(
                "CREATE EXTERNAL TABLE u"
                    + location
                    + "/other/metadata/00001-0123abcd-0.metadata.json'"))
        .startsWith("XX001");

    Path home = Path.of(Store.LOCAL.url(unique()).replace("file:", ""));
    Files.move(home, home.resolveSibling(unique() + "-old"));
    new Ice(Store.LOCAL.url(unique()), SALES, PartitionSpec.unpartitioned(), 2).table.refresh();
    assertThat(lake.error(TOTALS)).contains("another table has taken its place");
  }

  @ParameterizedTest
  @EnumSource
  void aTableThatACatalogTakesOverIsRefusedByTheNextQuery(Store store) throws Exception {
    Ice ice = new Ice(store.url(unique()), SALES, PartitionSpec.unpartitioned(), 2);
    ice.append(ice.row(1, JANUARY, "Lyon", 1L));
    create(store.url(unique()));
    lake.run(MODEL, "BUILD MODEL m");
    assertThat(lake.rowsBy("index", TOTALS)).containsExactly("Lyon|1");
    // A catalog's first commit leaves the numbered files as they are.
    store.put(
        unique() + "/metadata/00000-" + UUID.randomUUID() + ".metadata.json",
        TableMetadataParser.toJson(TableMetadataParser.read(ice.table.io(), ice.metadataFile())));
    assertThat(lake.error(TOTALS)).startsWith("0A000").contains("only its catalog knows");
    assertThat(lake.error("BUILD MODEL m")).contains("only its catalog knows");
  }

  @Test
  void frozenHistoryOutlivesTheTable() throws Exception {
    Ice ice = sales(2);
    ice.append(ice.row(1, JANUARY, "Lyon", 1L));
    lake.run(MODEL, "BUILD MODEL m", "FREEZE SEGMENTS OF m TO '2025-02-01'");
    Path home = Path.of(Store.LOCAL.url(unique()).replace("file:", ""));
    Files.move(home, home.resolveSibling(unique() + "-gone"));
    assertThat(lake.rows(TOTALS)).containsExactly("Lyon|1");
    assertThat(lake.error("SELECT id FROM t")).startsWith("58P01");
  }

  private Ice sales(int formatVersion) throws Exception {
    Ice ice =
        new Ice(Store.LOCAL.url(unique()), SALES, PartitionSpec.unpartitioned(), formatVersion);
    create(Store.LOCAL.url(unique()));
    return ice;
  }

  private void create(String location) throws Exception {
    lake.run("CREATE EXTERNAL TABLE t STORED AS ICEBERG LOCATION '" + location + "'");
  }

  private static DataFile adopt(Ice ice, Path path, FileFormat format, String partition) {
    DataFile file =
        DataFiles.builder(ice.table.spec())
            .withPath(path.toString())
            .withFormat(format)
            .withFileSizeInBytes(path.toFile().length())
            .withRecordCount(format == FileFormat.ORC ? 2 : 1)
            .withPartitionPath(partition)
            .build();
    ice.table.newAppend().appendFile(file).commit();
    return file;
  }
}
