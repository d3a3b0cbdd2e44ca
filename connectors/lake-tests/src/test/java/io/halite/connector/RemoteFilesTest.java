package io.halite.connector;

import static io.halite.connector.OrcFiles.row;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("cluster")
class RemoteFilesTest extends LakeTest {
  private static final String TOTALS = "SELECT k, SUM(n) FROM t GROUP BY k ORDER BY k";

  @ParameterizedTest
  @EnumSource(names = {"HDFS", "S3"})
  void aCubeFollowsFilesThatAreAddedReplacedAndDeleted(Store store) throws Exception {
    String root = unique();
    store.put(root + "/k=a/0.csv", "n\n1\n2\n");
    store.put(root + "/k=b c/0.csv", "n\n4\n");
    create("CSV", store.url(root), "");
    lake.run("CREATE MODEL m AS SELECT SUM(n) FROM t GROUP BY k", "BUILD MODEL m");
    assertThat(lake.rowsBy("index", TOTALS)).containsExactly("a|3", "b c|4");

    store.put(root + "/k=a/1.csv", "n\n8\n");
    assertThat(lake.rowsBy("index\\+source", TOTALS)).containsExactly("a|11", "b c|4");
    assertThat(lake.build("m")).isEqualTo(1);

    // The same size, and perhaps the same time.
    store.put(root + "/k=a/1.csv", "n\n9\n");
    assertThat(lake.rowsBy("index\\+source", TOTALS)).containsExactly("a|12", "b c|4");
    store.delete(root + "/k=a/1.csv");
    lake.close();
    lake = new Lake(folder);
    assertThat(lake.rowsBy("index", TOTALS)).containsExactly("a|3", "b c|4");
  }

  @ParameterizedTest
  @EnumSource(names = {"HDFS", "S3"})
  void readsEachFormatAsItDoesFromDisk(Store store) throws Exception {
    String rows =
        "SELECT i, i * 7919 % 100003 AS n, MD5(CAST(i AS VARCHAR)) AS word FROM range(30000) AS r (i)";
    String query = "SELECT COUNT(*), SUM(n), MAX(word) FROM t WHERE i % 3 = 0";
    List<String> expected = lake.rows(query.replace("FROM t", "FROM (" + rows + ")"));
    for (String name : List.of("t.parquet", "t.csv", "t.json.gz")) {
      lake.run("COPY (" + rows + ") TO '" + folder.resolve(name) + "'");
      store.put(unique() + "/" + name, folder.resolve(name));
      create(name.split("\\.", -1)[1], store.url(unique() + "/" + name), "");
      assertThat(lake.rows(query)).isEqualTo(expected);
    }
    store.put(
        unique() + "/t.orc",
        OrcFiles.write(folder.resolve("t.orc"), "struct<a:int,b:string>", List.of(row(1, "x"))));
    create("ORC", store.url(unique()), "");
    assertThat(lake.rows("SELECT a, b, filename FROM t"))
        .containsExactly("1|x|" + store.url(unique() + "/t.orc"));
  }

  @ParameterizedTest
  @EnumSource(names = {"HDFS", "S3"})
  void choosesTheFilesThatALocalTableWould(Store store) throws Exception {
    String root = unique() + "/t";
    for (String name :
        List.of(
            "a.csv",
            "b.csv",
            "README.md",
            "_SUCCESS",
            ".a.csv.crc",
            "_temporary/0/a.csv",
            "x/a.csv",
            "x/y/c.csv",
            "z/data",
            "_k=1/d.csv")) {
      store.put(root + "/" + name, "n\n1\n");
      Store.LOCAL.put(root + "/" + name, "n\n1\n");
    }
    store.put(root + "/c.csv._COPYING_", "n\n1");
    store.put(root + "2/a.csv", "n\n1\n");
    String names = "SELECT REGEXP_REPLACE(filename, '.*/" + root + "/', '') FROM t ORDER BY 1";
    for (String glob :
        List.of("", "/", "/a.csv", "/*.csv", "/**/a.csv", "/**", "/{x,z}", "/?/*", "/x/**/*.csv")) {
      create("CSV", Store.LOCAL.url(root) + glob, "");
      List<String> expected = lake.rows(names);
      create("CSV", store.url(root) + glob, "");
      assertThat(lake.rows(names)).as(glob).isNotEmpty().isEqualTo(expected);
    }
    assertThat(lake.error(definition("CSV", store.url(root + "/none"), "")))
        .isEqualTo("58P01 there is no file or folder " + store.url(root + "/none"));
  }

  @ParameterizedTest
  @EnumSource(names = {"HDFS", "S3"})
  void aPinnedFileIsNeverReadInAnotherVersion(Store store) throws Exception {
    String file = unique() + "/0.csv";
    store.put(file, "k,n\na,1\n");
    create("CSV", store.url(unique()), "OPTIONS (pinned 'true')");
    store.put(unique() + "/1.csv", "k,n\na,4\n");
    assertThat(lake.rows(TOTALS)).containsExactly("a|1");
    store.put(file, "k,n\na,2\n");
    assertThat(lake.error(TOTALS)).startsWith("40001 " + store.url(file) + " changed");
    lake.run("REFRESH TABLE t");
    assertThat(lake.rows(TOTALS)).containsExactly("a|6");
    store.delete(file);
    assertThat(lake.error(TOTALS)).startsWith("40001 " + store.url(file) + " changed");
  }

  @ParameterizedTest
  @EnumSource(names = {"HDFS", "S3"})
  void refusesTheFilesOfATableThatKeepsDeletedRows(Store store) throws Exception {
    store.put(unique() + "/delta/k=1/0.csv", "n\n1\n");
    store.put(unique() + "/delta/_delta_log/0.json", "{}");
    store.put(unique() + "/ice/data/0.csv", "n\n1\n");
    store.put(unique() + "/ice/metadata/v1.metadata.json", "{}");
    for (String inside : List.of("/delta", "/delta/k=1", "/ice", "/ice/data/*.csv")) {
      assertThat(lake.error(definition("CSV", store.url(unique() + inside), "")))
          .matches("0A000 .*/(delta is a Delta Lake|ice is an Iceberg) table.*");
    }
  }

  @Test
  void anObjectThatIsPutAgainKeepsItsCube() throws Exception {
    Store.S3.put(unique() + "/0.csv", "k,n\na,1\n");
    create("CSV", Store.S3.url(unique()).replace("s3a:", "s3:"), "");
    lake.run("CREATE MODEL m AS SELECT SUM(n) FROM t GROUP BY k", "BUILD MODEL m");
    Store.S3.put(unique() + "/0.csv", "k,n\na,1\n");
    assertThat(lake.rowsBy("index", TOTALS)).containsExactly("a|1");
    try (Stream<Path> stored = Files.walk(folder.resolve("warehouse"))) {
      for (Path file : stored.filter(path -> path.toString().contains(".json")).toList()) {
        assertThat(Files.readString(file)).doesNotContain("test-key", "test-secret");
      }
    }
  }

  @Test
  void namesAStoreThatIsDownOrRefuses() throws Exception {
    String missingBucket = Store.S3.url("t").replace("//lake", "//absent");
    try (Socket dead = Store.deadPort()) {
      String hdfs = "hdfs://127.0.0.1:" + dead.getLocalPort() + "/t";
      assertThat(lake.error(definition("CSV", hdfs, "")))
          .startsWith("HV00N cannot list " + hdfs)
          .contains("refused");
      System.setProperty(
          "halite.hadoop.fs.s3a.bucket.down.endpoint", "http://127.0.0.1:" + dead.getLocalPort());
      assertThat(lake.error(definition("CSV", "s3a://down/t", "")))
          .startsWith("HV00N cannot list s3a://down/t")
          .contains("refused");
    }
    assertThat(lake.error(definition("CSV", missingBucket, "")))
        .contains(missingBucket, "bucket does not exist");
    System.setProperty("halite.hadoop.fs.s3a.bucket.locked.secret.key", "wrong-secret");
    assertThat(lake.error(definition("CSV", "s3a://locked/t", "")))
        .startsWith("58030 cannot list s3a://locked/t: access is denied")
        .doesNotContain("wrong-secret");
    assertThat(lake.error(definition("CSV", "s3a://key:hush@lake/t", "")))
        .startsWith("22023")
        .doesNotContain("hush");
    assertThat(lake.error(definition("CSV", "ftp://127.0.0.1/t", "")))
        .startsWith("0A000")
        .contains("hdfs://");
    assertThat(lake.error("COPY (VALUES 1) TO '" + Store.S3.url("t.csv") + "'"))
        .startsWith("0A000");
  }

  private void create(String format, String location, String options) throws Exception {
    lake.run(definition(format, location, options));
  }

  private static String definition(String format, String location, String options) {
    return "CREATE OR REPLACE EXTERNAL TABLE t STORED AS %s LOCATION '%s' %s"
        .formatted(format, location, options);
  }
}
