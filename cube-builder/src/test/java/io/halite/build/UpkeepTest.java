package io.halite.build;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.build.BuildResult.Upkeep;
import io.halite.engine.exec.Execution;
import io.halite.segment.DataFile;
import io.halite.segment.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Policies, merges, repairs, and builds that are taken up again. */
class UpkeepTest {
  private static final String FLAT = "sales JOIN shop ON shop_id = id";
  private static final String SUM = "SUM(qty)";
  private static final String DISTINCT = "COUNT(DISTINCT CAST(qty AS VARCHAR))";

  @TempDir Path folder;
  private Cubes cubes;

  @BeforeEach
  void open() throws SQLException {
    cubes = new Cubes(folder);
    cubes.write("shop", "all", "SELECT i::INT AS id, 'c' || i % 2 AS city FROM range(4) t(i)");
    writeSales("a", "2025-01-29", 3);
    writeSales("b", "2025-02-01", 4);
  }

  @AfterEach
  void close() throws SQLException {
    cubes.close();
  }

  @Test
  void settledWeeksAndThenMonthsAreMerged() {
    define(SUM, "`auto_merge`: [`month`, `week`], `volatile`: `2 days`");
    cubes.setToday("2025-02-02");
    assertThat(cubes.build().upkeep()).isEqualTo(Upkeep.NONE);

    cubes.setToday("2025-02-05");
    assertThat(cubes.build().sourceFiles()).isZero();
    assertThat(ranges())
        .containsExactly(
            "2025-01-29_2025-02-01",
            "2025-02-01_2025-02-03",
            "2025-02-03_2025-02-04",
            "2025-02-04_2025-02-05");
    cubes.assertLayoutsMatch(FLAT);

    writeSales("late", "2025-01-28", 3);
    cubes.setToday("2025-03-03");
    assertThat(cubes.build().sourceFiles()).isEqualTo(1);
    assertThat(ranges()).containsExactly("2025-01-28_2025-02-01", "2025-02-01_2025-02-05");
    assertThat(cubes.runs()).hasSize(2);
    cubes.assertLayoutsMatch(FLAT);
  }

  @Test
  void aMergeReadsNoSourceAndItsSegmentTakesLaterChanges() {
    define(SUM, "");
    cubes.build();
    BuildResult merged =
        cubes.builder().merge(BuildRequest.of("m"), cubes.newExecution(), BuildProgress.NONE);
    assertThat(merged.sourceFiles()).isZero();
    assertThat(merged.upkeep().segmentsMerged()).isEqualTo(7);

    writeSales("late", "2025-01-30", 3);
    assertThat(cubes.build().sourceFiles()).isEqualTo(1);
    writeSales("a", "2025-01-29", 2);
    assertThat(cubes.build().sourceFiles()).isEqualTo(2);
    assertThat(ranges()).containsExactly("2025-01-29_2025-02-05");
    cubes.assertLayoutsMatch(FLAT);
  }

  @Test
  void retentionDropsOldSegmentsAndNeverBuildsThem() {
    define(SUM, "`retention`: `1 week`");
    cubes.setToday("2025-02-07");
    cubes.build();
    cubes.assertLayoutsMatch(FLAT + " WHERE sold_on >= '2025-01-31'");

    cubes.setToday("2025-02-09");
    assertThat(cubes.build().upkeep().segmentsExpired()).isEqualTo(2);
    assertThat(cubes.build().sourceFiles()).isZero();
    cubes.assertLayoutsMatch(FLAT + " WHERE sold_on >= '2025-02-02'");
  }

  @Test
  void oldSegmentsFreezeAndOnlyAWillingRetentionDropsThem() throws IOException {
    String policies = "`freeze_after`: `3 days`, `retention`: `1 month`";
    define(SUM, policies);
    cubes.setToday("2025-02-01");
    cubes.build();
    cubes.duckdb("CREATE TABLE history AS FROM " + FLAT);

    Files.delete(folder.resolve("sales/a.parquet"));
    cubes.setToday("2025-02-04");
    assertThat(cubes.build().upkeep().segmentsFrozen()).isEqualTo(3);
    writeSales("late", "2025-01-29", 3);
    cubes.build();
    cubes.assertLayoutsMatch("history");

    cubes.setToday("2025-03-01");
    assertThatThrownBy(cubes::build)
        .hasMessageContainingAll("retention of 1 month", "3 segments from 2025-01-29_2025-01-30");
    define(SUM, policies + ", `retention_drops_frozen`: true");
    assertThat(cubes.build().upkeep().segmentsExpired()).isEqualTo(3);
  }

  @Test
  void policiesAreCheckedWhenTheModelIsDefined() {
    assertThatThrownBy(() -> define(SUM, "`retention`: `a while`"))
        .hasMessageContainingAll("policies.retention", "90 days");
    assertThatThrownBy(() -> define(SUM, "`refresh_every`: `0 seconds`"))
        .hasMessageContaining("longer than zero");
    assertThatThrownBy(() -> cubes.define("`fact`: `sales`, `policies`: {`retention`: `1 day`}"))
        .hasMessageContaining("only if the model has");
  }

  @Test
  void aDamagedLayoutComesFromItsParentAndADamagedParentFromTheSource() throws IOException {
    define(SUM, "");
    cubes.build();
    Files.delete(path(cubes.files(10_001).get(0)));
    BuildResult repaired = cubes.build();
    assertThat(repaired.upkeep().filesDamaged()).isEqualTo(1);
    assertThat(repaired.sourceFiles()).isZero();
    cubes.assertLayoutsMatch(FLAT);

    Path parent = path(cubes.files(1).get(0));
    Files.write(parent, new byte[(int) Files.size(parent)]);
    BuildResult rebuilt = cubes.build();
    assertThat(List.of(rebuilt.sourceFiles(), rebuilt.segmentsBuilt())).containsOnly(1);
    cubes.assertLayoutsMatch(FLAT);
  }

  @Test
  void frozenLayoutsWaitForTheirDictionary() throws IOException {
    define(DISTINCT, "`freeze_after`: `1 day`");
    cubes.build();
    List<Run> frozen = cubes.runs();
    DataFile entries = cubes.dataflow().dictionaryFiles().get(0);
    byte[] backup = Files.readAllBytes(path(entries));
    Files.write(path(entries), new byte[0]);
    assertThatThrownBy(cubes::build).hasMessageContainingAll("frozen rows", entries.path());

    Files.write(path(entries), backup);
    cubes.build();
    assertThat(cubes.runs()).isEqualTo(frozen);
    cubes.assertNoStrayFiles();
  }

  @Test
  void aBuildSparesFrozenRunsWhoseFingerprintsItDoesNotKnow() {
    String model =
        """
        `fact`: `sales`, `partition`: {`column`: `sold_on`}, `filter`: `qty < %d`,
        `computed_columns`: {`x`: `qty + %d`}, `measures`: {`total`: `SUM(x)`},
        `policies`: {`freeze_after`: `1 day`}
        """;
    cubes.define(model.formatted(9, 1));
    cubes.build();
    List<Run> frozen = cubes.runs();
    // These edits pass no guard, and so stand for SQL whose meaning has moved by itself.
    for (String moved : List.of(model.formatted(8, 1), model.formatted(9, 2))) {
      cubes.define(moved);
      assertThatThrownBy(cubes::build).hasMessageContaining("would lose frozen rows");
      assertThat(cubes.runs()).isEqualTo(frozen);
    }
  }

  @Test
  void aResumedForcedBuildKeepsTheDictionaryOfARunThatItMustFreeze() throws IOException {
    define(DISTINCT, "`freeze_after`: `1 month`");
    cubes.setToday("2025-02-05");
    cubes.build();
    List<DataFile> dictionary = cubes.dataflow().dictionaryFiles();
    BuildRequest request = new BuildRequest("m", null, null, true, "job");
    Execution execution = Execution.singleThreaded();
    BuildProgress stopping =
        (stage, done, total) -> {
          if (cubes.dataflow().successor() != null) {
            execution.cancel("enough");
          }
        };
    assertThatThrownBy(() -> cubes.build(request, execution, stopping)).hasMessage("enough");

    List<Run> before = cubes.runs();
    Files.delete(folder.resolve("sales/a.parquet"));
    Files.delete(folder.resolve("sales/b.parquet"));
    cubes.setToday("2025-04-01");
    cubes.build(request, cubes.newExecution(), BuildProgress.NONE);
    assertThat(cubes.dataflow().dictionaryFiles()).isEqualTo(dictionary);
    assertThat(cubes.runs()).isEqualTo(before);
  }

  @Test
  void aLookupRowThatNoFactUsesRebuildsNothing() {
    define(SUM, "");
    cubes.build();
    List<Run> before = cubes.runs();
    cubes.write("shop", "more", "SELECT 7 AS id, 'c7' AS city");
    assertThat(cubes.build().sourceFiles()).isZero();
    assertThat(cubes.runs()).isEqualTo(before);
    cubes.assertNoStrayFiles();
  }

  @Test
  void aForcedBuildOfEverythingStartsNewDictionaries() {
    define(DISTINCT, "");
    cubes.build();
    writeSales("b", "2025-02-01", 1);
    cubes.build();
    assertThat(dictionarySize()).isEqualTo(8);
    cubes
        .builder()
        .build(
            new BuildRequest("m", null, null, true, "1"), cubes.newExecution(), BuildProgress.NONE);
    assertThat(dictionarySize()).isEqualTo(7);
    cubes.assertNoStrayFiles();
  }

  @Test
  void aJobThatStoppedDoesNotRedoWhatItFinished() {
    for (String measure : List.of(DISTINCT, SUM)) {
      define(measure, "");
      cubes.build();
      boolean force = measure.equals(SUM);
      if (!force) {
        cubes.builder().drop(BuildRequest.of("m"));
      }
      BuildRequest request = new BuildRequest("m", null, null, force, "job");
      List<Run> before = cubes.runs();
      Execution execution = Execution.singleThreaded();
      BuildProgress stopping =
          (stage, done, total) -> {
            if (stage.equals(BuildProgress.LAYERS) && done == total - 1) {
              execution.cancel("enough");
            }
          };
      assertThatThrownBy(() -> cubes.build(request, execution, stopping)).hasMessage("enough");
      List<Run> finished = cubes.runs().stream().filter(run -> !before.contains(run)).toList();
      assertThat(finished).isNotEmpty();

      BuildResult rest = cubes.build(request, cubes.newExecution(), BuildProgress.NONE);
      assertThat(rest.segmentsBuilt()).isEqualTo(7 - finished.size());
      assertThat(cubes.runs()).containsAll(finished).hasSize(7);
    }
    cubes.assertLayoutsMatch(FLAT);
  }

  @Test
  void eachStepReportsItsRows() {
    define(DISTINCT, "");
    List<String> steps = new ArrayList<>();
    cubes.build(
        BuildRequest.of("m"),
        cubes.newExecution(),
        new BuildProgress() {
          @Override
          public void report(String stage, long done, long total) {}

          @Override
          public void finished(String stage, long rows, long bytes) {
            assertThat(bytes).isPositive();
            steps.add(stage + " " + rows);
          }
        });
    assertThat(steps)
        .startsWith(
            "detect resources 0", "lookups 4", "reading rows 35", "layers 49", "dictionaries 8")
        .hasSize(6);
  }

  private long dictionarySize() {
    return cubes.dataflow().dictionaryFiles().stream().mapToLong(DataFile::rows).sum();
  }

  private Path path(DataFile file) {
    return folder.resolve(file.path());
  }

  private List<String> ranges() {
    return cubes.dataflow().segments().stream().map(s -> s.range().toString()).toList();
  }

  /** Five rows on each day. */
  private void writeSales(String file, String firstDay, int days) {
    cubes.write(
        "sales",
        file,
        """
        SELECT DATE '%s' + d::INT AS sold_on, (i %% 4)::INT AS shop_id, (i + d)::INT AS qty
        FROM range(5) t(i), range(%d) u(d)
        """
            .formatted(firstDay, days));
  }

  private void define(String measure, String policies) {
    cubes.define(
        """
        `fact`: `sales`, `joins`: [{`table`: `shop`, `on`: `shop_id = id`}],
        `partition`: {`column`: `sold_on`, `segment`: `day`}, `measures`: {`total`: `%s`},
        `indexes`: [{`dimensions`: [`city`, `qty`]}, {`dimensions`: [`city`]}], `policies`: {%s}
        """
            .formatted(measure, policies));
  }
}
