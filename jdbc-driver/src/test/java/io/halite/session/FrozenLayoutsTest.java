package io.halite.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.catalog.Catalog;
import io.halite.segment.DataFile;
import io.halite.table.TableName;
import io.halite.table.View;
import io.halite.testing.WithWarehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Frozen layouts that are the only copy of their rows, and that something else has spoilt. */
class FrozenLayoutsTest extends WithWarehouse {
  private static final String VIEW = "SELECT * FROM sales WHERE qty < ";
  private static final String TOTAL = "SELECT SUM(qty) FROM small";

  @BeforeEach
  void freezeAndReplaceTheSource() throws Exception {
    warehouse.table("sales", "SELECT 1 AS shop, 2 AS brand, 4 AS qty");
    warehouse.run("CREATE VIEW small AS " + VIEW + 10);
    warehouse.cube("AS SELECT SUM(qty) FROM small GROUP BY ROLLUP(shop, brand)");
    warehouse.run("FREEZE SEGMENTS OF m");
    warehouse.duckdb("COPY (SELECT 1 AS shop, 2 AS brand, 5 AS qty) TO '${dir}/sales.parquet'");
  }

  @Test
  void aDamagedLayoutStandsInForNoOther() throws Exception {
    Object child =
        warehouse.run("SELECT layout_id FROM sys.layouts WHERE dimensions = 'shop'").only();
    Object parent = warehouse.run("SELECT MAX(layout_id) FROM sys.layouts").only();
    Path file;
    try (Catalog catalog = Catalog.open(folder.resolve("db"))) {
      DataFile stored =
          catalog
              .current()
              .dataflow("m")
              .segments()
              .get(0)
              .runs()
              .get(0)
              .layouts()
              .get(Long.valueOf(parent.toString()))
              .files()
              .get(0);
      file = catalog.folder().resolve(stored.path());
    }
    byte[] backup = Files.readAllBytes(file);
    Files.write(file, new byte[0]);
    assertState("2BP01", () -> warehouse.run("ALTER MODEL m DROP LAYOUT " + child));

    Files.write(file, backup);
    warehouse.run("ALTER MODEL m DROP LAYOUT " + child);
    assertThat(warehouse.run(TOTAL).lines()).containsExactly("4");
  }

  @Test
  void rowsUnderAnotherFingerprintAreNeitherLeftOutNorDropped() throws Exception {
    redefineUnguarded(VIEW + 11);
    warehouse.fails("58P01", TOTAL);
    assertState("2BP01", () -> warehouse.run("BUILD MODEL m"));
    assertState("2BP01", () -> warehouse.run("DROP MODEL m"));
    warehouse.run("CREATE VIEW unrelated AS SELECT 1 AS x");
    warehouse.run("DROP VIEW unrelated FORCE");

    redefineUnguarded(VIEW + 10);
    assertThat(warehouse.run(TOTAL).lines()).containsExactly("4");
  }

  /** Stands for a release under which the same SQL resolves to other expressions. */
  private void redefineUnguarded(String sql) {
    try (Catalog catalog = Catalog.open(folder.resolve("db"))) {
      catalog.commit(version -> version.withRelation(new View(TableName.of("small"), sql, false)));
    }
  }
}
