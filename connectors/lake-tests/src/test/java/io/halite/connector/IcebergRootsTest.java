package io.halite.connector;

import static io.halite.connector.IcebergTest.JANUARY;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.Halite;
import io.halite.connector.Metastore.Format;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableProperties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An admin with no roots has a table whose rows are on HDFS, and some other file on this disk. */
@Tag("cluster")
class IcebergRootsTest extends LakeTest {
  private Halite halite;
  private Halite asBoss;
  private Lake boss;

  @BeforeEach
  void logIn() throws Exception {
    lake.run("CREATE USER boss", "GRANT ADMIN ON DATABASE TO boss");
    halite = Halite.open(folder.resolve("warehouse"));
    asBoss = halite.as("boss", Map.of());
    boss = new Lake(asBoss.getConnection());
  }

  @AfterEach
  void logOut() throws Exception {
    boss.close();
    asBoss.close();
    halite.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"positions", "equality", "vector", "manifest"})
  void aCommitCannotLeadOutside(String kind) throws Exception {
    String location = Store.HDFS.url(unique());
    Ice ice = sales(location, kind.equals("vector") ? 3 : 2);
    DataFile file = ice.append(ice.row(1, JANUARY, "Lyon", 1L), ice.row(2, JANUARY, "Lyon", 2L));
    DataFile later = ice.write(List.of(ice.row(3, JANUARY, "Lyon", 4L)));
    boss.run(definition("t", location));
    lake.run(definition("free", location));
    assertThat(boss.rows("SELECT SUM(amount) FROM t")).containsExactly("3");

    keepDataIn(ice, Store.LOCAL.url(unique()));
    switch (kind) {
      case "positions" -> ice.deletePositions(file, 0);
      case "equality" -> ice.deleteEqual(file, "id", 1);
      case "vector" -> ice.deleteByVector(file, 0);
      default -> {
        ManifestWriter<DataFile> manifest =
            ManifestFiles.write(
                2,
                ice.table.spec(),
                ice.table.io().newOutputFile(Store.LOCAL.url(unique() + "/manifest.avro")),
                null);
        try (manifest) {
          manifest.add(later);
        }
        ice.table.newFastAppend().appendManifest(manifest.toManifestFile()).commit();
      }
    }
    assertThat(lake.rows("SELECT SUM(amount) FROM free"))
        .containsExactly(kind.equals("manifest") ? "7" : "2");
    assertThat(boss.error("SELECT SUM(amount) FROM t")).startsWith("42501");
    assertThat(boss.error(definition("u", location))).startsWith("42501");
  }

  @Test
  void aManifestListOutsideIsRefusedWhetherOrNotItExists() throws Exception {
    Ice ice = sales(Store.LOCAL.url(unique()), 2);
    keepDataIn(ice, Store.HDFS.url(unique() + "/data"));
    ice.append(ice.row(1, JANUARY, "Lyon", 1L));
    Store.HDFS.put(unique() + "/metadata/v1.metadata.json", local(ice.metadataFile()));
    String create = definition("t", Store.HDFS.url(unique()));
    String refusal = boss.error(create);
    Files.delete(local(ice.table.currentSnapshot().manifestListLocation()));
    assertThat(boss.error(create)).startsWith("42501").isEqualTo(refusal);
  }

  @Test
  void aMetastoreCannotShowMetadataOrFoldersOutside() throws Exception {
    String location = Store.LOCAL.url(unique() + "/ice");
    Ice ice = sales(location, 2);
    Metastore hive = new Metastore(unique());
    hive.createTable(
        "t",
        "n int",
        "",
        Format.TEXT,
        location,
        "table_type",
        "ICEBERG",
        "metadata_location",
        ice.metadataFile());
    hive.createTable("bare", "n int", "", Format.TEXT, Store.LOCAL.url(unique() + "/bare"));
    boss.run("CREATE SCHEMA h FROM HIVE '" + hive.address() + "'");
    assertThat(boss.rows("DESCRIBE h.t")).singleElement().asString().startsWith("n|");
    assertThat(boss.error("REFRESH TABLE h.t")).startsWith("42501");
    assertThat(
            boss.error(
                "CREATE EXTERNAL TABLE u STORED AS HIVE LOCATION '" + hive.address() + "/t'"))
        .startsWith("42501");
    assertThat(boss.error("SELECT n FROM h.bare")).startsWith("42501");
  }

  private static Ice sales(String location, int formatVersion) {
    return new Ice(location, IcebergTest.SALES, PartitionSpec.unpartitioned(), formatVersion);
  }

  private static void keepDataIn(Ice ice, String location) {
    ice.table.updateProperties().set(TableProperties.WRITE_DATA_LOCATION, location).commit();
  }

  private static Path local(String location) {
    return Path.of(location.replace("file:", ""));
  }

  private static String definition(String name, String location) {
    return "CREATE EXTERNAL TABLE " + name + " STORED AS ICEBERG LOCATION '" + location + "'";
  }
}
