package io.halite.connector;

import static io.halite.connector.OrcFiles.row;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.halite.connector.Metastore.Format;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.iceberg.PartitionSpec;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Runs the {@code sql} blocks of each source's page, with its addresses pointed at real servers.
 */
@Tag("cluster")
class LakeDocumentationTest extends LakeTest {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```sql\\n(.*?)^```");
  private static final String SALES =
      "SELECT * FROM (VALUES (1, 5), (1, 4)) AS s (shop_id, amount)";

  @Test
  void remoteFiles() throws Exception {
    Store.HDFS.put(unique() + "/shop/sales/0.parquet", parquet(SALES));
    Store.S3.put(unique() + "/shop/shops.csv", "id,city\n1,Lyon\n");
    run(
        "remote-files.md",
        Map.of(
            "hdfs://namenode:8020",
            Store.HDFS.url(unique()),
            "s3a://lake",
            Store.S3.url(unique())));
  }

  @Test
  void hive() throws Exception {
    Metastore hive = new Metastore(unique());
    Store.HDFS.put(unique() + "/sales/january/0", parquet(SALES));
    hive.createTable(
        "sales",
        "shop_id int; amount bigint",
        "sold_on date",
        Format.PARQUET,
        Store.HDFS.url(unique() + "/sales"));
    hive.addPartition(
        "sales", Format.PARQUET, Store.HDFS.url(unique() + "/sales/january"), "2025-01-05");
    Store.HDFS.put(
        unique() + "/shops/0",
        OrcFiles.write(folder.resolve("0"), "struct<id:int,city:string>", List.of(row(1, "Lyon"))));
    hive.createTable(
        "shops", "id int; city string", "", Format.ORC, Store.HDFS.url(unique() + "/shops"));
    run("hive.md", Map.of("thrift://metastore:9083/shop", hive.address()));
    assertThat(lake.rows("SELECT * FROM cities")).containsExactly("Lyon");
  }

  @Test
  void iceberg() throws Exception {
    Ice ice =
        new Ice(
            Store.S3.url(unique() + "/warehouse/sales"),
            IcebergTest.SALES,
            PartitionSpec.unpartitioned(),
            2);
    ice.append(ice.row(1, IcebergTest.JANUARY, "Lyon", 9L));
    run("iceberg.md", Map.of("s3a://lake", Store.S3.url(unique())));
  }

  @Test
  void orc() throws Exception {
    OrcFiles.write(
        folder.resolve("sales/year=2025/0.orc"),
        "struct<city:string,amount:bigint>",
        List.of(row("Lyon", 5), row("Lyon", 4)));
    run("orc.md", Map.of("/data/sales", folder.resolve("sales").toString()));
  }

  /** Each page has one query, which its model answers. */
  private void run(String page, Map<String, String> addresses) throws Exception {
    String text = Files.readString(Path.of("../../docs", page));
    for (Map.Entry<String, String> address : addresses.entrySet()) {
      text = text.replace(address.getKey(), address.getValue());
    }
    List<String> answers = new ArrayList<>();
    for (MatchResult block : BLOCK.matcher(text).results().toList()) {
      for (String sql : Splitter.on(';').trimResults().omitEmptyStrings().split(block.group(1))) {
        // No example may reach for a server that is not this test's.
        assertThat(sql).doesNotContainPattern("://(?!127\\.0\\.0\\.1:|lake/)");
        if (sql.startsWith("SELECT")) {
          answers.addAll(lake.rowsBy("index", sql));
        } else {
          lake.run(sql);
        }
      }
    }
    assertThat(answers).containsExactly("Lyon|9");
  }
}
