package io.halite.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.MoreFiles;
import io.halite.sample.SampleFiles;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("cluster")
class ImportKylinsOwnProjectsTest extends KylinImports {
  private static final Path KYLINS =
      Path.of(System.getProperty("halite.workloads", "../shared/workloads"), "kylin");

  @Test
  void theyImportAndAnswerAsDuckDbDoes() throws IOException, SQLException {
    assumeTrue(Files.isDirectory(KYLINS), "Kylin's sample projects are not in " + KYLINS);
    assertThat(succeeds(KYLINS.resolve("learn_kylin")).out())
        .contains("sample_ssb: 4 joins, 0 computed columns, 1 measure, 10 layouts");
    assertThat(
            succeeds(
                    KYLINS.resolve("default"),
                    "--segment",
                    "year",
                    "--option",
                    "TEST_COUNTRY.encoding=GBK")
                .out())
        .contains("nmodel_basic_inner: 9 joins, 6 computed columns, 17 measures, 20 layouts")
        .doesNotContainIgnoringCase("left out");
    SampleFiles.execute(duckdb, "CREATE SCHEMA \"DEFAULT\"; CREATE SCHEMA edw");
    for (Path file : MoreFiles.listFiles(KYLINS.resolve("default/table"))) {
      JsonNode table = JSON.readTree(file.toFile());
      List<String> columns = new ArrayList<>();
      for (JsonNode column : table.path("columns")) {
        String type = column.path("datatype").asText().replaceAll("^decimal$", "decimal(19,4)");
        columns.add("'" + column.path("name").asText() + "': '" + type + "'");
      }
      String identity = MoreFiles.getNameWithoutExtension(file);
      String rows =
          Files.readString(
              KYLINS.resolve("default/data/" + identity + ".csv"),
              Charset.forName(identity.endsWith("COUNTRY") ? "GBK" : "UTF-8"));
      SampleFiles.execute(
          duckdb,
          "CREATE TABLE \"%s\" AS FROM read_csv(%s, header = false, columns = {%s})"
              .formatted(
                  identity.replace(".", "\".\""),
                  SampleFiles.literal(Files.writeString(folder.resolve(identity + ".csv"), rows)),
                  String.join(", ", columns)));
    }
    String from =
        """
         FROM "DEFAULT".test_kylin_fact f
         JOIN "DEFAULT".test_order o ON f.order_id = o.order_id
         JOIN edw.test_seller_type_dim ON slr_segment_cd = seller_type_cd
         JOIN edw.test_cal_dt d ON f.cal_dt = d.cal_dt
         JOIN "DEFAULT".test_category_groupings g ON f.leaf_categ_id = g.leaf_categ_id AND lstg_site_id = g.site_id
         JOIN edw.test_sites s ON lstg_site_id = s.site_id
         JOIN "DEFAULT".test_account sa ON seller_id = sa.account_id
         JOIN "DEFAULT".test_account ba ON buyer_id = ba.account_id
         JOIN "DEFAULT".test_country sc ON sa.account_country = sc.country
         JOIN "DEFAULT".test_country bc ON ba.account_country = bc.country
        """;
    String measures =
        """
        COUNT(*), SUM(price), MIN(price), MAX(price), SUM(item_count), MAX(item_count), COUNT(seller_id),
        COUNT(price), COUNT(d.cal_dt), COUNT(DISTINCT seller_id), COUNT(DISTINCT lstg_format_name),
        COUNT(DISTINCT test_count_distinct_bitmap), SUM(price * item_count),
        SUM(ROUND((price + 11) * 12, 0) * item_count)
        """;
    try (Connection halite = connect()) {
      buildAndVerify(halite, "nmodel_basic_inner");
      for (String keys :
          List.of(
              "lstg_format_name",
              "meta_categ_name, categ_lvl2_name",
              "YEAR(f.cal_dt), sc.name",
              "bc.name, test_date_enc",
              "site_name, sa.account_buyer_level",
              "d.week_beg_dt")) {
        check(halite, "SELECT " + keys + ", " + measures + from + " GROUP BY " + keys);
      }
      check(
          halite,
          "SELECT seller_id, SUM(price)"
              + from
              + " WHERE f.cal_dt < DATE '2013-03-05' GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 20",
          "SELECT /*+ MODEL(nmodel_basic_inner) */ trans_id, price, test_time_enc, bc.name"
              + from
              + " WHERE site_name = 'Canada'");
    }
  }
}
