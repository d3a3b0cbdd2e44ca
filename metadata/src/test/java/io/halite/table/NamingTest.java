package io.halite.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NamingTest {
  @Test
  void tableNamesIgnoreCaseAndKeepTheirSpelling() {
    TableName name = new TableName("MAIN", "Sales");
    assertThat(name).isEqualTo(TableName.of("sALES")).hasSameHashCodeAs(TableName.of("sales"));
    assertThat(name).hasToString("Sales");
  }

  @Test
  void anyTableNameSurvivesAsText() {
    for (String part : List.of("t", "order lines", "a.b", "say \"hi\"", "\"", "销售")) {
      for (TableName name : List.of(TableName.of(part), new TableName(part, part))) {
        assertThat(TableName.parse(name.toText())).contains(name);
      }
    }
    assertThat(TableName.parse("a.b.c")).isEmpty();
    assertThat(TableName.parse("a.")).isEmpty();
  }

  @Test
  void slugsAreShortAndCanBeMadeUnique() {
    assertThat(Names.slug("DATE_TRUNC('day', s.sold_at)")).isEqualTo("date_trunc_day_s_sold_at");
    assertThat(Names.slug("../..")).isEqualTo("_");
    assertThat(Names.slug("x".repeat(500))).hasSize(60);
    Set<String> taken = new HashSet<>();
    assertThat(List.of(Names.unique("a", taken), Names.unique("A", taken)))
        .containsExactly("a", "A_2");
  }

  @Test
  void aLocationInsideTheDatabaseMovesWithIt(@TempDir Path work) {
    String stored = Locations.toStored("db/raw/*/x-?.csv", work, work.resolve("db"));
    assertThat(stored).isEqualTo("raw/*/x-?.csv");
    assertThat(Locations.toAbsolute(stored, work.resolve("moved")))
        .isEqualTo(work.resolve("moved/raw") + "/*/x-?.csv");
    assertThat(Locations.toAbsolute(Locations.toStored("*.csv", work, work), work.resolve("moved")))
        .isEqualTo(work.resolve("moved") + "/*.csv");
  }

  @Test
  void aLocationOutsideTheDatabaseStaysWhereItWas(@TempDir Path work) {
    String stored = Locations.toStored("db2/../db3/a.parquet", work, work.resolve("db"));
    assertThat(Locations.toAbsolute(stored, work.resolve("far/away")))
        .isEqualTo(work.resolve("db3/a.parquet").toString());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hdfs://name:8020/mail/a@b",
        "s3a://bucket/token=1/../*.csv",
        "jdbc:postgresql://host:5432/shop?user=ann@example.org",
        "jdbc:oracle:thin:@//host:1521/shop"
      })
  void storesAUrlAsItIsWritten(String url) {
    assertThat(
            Locations.toAbsolute(
                Locations.toStored(url, Path.of(""), Path.of("db")), Path.of("db")))
        .isEqualTo(url);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s3a://key:hush@bucket/sales",
        "s3a://key:12hush/more@bucket/sales",
        "jdbc:postgresql://host/shop?user=ann&password=hush",
        "jdbc:postgresql://host/shop?sslPassword=hush",
        "jdbc:sqlserver://host;PWD=hush",
        "jdbc:oracle:thin:ann/hush@host:1521:shop"
      })
  void refusesAPasswordInAUrlWithoutRepeatingIt(String url) {
    assertThatThrownBy(() -> Locations.toStored(url, Path.of(""), Path.of("db")))
        .hasMessageContaining("must not hold a password")
        .hasMessageNotContaining("hush");
  }
}
