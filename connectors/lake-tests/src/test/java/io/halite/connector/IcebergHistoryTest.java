package io.halite.connector;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summarizingLong;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.nio.file.Files;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.data.Record;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever happens to a table and to its model, in whatever order, each live row counts once. */
@Tag("cluster")
class IcebergHistoryTest extends LakeTest {
  private static final List<String> CITIES = List.of("Lyon", "Nice", "Metz");
  private static final String FROM = " FROM t JOIN places ON city = name";

  private final Map<DataFile, List<Record>> files = new LinkedHashMap<>();
  private final Set<Object> deleted = new HashSet<>();
  private final List<String> steps = new ArrayList<>();
  private Random random;
  private Ice ice;
  private int nextId;
  private int lyonsZone;

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void totalsAreRightAfterEachStep(int seed) throws Exception {
    random = new Random(seed + Integer.getInteger("halite.seed", 0));
    PartitionSpec spec =
        seed % 2 == 0
            ? PartitionSpec.unpartitioned()
            : PartitionSpec.builderFor(IcebergTest.SALES).identity("city").build();
    ice = new Ice(Store.LOCAL.url(unique()), IcebergTest.SALES, spec, 2);
    append();
    moveLyon();
    lake.run(
        "CREATE EXTERNAL TABLE t STORED AS ICEBERG LOCATION '" + Store.LOCAL.url(unique()) + "'",
        "CREATE EXTERNAL TABLE places STORED AS CSV LOCATION '"
            + folder.resolve("places.csv")
            + "'",
        "CREATE MODEL m PARTITION BY day EVERY MONTH AS SELECT SUM(amount)"
            + FROM
            + " GROUP BY zone");
    for (int step = 0; step < 30; step++) {
      switch (random.nextInt(14)) {
        case 0, 1, 2 -> append();
        case 3, 4, 5 -> compact();
        case 6 -> delete();
        case 7 -> expire();
        case 8 -> moveLyon();
        case 9 -> upkeep("BUILD MODEL m" + someMonth());
        case 10 ->
            upkeep((random.nextBoolean() ? "DROP" : "MERGE") + " SEGMENTS OF m" + someMonth());
        default -> upkeep("BUILD MODEL m");
      }
      check(".*");
    }
    assertThat(ice.read()).hasSameSizeAs(live(List.copyOf(files.keySet())));
    upkeep("BUILD MODEL m");
    compact();
    compact();
    check("index");
    assertThat(lake.build("m")).as("%s", steps).isZero();
    expire();
    check("index");
  }

  private void check(String answeredBy) throws SQLException {
    List<String> expected = new ArrayList<>();
    live(List.copyOf(files.keySet())).stream()
        .collect(
            groupingBy(
                row -> row.get(2).equals("Lyon") ? lyonsZone : 0,
                summarizingLong(row -> (Long) row.get(3))))
        .forEach((zone, all) -> expected.add(zone + "|" + all.getSum() + "|" + all.getCount()));
    assertThat(lake.rows("SELECT zone, SUM(amount), COUNT(*)" + FROM + " GROUP BY zone"))
        .as("%s", steps)
        .containsExactlyInAnyOrderElementsOf(expected);
    assertThat(lake.last("answered_by")).as("%s", steps).matches(answeredBy);
  }

  private void append() throws Exception {
    steps.add("append");
    String city = CITIES.get(random.nextInt(CITIES.size()));
    List<Record> rows = new ArrayList<>();
    for (int i = random.nextInt(3); i >= 0; i--) {
      rows.add(
          ice.row(
              nextId++,
              IcebergTest.JANUARY.plusMonths(random.nextInt(3)),
              city,
              (long) random.nextInt(1000)));
    }
    files.put(ice.append(rows.toArray(Record[]::new)), rows);
  }

  private void delete() throws Exception {
    steps.add("delete");
    DataFile file = anyFile();
    int position = random.nextInt(files.get(file).size());
    // A month keeps a row, since a build refuses to lose a whole one.
    Record row = files.get(file).get(position);
    if (live(List.copyOf(files.keySet())).stream()
            .filter(other -> other.get(1).equals(row.get(1)))
            .count()
        < 2) {
      return;
    }
    deleted.add(row.get(0));
    if (random.nextBoolean()) {
      ice.deletePositions(file, position);
    } else {
      ice.deleteEqual(file, "id", row.get(0));
    }
  }

  private void compact() throws Exception {
    steps.add("compact");
    DataFile chosen = anyFile();
    List<DataFile> before =
        files.keySet().stream()
            .filter(file -> file.partition().equals(chosen.partition()))
            .filter(file -> file.equals(chosen) || random.nextInt(4) > 0)
            .toList();
    List<Record> rows = live(before);
    if (rows.isEmpty()) {
      return;
    }
    List<DataFile> after = new ArrayList<>();
    before.forEach(files::remove);
    for (List<Record> part : Lists.partition(rows, rows.size() / (1 + random.nextInt(2)) + 1)) {
      after.add(ice.write(part));
      files.put(after.get(after.size() - 1), part);
    }
    ice.compact(before, after);
  }

  private void expire() {
    steps.add("expire");
    ice.expire();
  }

  /** Makes only the runs with Lyon's rows stale. */
  private void moveLyon() throws Exception {
    steps.add("lookup");
    Files.writeString(
        folder.resolve("places.csv"), "name,zone\nLyon," + ++lyonsZone + "\nNice,0\nMetz,0\n");
  }

  private void upkeep(String sql) throws SQLException {
    steps.add(sql);
    lake.run(sql);
  }

  private String someMonth() {
    LocalDate first = LocalDate.of(2025, 1 + random.nextInt(3), 1);
    return " FROM '" + first + "' TO '" + first.plusMonths(1) + "'";
  }

  private DataFile anyFile() {
    return List.copyOf(files.keySet()).get(random.nextInt(files.size()));
  }

  private List<Record> live(List<DataFile> some) {
    return some.stream()
        .flatMap(file -> files.get(file).stream())
        .filter(row -> !deleted.contains(row.get(0)))
        .toList();
  }
}
