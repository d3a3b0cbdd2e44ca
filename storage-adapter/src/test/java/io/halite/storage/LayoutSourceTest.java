package io.halite.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.Count;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.pipeline.PlanRunner;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Source;
import io.halite.engine.plan.Split;
import io.halite.engine.sort.SortKey;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.segment.DataFile;
import io.halite.storage.file.BlockChecksums;
import io.halite.storage.layout.LayoutShape;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutSourceTest extends StorageFixture {
  private static final List<DataType> PLACES =
      List.of(DataType.BIGINT, DataType.VARCHAR, DataType.BIGINT, DataType.BIGINT);
  private static final LayoutShape BY_REGION = new LayoutShape(PLACES, 3, List.of());

  /** The same file, as one that can be read in parts. */
  private DataFile inParts(DataFile file) {
    String checksums = BlockChecksums.of(folder.resolve(file.path()), file.bytes());
    return new DataFile(
        file.path(), file.rows(), file.bytes(), file.checksum(), 0, 1, file.bounds(), checksums);
  }

  /** Sorted by 5 regions, their 50 cities, and days; the measure is the row's number. */
  private DataFile places(int days) {
    List<List<Object>> rows = new ArrayList<>();
    for (long city = 0; city < 50; city++) {
      for (long day = 0; day < days; day++) {
        rows.add(List.of(city / 10, "city" + (city * 7 % 50), day, (long) rows.size()));
      }
    }
    return layoutFile(PLACES, rows, 0, 1);
  }

  private static ValueSet only(Object... values) {
    return ValueSet.of(List.of(values));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 5, 40, 400, 1_000_000})
  void searchGivesWhatAFilterWould(int distinct) {
    Random random = new Random(distinct);
    List<DataType> types =
        List.of(
            DataType.VARCHAR,
            DataType.INTEGER,
            DataType.decimal(38, 1),
            DataType.DATE,
            DataType.DOUBLE,
            DataType.decimal(18, 0),
            DataType.decimal(38, 0),
            DataType.VARBINARY);
    List<List<Object>> all = new ArrayList<>();
    List<DataFile> files = new ArrayList<>();
    for (int size : new int[] {1, 3000, 500}) {
      List<List<Object>> rows = RandomRows.rows(types, size, distinct, 0.05, random);
      rows.sort(Values::compare);
      all.addAll(rows);
      files.add(layoutFile(types, rows, 0, 1));
    }
    Source source = storage.layoutSource(new LayoutShape(types, 5, List.of()), files);
    for (int query = 0; query < 120; query++) {
      Map<Integer, ValueSet> constraints = new HashMap<>();
      for (int left = random.nextInt(4); left > 0; left--) {
        int column = random.nextInt(4);
        constraints.put(column, RandomRows.valueSet(types.get(column), distinct, random));
      }
      List<List<Object>> expected = new ArrayList<>(all);
      constraints.forEach(
          (column, set) -> expected.removeIf(row -> !set.contains(row.get(column))));
      Execution batches = new Execution(Runnable::run, 1, 1 + random.nextInt(300));
      int stride = 1 + random.nextInt(2);
      assertSameRows(
          scan(source, constraints, batches, i -> i % stride == 0),
          IntStream.range(0, expected.size())
              .filter(i -> i % stride == 0)
              .mapToObj(expected::get)
              .toList());
    }
  }

  @Test
  void filterOnALaterColumnScansOnlyItsRows() {
    Source source = storage.layoutSource(BY_REGION, List.of(places(3000)));
    assertThat(rows(source, Map.of(1, only("city7")))).hasSize(3000);
    assertThat(execution.counted(Counter.ROWS_SCANNED)).isEqualTo(3000);
    assertThat(execution.counted(Counter.ROW_GROUPS_SKIPPED)).isEqualTo(1);
    assertThat(rows(source, Map.of(0, only(4L), 2, only(5L)))).hasSize(10);
    assertThat(execution.counted(Counter.ROWS_SCANNED)).isEqualTo(10);
    assertThat(rows(source, Map.of(0, only(9L)))).isEmpty();
    assertThat(execution.counted(Counter.FILES_SKIPPED)).isEqualTo(1);

    assertThat(source.splits(List.of(3), Map.of(), execution)).hasSizeGreaterThan(1);
    assertThat(rows(source, Map.of()).stream().map(row -> row.get(3)).toList())
        .isEqualTo(LongStream.range(0, 150_000).boxed().toList());
  }

  @Test
  void largeFileIsReadInPartsAtFirstAndThenCached() {
    Source source = storage.layoutSource(BY_REGION, List.of(inParts(places(3000))));
    Map<Integer, ValueSet> lastCity = Map.of(1, only("city43"));

    List<List<Object>> rowGroup = rows(source, lastCity);
    assertThat(rowGroup).hasSize(150_000 - (1 << 17));
    assertThat(storage.cachedBytes()).isZero();

    assertSameRows(
        rows(source, lastCity), rowGroup.subList(rowGroup.size() - 3000, rowGroup.size()));
    assertThat(storage.cachedBytes()).isPositive();
  }

  @Test
  void theFirstGroupsAreReadWithoutTheRest() {
    Source source = storage.layoutSource(BY_REGION, List.of(inParts(places(3000))));
    Expr region = Exprs.column(0, DataType.BIGINT);
    Expr day = Exprs.column(2, DataType.BIGINT);
    Plan scan = new Plan.Scan(source, List.of(0, 1, 2), List.of());
    List<AggregateCall> count = List.of(AggregateCall.of(new Count(), List.of()));
    Plan groups = new Plan.Aggregate(scan, List.of(region, day), count, false);

    // Of the file's two row groups, only the first has this region.
    Execution inParts = new Execution(Runnable::run, 1, 500);
    assertThat(first(groups, inParts, SortKey.ascending(0), new SortKey(1, true, false)))
        .containsExactly(0L, 2999L, 10L);
    assertThat(storage.cachedBytes()).isZero();
    assertThat(inParts.counted(Counter.ROW_GROUPS_SKIPPED)).isEqualTo(1);

    // Every city's days ascend, so each stretch is searched.
    Execution cached = new Execution(Runnable::run, 1, 500);
    assertThat(first(groups, cached, SortKey.ascending(1), new SortKey(0, true, false)))
        .containsExactly(4L, 0L, 10L);
    assertThat(storage.cachedBytes()).isPositive();
    assertThat(cached.counted(Counter.ROWS_SCANNED)).isEqualTo(500 + 49);
  }

  private static List<Object> first(Plan groups, Execution run, SortKey... order) {
    List<Object> values = new ArrayList<>();
    PlanRunner.forEach(
        new Plan.Sort(groups, List.of(order), 1),
        run,
        row -> Arrays.stream(row.columns()).forEach(column -> values.add(column.get(0))));
    return values;
  }

  @Test
  void fullCacheTakesAFileOnlyAfterManyReads() {
    storage.setMemoryLimit(1_000_000);
    Source source;
    int files = 0;
    do {
      source = storage.layoutSource(BY_REGION, List.of(inParts(places(100))));
      assertThat(++files).isLessThan(100);
    } while (isSearched(source));

    int reads = 1;
    while (!isSearched(source)) {
      assertThat(++reads).isLessThan(100);
    }
    assertThat(files).isGreaterThan(4);
    assertThat(reads).isGreaterThan(4);
    assertThat(storage.cachedBytes()).isLessThan(1_000_000);
  }

  @Test
  void fileThatProvesTooLargeIsNotDecodedAgain() {
    storage.setMemoryLimit(1_000_000);
    List<List<Object>> rows = new ArrayList<>();
    for (long row = 0; row < 20_000; row++) {
      rows.add(List.of(0L, "a city with a long name, " + (100_000 + row), row % 400, row));
    }
    Source source =
        storage.layoutSource(BY_REGION, List.of(inParts(layoutFile(PLACES, rows, 0, 1))));

    assertThat(IntStream.range(0, 6).filter(query -> isSearched(source))).hasSize(1);
    assertThat(storage.cachedBytes()).isZero();
  }

  @Test
  void fileThatKeepsBeingEvictedIsDecodedEverMoreSeldom() {
    Source source = storage.layoutSource(BY_REGION, List.of(inParts(places(400))));
    int decodings = 0;
    for (int query = 0; query < 40; query++) {
      storage.setMemoryLimit(0);
      storage.setMemoryLimit(100_000_000);
      decodings += isSearched(source) ? 1 : 0;
    }
    assertThat(decodings).isBetween(4, 9);
  }

  /** Only a decoded file yields no more than the wanted rows. */
  private boolean isSearched(Source source) {
    return rows(source, Map.of(2, only(7L))).size() == 50;
  }

  @Test
  void damagedPartIsRefused() throws Exception {
    DataFile file = inParts(places(1000));
    Path path = folder.resolve(file.path());
    byte[] bytes = Files.readAllBytes(path);
    bytes[40] ^= 1;
    Files.write(path, bytes);

    Source source = storage.layoutSource(BY_REGION, List.of(file));
    assertFails(() -> rows(source, Map.of()), "XX001", file.path(), "checksum", "BUILD MODEL");
  }

  @Test
  void columnOfManyValuesIsSearched() {
    List<DataType> types = List.of(DataType.BIGINT);
    List<List<Object>> rows =
        IntStream.range(0, 70_000).mapToObj(i -> List.<Object>of(i * 3L)).toList();
    Source source =
        storage.layoutSource(
            new LayoutShape(types, 1, List.of()), List.of(layoutFile(types, rows, 0, 1)));
    assertThat(rows(source, Map.of(0, only(1L, 3L, 209_997L))))
        .containsExactly(List.of(3L), List.of(209_997L));
    assertThat(execution.counted(Counter.ROWS_SCANNED)).isEqualTo(2);
  }

  @Test
  void onlyEqualityAndListsPruneShards() {
    List<DataType> types = List.of(DataType.BIGINT);
    List<List<Object>> keys = new ArrayList<>();
    IntStream.range(0, 400)
        .forEach(i -> keys.add(Arrays.asList(i == 0 ? null : (Object) (long) i)));
    Batch batch = RandomRows.batch(types, keys, false);
    int[] shards = Sharding.shards(List.of(batch.column(0)), keys.size(), 8);
    List<DataFile> files = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      int shard = i;
      files.add(
          layoutFile(
              types,
              IntStream.range(0, 400)
                  .filter(row -> shards[row] == shard)
                  .mapToObj(keys::get)
                  .toList(),
              shard,
              8));
    }
    Source source = storage.layoutSource(new LayoutShape(types, 1, List.of(0)), files);
    assertThat(rows(source, Map.of(0, only(200L)))).containsExactly(List.of(200L));
    assertThat(execution.counted(Counter.FILES_READ)).isEqualTo(1);
    assertThat(execution.counted(Counter.FILES_SKIPPED)).isEqualTo(7);
    assertThat(rows(source, Map.of(0, only(200L, 201L).withNull(true)))).hasSize(3);
    assertThat(execution.counted(Counter.FILES_READ)).isLessThanOrEqualTo(3);
    assertThat(rows(source, Map.of(0, only(200L).complement()))).hasSize(399);
    assertThat(rows(source, Map.of(0, ValueSet.range(200L, true, 209L, true)))).hasSize(10);
  }

  @Test
  void shardHashNeverChanges() {
    assertThat(Sharding.shard(List.of(0L), 1000))
        .isEqualTo(Math.floorMod(0xE220A8397B1DCDAFL, 1000));
    assertThat(Sharding.shard(List.of("a"), 1000)).isEqualTo(Sharding.shard(List.of(97L), 1000));
    assertThat(Sharding.shard(List.of(-0.0), 1000)).isEqualTo(Sharding.shard(List.of(0.0), 1000));
  }

  @Test
  void equalDictionariesAreOneObject() {
    Source source = storage.layoutSource(BY_REGION, List.of(places(2), places(3)));
    List<Vector> dictionaries = new ArrayList<>();
    for (int query = 0; query < 2; query++) {
      for (Split split : source.splits(List.of(1), Map.of(), Execution.singleThreaded())) {
        try (Cursor<? extends Chunk> cursor = split.open()) {
          Chunk chunk = cursor.next();
          Vector cities = chunk.read(1, Selection.all(chunk.size()));
          dictionaries.add(((DictionaryVector) cities).dictionary());
        }
      }
    }
    assertThat(dictionaries).hasSize(4).allMatch(each -> each == dictionaries.get(0));
  }

  @Test
  void readerOutlivesEvictionAndClose() {
    Source source = storage.layoutSource(BY_REGION, List.of(places(10)));
    Split split = source.splits(List.of(3), Map.of(), Execution.singleThreaded()).get(0);
    try (Cursor<? extends Chunk> cursor = split.open()) {
      storage.close();
      assertThat(storage.cachedBytes()).isPositive();
      assertThat(cursor.next().read(3, Selection.all(500)).get(499)).isEqualTo(499L);
    }
    assertThat(storage.cachedBytes()).isZero();
    assertFails(() -> rows(source, Map.of()), "08003", "closed");
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 40_000})
  void concurrentReadersShareATinyCache(long limit) throws Exception {
    storage.setMemoryLimit(limit);
    List<DataFile> files = IntStream.range(0, 4).mapToObj(i -> places(40 + i)).toList();
    Source source = storage.layoutSource(BY_REGION, files);
    Map<Integer, ValueSet> day = Map.of(2, only(7L));
    List<List<Object>> expected = rows(source, day);
    Callable<List<List<Object>>> query =
        () -> scan(source, day, Execution.singleThreaded(), i -> true);
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try {
      for (Future<List<List<Object>>> result : threads.invokeAll(Collections.nCopies(100, query))) {
        assertThat(result.get()).hasSize(200).isEqualTo(expected);
      }
    } finally {
      threads.shutdown();
    }
    storage.setMemoryLimit(limit);
    assertThat(storage.cachedBytes()).isLessThanOrEqualTo(limit);
  }

  @Test
  void damagedFileIsRefusedWithTheRemedy() throws Exception {
    DataFile file = places(10);
    Source source = storage.layoutSource(BY_REGION, List.of(file));
    Path path = folder.resolve(file.path());
    byte[] bytes = Files.readAllBytes(path);
    bytes[40] ^= 1;
    Files.write(path, bytes);
    assertFails(() -> rows(source, Map.of()), "XX001", file.path(), "checksum", "BUILD MODEL");
    Files.delete(path);
    assertFails(() -> rows(source, Map.of()), "XX001", file.path(), "missing");
    assertThat(storage.cachedBytes()).isZero();
  }
}
