package io.halite.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.testing.Child;
import io.halite.testing.Client;
import io.halite.testing.Shop;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills a JVM in the middle of builds, merges and edits, again and again on one database. {@code
 * -Dkills=200} makes it a long test, and {@code -Dseed} picks other moments.
 */
class KillTest {
  private static final int KILLS = Integer.getInteger("kills", 4);
  private static final long SEED = Long.getLong("seed", 1);

  /** Each has a database of its own, since starting a JVM takes most of the time. */
  private static final int LANES = 2;

  /** About as many as three of the statements make. */
  private static final int MOST_CHANGES = 200;

  private static final List<String> WORK =
      List.of(
          "BUILD MODEL m",
          "MERGE SEGMENTS OF m",
          Shop.WIDER_MODEL,
          "BUILD MODEL m",
          "BUILD MODEL m FORCE ASYNC",
          Shop.MODEL,
          "BUILD MODEL m FORCE");

  private static final List<String> BY_REGION =
      List.of(
          "BUILD MODEL m WHERE region = 'N'",
          "BUILD MODEL m FORCE",
          "DROP SEGMENTS OF m WHERE region = 'S'");

  @TempDir Path folder;

  @Test
  void theDatabaseOpensAnswersAndFinishesItsWork() throws Exception {
    List<Callable<Integer>> lanes = new ArrayList<>();
    for (int i = 0; i < LANES; i++) {
      int lane = i;
      lanes.add(() -> killRepeatedly(lane, (KILLS + lane) / LANES));
    }
    ExecutorService threads = Executors.newFixedThreadPool(LANES);
    try {
      int kills = 0;
      for (Future<Integer> lane : threads.invokeAll(lanes)) {
        kills += lane.get();
      }
      assertThat(kills).isEqualTo(KILLS);
    } finally {
      threads.shutdown();
    }
  }

  private int killRepeatedly(int lane, int kills) throws Exception {
    Random random = new Random(SEED * LANES + lane);
    Path database = folder.resolve("db" + lane);
    try (Shop shop = new Shop(folder.resolve("shop" + lane))) {
      try (Client client = new Client(database)) {
        shop.define(client);
      }
      for (int kill = 1; kill <= kills; kill++) {
        shop.writeSales("late" + random.nextInt(3), kill);
        List<String> work = new ArrayList<>(WORK);
        Collections.rotate(work, random.nextInt(work.size()));
        if (random.nextInt(3) == 0) {
          work.add(0, shop.modelByRegion());
          work.addAll(1, BY_REGION);
        }
        int moment = random.nextInt(MOST_CHANGES);
        try (Child child = new Child(database)) {
          child.repeatUntil(moment, work.toArray(String[]::new));
        }
        try {
          recover(shop, database);
        } catch (Exception | AssertionError fault) {
          throw new AssertionError("kill " + kill + " of lane " + lane + ", at " + moment, fault);
        }
      }
    }
    return kills;
  }

  private static void recover(Shop shop, Path database) throws Exception {
    try (Client client = new Client(database)) {
      shop.check(client);
      client.awaitJobs();
      shop.check(client);
      client.run("BUILD MODEL m");
      shop.check(client, "index");
      assertThat(client.run("SELECT DISTINCT state FROM sys.segments").only()).isEqualTo("fresh");
      assertThat(client.run("SELECT error FROM sys.jobs WHERE state <> 'succeeded'").lines())
          .allMatch(error -> error.contains("replaced or dropped during"));
      Path copy = database.resolveSibling(database.getFileName() + "-" + System.nanoTime());
      // A backup has just the files that are needed, so any other is left over.
      assertThat(client.run("BACKUP TO '" + copy + "'").values().get(0).get(2))
          .isEqualTo((long) Shop.files(database.resolve("_cubes")).size());
    }
  }
}
