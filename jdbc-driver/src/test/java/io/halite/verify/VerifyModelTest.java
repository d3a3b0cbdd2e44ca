package io.halite.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.catalog.Catalog;
import io.halite.segment.Dataflow;
import io.halite.segment.Run;
import io.halite.segment.Segment;
import io.halite.testing.WithWarehouse;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** VERIFY MODEL looks at each segment by itself. */
class VerifyModelTest extends WithWarehouse {
  private static final String MODEL =
      """
      {"name": "m", "fact": "t", "joins": [{"table": "shop", "type": "left", "on": "t.k = shop.id"}],
       "filter": "v >= 0", "partition": {"column": "sold", "segment": "month"%s},
       "measures": {"a": "SUM(v)", "b": "COUNT(DISTINCT buyer)", "c": "APPROX_COUNT_DISTINCT(v)"},
       "indexes": [{"dimensions": ["city"]}, {"columns": ["city", "v"]}]}
      """;

  @BeforeEach
  void createTables() throws SQLException {
    warehouse.table("shop", "SELECT 0 AS id, 'Oslo' AS city");
    write("a", 0);
    warehouse.declare("t", "parquet", "${dir}/t-*.parquet");
  }

  /** January, February, March and no date, each with as many rows of each shop. */
  private void write(String file, int first) throws SQLException {
    warehouse.duckdb(
        """
        COPY (SELECT DATE '2025-01-01' + 31 * NULLIF(v %% 4, 3)::INT AS sold, v // 4 %% 2 AS k, v, 'b' || v %% 5 AS buyer
          FROM range(%d, %1$d + 48) r(v)) TO '${dir}/t-%s.parquet'
        """
            .formatted(first, file));
  }

  private void define(String secondLevel) throws Exception {
    Files.writeString(folder.resolve("m.json"), MODEL.formatted(secondLevel));
    warehouse.run("CREATE MODEL FROM '${dir}/m.json'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ", \"then_by\": [\"k\"]"})
  void findsRowsInTheWrongSegment(String secondLevel) throws Exception {
    define(secondLevel);
    warehouse.run("BUILD MODEL m");
    assertEachLayout("same, index");
    swapJanuaryAndFebruary();
    assertEachLayout("different, index, indexes give (segment 2025-01-01_2025-02-01");
  }

  @Test
  void comparesOnlyWhatIsBuiltFromTodaysFiles() throws Exception {
    define("");
    write("b", 48);
    warehouse.run("BUILD MODEL m FROM '2025-01-01' TO '2025-03-01'");
    write("c", 96);
    assertEachLayout("same, index+source");
    warehouse.run("BUILD MODEL m FROM '2025-02-01' TO '2025-04-01'");
    write("c", 144);
    assertEachLayout("same, index+source");
    swapJanuaryAndFebruary();
    assertEachLayout("different, index+source, indexes give (segment 2025-01-01_2025-02-01");
  }

  private void assertEachLayout(String verdict) throws SQLException {
    assertThat(warehouse.run("VERIFY MODEL m").lines())
        .hasSize(2)
        .allSatisfy(line -> assertThat(line).contains(verdict));
  }

  /** The totals stay right, and so do each segment's counts. */
  private void swapJanuaryAndFebruary() throws SQLException {
    try (Catalog catalog = Catalog.open(folder.resolve("db"))) {
      catalog.commit(
          version -> {
            Dataflow built = version.dataflow("m");
            List<Segment> segments = new ArrayList<>(built.segments());
            Segment january = segments.get(0);
            Segment february = segments.get(1);
            segments.set(0, withFirstLayoutsOf(january, february));
            segments.set(1, withFirstLayoutsOf(february, january));
            return version.withDataflow("m", built.withSegments(segments));
          });
    }
    warehouse.reopen();
  }

  private static Segment withFirstLayoutsOf(Segment segment, Segment other) {
    List<Run> runs = new ArrayList<>(segment.runs());
    runs.set(0, runs.get(0).withLayouts(other.runs().get(0).layouts()));
    return segment.withRuns(runs);
  }
}
