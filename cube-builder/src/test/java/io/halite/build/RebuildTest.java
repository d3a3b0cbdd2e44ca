package io.halite.build;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.engine.exec.Execution;
import io.halite.segment.DataFile;
import io.halite.segment.Dataflow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a build does and leaves alone when files and models change before it or during it. */
class RebuildTest {
  private static final String FLAT = "sales JOIN shop ON shop_id = id";
  private static final String BOTH = "{`dimensions`: [`city`, `qty`]}";

  @TempDir Path folder;
  private Cubes cubes;
  private int writes;

  @BeforeEach
  void open() throws SQLException {
    cubes = new Cubes(folder);
    writeSales("a", 1, 2);
    writeSales("b", 3, 3);
    writeShops(2);
    define("month", BOTH);
  }

  @AfterEach
  void close() throws SQLException {
    cubes.close();
  }

  @Test
  void aSecondBuildDoesNothingUnlessForced() {
    assertThat(cubes.build().sourceRows()).isEqualTo(60);
    long version = cubes.catalog.current().number();
    assertThat(cubes.build())
        .isEqualTo(new BuildResult("m", 0, 3, 0, 0, 0, 0, 0, 0, BuildResult.Upkeep.NONE));
    assertThat(cubes.catalog.current().number()).isEqualTo(version);

    assertThat(build(new BuildRequest("m", null, null, true)).runsRemoved()).isEqualTo(3);
    cubes.assertLayoutsMatch(FLAT);
  }

  @Test
  void aNewFileAddsRunsAndADeletedOneTakesThemAway() throws IOException {
    cubes.build();
    Dataflow before = cubes.dataflow();
    writeSales("late", 2, 3);
    assertThat(cubes.build().sourceFiles()).isEqualTo(1);
    assertThat(cubes.dataflow().segments())
        .extracting(s -> s.runs().size())
        .containsExactly(1, 2, 2);
    assertThat(cubes.dataflow().segments().get(0)).isSameAs(before.segments().get(0));
    cubes.assertLayoutsMatch(FLAT);

    Files.delete(folder.resolve("sales/late.parquet"));
    assertThat(cubes.build())
        .isEqualTo(new BuildResult("m", 0, 3, 2, 0, 0, 0, 0, 0, BuildResult.Upkeep.NONE));
    assertThat(cubes.dataflow()).isEqualTo(before);
  }

  @Test
  void aRangeBuildsOnlyItsSegmentsButLearnsEveryFilesRanges() {
    assertThat(build(months(2, 3)).segmentsBuilt()).isEqualTo(1);
    assertThat(cubes.dataflow().files()).extracting(f -> f.ranges().size()).containsExactly(2, 1);
    cubes.assertLayoutsMatch(FLAT + " WHERE month(sold_on) = 2");

    assertThat(build(months(1, 3)).sourceFiles()).isEqualTo(1);
    cubes.assertLayoutsMatch(FLAT + " WHERE month(sold_on) < 3");
  }

  @Test
  void aRangeNeedsAPartitionColumnAndAStartBeforeItsEnd() {
    assertThatThrownBy(() -> months(2, 2)).hasMessageContaining("FROM must be before TO");
    cubes.define("`fact`: `sales`");
    assertThatThrownBy(() -> build(months(1, 2))).hasMessageContaining("no partition column");
  }

  @Test
  void aNewLayoutComesFromABuiltOneIfAnyCoversIt() {
    cubes.build();
    List<DataFile> kept = cubes.files(1);
    define("month", BOTH + ", {`dimensions`: [`qty`, `city`]}, {`dimensions`: [`qty`]}");
    BuildResult rolledUp = cubes.build();
    assertThat(rolledUp.sourceFiles()).isZero();
    assertThat(rolledUp.layouts()).isEqualTo(2);
    assertThat(cubes.files(1)).isEqualTo(kept);
    cubes.assertLayoutsMatch(FLAT);

    writeSales("late", 2, 3);
    cubes.build();
    kept = cubes.files(1);
    define("month", BOTH + ", {`dimensions`: [`shop_id`]}");
    assertThat(cubes.build().sourceFiles()).isEqualTo(3);
    assertThat(cubes.files(1)).containsExactlyInAnyOrderElementsOf(kept);
    cubes.assertLayoutsMatch(FLAT);
  }

  @Test
  void anyMixOfChangesAndPartialBuildsEndsWithTheRightRows() throws IOException {
    Random random = new Random(1);
    writeSales("c", 4, 4);
    for (int step = 0; step < 40; step++) {
      int month = 1 + random.nextInt(3);
      String file = "f" + random.nextInt(3);
      switch (random.nextInt(7)) {
        case 0, 1 -> writeSales(file, month, month + random.nextInt(2));
        case 2 -> Files.deleteIfExists(folder.resolve("sales/" + file + ".parquet"));
        case 3 -> writeShops(1 + random.nextInt(3));
        case 4 ->
            define(
                month == 1 ? "year" : "month", BOTH + ", {`dimensions`: [`qty % " + month + "`]}");
        default -> build(months(month, month + 1));
      }
      if (step % 3 == 2) {
        cubes.build();
        cubes.assertLayoutsMatch(FLAT);
      }
    }
  }

  @Test
  void aFileThatChangesDuringTheBuildIsReadAgain() {
    during("layers", 1, () -> writeSales("a", 2, 2));
    cubes.assertLayoutsMatch(FLAT);
    during("reading rows", 2, () -> writeSales("b", 3, 4));
    cubes.assertLayoutsMatch(FLAT);
    during("reading rows", 1, () -> writeShops(3));
    cubes.assertLayoutsMatch(FLAT);
  }

  @Test
  void aFileThatKeepsChangingFailsTheBuild() {
    assertThatThrownBy(() -> during("layers", 99, () -> writeSales("a", 1, 2)))
        .hasMessageContaining("a.parquet kept changing");
    assertNothingBuilt();
  }

  @Test
  void aModelThatIsEditedDuringTheBuildFailsIt() {
    assertThatThrownBy(() -> during("layers", 1, () -> define("year", BOTH)))
        .hasMessageContaining("replaced or dropped during the build");
    assertNothingBuilt();
  }

  @Test
  void aBuildThatIsOvertakenDoesOnlyWhatIsLeft() {
    BuildProgress rival = at("layers", 1, () -> build(months(1, 2)));
    assertThat(cubes.build(BuildRequest.of("m"), cubes.newExecution(), rival).segmentsKept())
        .isEqualTo(1);
    cubes.assertLayoutsMatch(FLAT);
  }

  @Test
  void aCancelledBuildLeavesNothing() {
    Execution execution = cubes.newExecution();
    BuildProgress cancelling =
        (stage, done, total) -> {
          if (stage.equals("layers") && done == total) {
            execution.cancel("enough");
          }
        };
    assertThatThrownBy(() -> cubes.build(BuildRequest.of("m"), execution, cancelling))
        .hasMessage("enough");
    assertNothingBuilt();
  }

  @Test
  void aSegmentIsWrittenAsSoonAsNoLaterFileHasRowsInIt() {
    cubes.useBatchSize(4096);
    cubes.write(
        "sales",
        "z",
        "SELECT DATE '2024-01-01' AS sold_on, 1 AS shop_id, 1 AS qty FROM range(3000000)");
    List<String> stages = new ArrayList<>();
    cubes.build(
        BuildRequest.of("m"),
        cubes.newExecution(),
        (stage, done, total) -> stages.add(stage + " " + done + "/" + total));
    assertThat(stages)
        .containsSequence("lookups 1/1", "reading rows 0/3000060")
        .containsSequence("reading rows 3000060/3000060", "layers 0/3");
    assertThat(cubes.runs()).hasSize(4);
    cubes.assertLayoutsMatch(FLAT);
  }

  private void assertNothingBuilt() {
    assertThat(cubes.runs()).isEmpty();
    cubes.assertNoStrayFiles();
  }

  private void during(String stage, int times, Runnable change) {
    cubes.build(
        new BuildRequest("m", null, null, true), cubes.newExecution(), at(stage, times, change));
  }

  /** Runs an action the first few times that a stage starts. */
  private static BuildProgress at(String wanted, int times, Runnable action) {
    AtomicInteger left = new AtomicInteger(times);
    return (stage, done, total) -> {
      if (stage.equals(wanted) && done == 0 && left.getAndDecrement() > 0) {
        action.run();
      }
    };
  }

  private BuildResult build(BuildRequest request) {
    return cubes.build(request, cubes.newExecution(), BuildProgress.NONE);
  }

  private static BuildRequest months(int from, int to) {
    return new BuildRequest("m", micros(from), micros(to), false);
  }

  private static long micros(int month) {
    return TimeUnit.DAYS.toMicros(LocalDate.of(2025, month, 1).toEpochDay());
  }

  /** Twenty rows in each month, which differ from those of any earlier call. */
  private void writeSales(String file, int firstMonth, int lastMonth) {
    cubes.write(
        "sales",
        file,
        """
        SELECT make_date(2025, m, 1 + i) AS sold_on, (i %% 5)::INT AS shop_id, (i %% 3 + %d)::INT AS qty
        FROM range(20) t(i), range(%d, %d) u(m)
        """
            .formatted(writes++, firstMonth, lastMonth + 1));
  }

  private void writeShops(int cities) {
    cubes.write(
        "shop", "all", "SELECT i::INT AS id, 'c' || i % " + cities + " AS city FROM range(4) t(i)");
  }

  private void define(String segment, String indexes) {
    cubes.define(
        """
        `fact`: `sales`, `joins`: [{`table`: `shop`, `on`: `shop_id = id`}],
        `partition`: {`column`: `sold_on`, `segment`: `%s`}, `measures`: {`total`: `SUM(qty)`},
        `indexes`: [%s]
        """
            .formatted(segment, indexes));
  }
}
