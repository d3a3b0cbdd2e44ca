package io.halite.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.memory.MemoryPool;
import io.halite.engine.plan.Split;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.ListVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.StructVector;
import io.halite.engine.vector.Vector;
import io.halite.storage.parquet.ParquetWriter;
import io.halite.storage.scan.ColumnNames;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.math.BigInteger;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class NestedParquetTest extends StorageFixture {
  private static final List<String> DUCKDB_OPTIONS =
      List.of("COMPRESSION snappy", "COMPRESSION zstd, PARQUET_VERSION v2", "COMPRESSION brotli");

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 12));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void randomSchemasAgreeWithDuckDbInBothDirections(int seed) throws Exception {
    Random random = new Random(seed * 7919L);
    List<DataType> types = List.of(type(random, 4), DataType.INTEGER, type(random, 2));
    List<Column> columns = RandomRows.columns(types);
    int distinct = random.nextBoolean() ? 5 : 100_000;
    List<List<Object>> rows =
        RandomRows.rows(types, 1 + random.nextInt(300), distinct, random.nextInt(3) * 0.15, random);
    write("ours.parquet", types, rows);
    String ours = "'" + folder.resolve("ours.parquet") + "'";
    assertSameRows(duckRows(columns, ours), rows);
    assertReads(table("ours.parquet", columns), rows);

    parquet("theirs.parquet", "FROM " + ours, DUCKDB_OPTIONS.get(seed % DUCKDB_OPTIONS.size()));
    assertReads(table("theirs.parquet", columns), rows);

    List<DataType> narrower = types.stream().map(type -> narrow(type, random)).toList();
    List<List<Object>> parts = new ArrayList<>();
    for (List<Object> row : rows) {
      parts.add(
          IntStream.range(0, types.size())
              .mapToObj(i -> project(row.get(i), types.get(i), narrower.get(i)))
              .toList());
    }
    assertReads(table("theirs.parquet", RandomRows.columns(narrower)), parts);
  }

  @Test
  void readsOnlyTheLeavesThatAreNamed() throws Exception {
    parquet(
        "a.parquet",
        "SELECT [{'big': md5(i::VARCHAR), 'm': MAP {1: {'n': i % 3, 'big': md5((-i)::VARCHAR)}}}]"
            + " AS l FROM range(5000) t(i)");
    rows(parquetTable("a.parquet"));
    long whole = execution.counted(Counter.BYTES_READ);
    DataType value = struct("N", DataType.BIGINT);
    DataType narrow = DataType.array(struct("m", DataType.map(DataType.INTEGER, value)));
    assertThat(rows(table("a.parquet", List.of(new Column("l", narrow)))).get(2))
        .hasToString("[[[[[1, [2]]]]]]");
    assertThat(execution.counted(Counter.BYTES_READ)).isPositive().isLessThan(whole / 20);
    DataType shape = DataType.array(DataType.struct(List.of()));
    assertThat(rows(table("a.parquet", List.of(new Column("l", shape)))).get(2))
        .hasToString("[[[]]]");
    assertThat(execution.counted(Counter.BYTES_READ)).isPositive().isLessThan(whole / 20);
  }

  @Test
  void longListsComeInSmallerBatchesAndNoByteIsReadTwice() throws Exception {
    parquet("a.parquet", "SELECT range(i * 5000, i * 5000 + 5000) AS l FROM range(500) t(i)");
    // The first batch is bounded by a part of the pool, and the others by their elements.
    Execution scan = new Execution(Runnable::run, 1, 4096, new MemoryPool(256L << 20, null));
    List<Integer> sizes = new ArrayList<>();
    Split split = source(parquetTable("a.parquet")).splits(List.of(0), Map.of(), scan).get(0);
    try (Cursor<? extends Chunk> cursor = split.open()) {
      for (Chunk chunk = cursor.next(); chunk != null; chunk = cursor.next()) {
        ListVector lists = (ListVector) chunk.read(0, Selection.all(chunk.size()));
        long rowsBefore = sizes.stream().mapToLong(size -> size).sum();
        assertThat(lists.elements().get(0)).isEqualTo(rowsBefore * 5000);
        sizes.add(lists.size());
      }
    }
    assertThat(sizes.get(0)).isBetween(54, 110);
    assertThat(sizes.subList(1, sizes.size() - 1)).containsOnly(53);
    assertThat(sizes.stream().mapToInt(size -> size).sum()).isEqualTo(500);
    assertThat(scan.counted(Counter.BYTES_READ))
        .isLessThan(Files.size(folder.resolve("a.parquet")));
  }

  @Test
  void aPathIsAColumnThatPrunes() throws Exception {
    parquet(
        "a.parquet",
        "SELECT CASE WHEN i <> 7000 THEN {'a': {'id': i, 'l': [i]}} END AS s FROM range(8192) t(i)",
        "ROW_GROUP_SIZE 2048");
    ExternalTable table =
        table(
            "a.parquet",
            List.of(
                new Column(ColumnNames.path(List.of("S", "a", "id")), DataType.BIGINT),
                new Column(
                    ColumnNames.path(List.of("s", "a", "l")), DataType.array(DataType.BIGINT)),
                new Column(ColumnNames.path(List.of("s", "b", "c")), DataType.DATE)));
    assertThat(rows(source(table), Map.of(0, ValueSet.of(List.of(5000L)))))
        .hasSize(2048)
        .contains(Arrays.asList(5000L, List.of(5000L), null));
    assertThat(rows(source(table), Map.of(0, ValueSet.NULL)))
        .contains(Arrays.asList(null, null, null));
    Column tooFar = new Column(ColumnNames.path(List.of("s", "a", "id", "x")), DataType.DATE);
    assertFails(() -> rows(table("a.parquet", List.of(tooFar))), "42804", "a.parquet", "s.a.id.x");
  }

  @Test
  void filesMayAddReorderAndWidenNestedFields() throws Exception {
    parquet(
        "t/1.parquet", "SELECT {'a': 1, 'l': [{'x': 1.5}], 'e': []::INTEGER[], 'n': NULL} AS s");
    parquet(
        "t/2.parquet",
        "SELECT {'L': [{'y': 'b', 'x': 2.25}, NULL], 'e': [{'z': true}], 'a': 5000000000,"
            + " 'n': MAP {'k': 1}} AS s");
    ExternalTable table = parquetTable("t");
    assertThat(describe(table))
        .containsExactly(
            "s ROW(a BIGINT, l ROW(x DECIMAL(3,2), y VARCHAR) ARRAY, e ROW(z BOOLEAN) ARRAY,"
                + " n MAP<VARCHAR, INTEGER>)");
    assertThat(rows(table))
        .hasToString(
            "[[[1, [[150, null]], [], null]], [[5000000000, [[225, b], null], [[1]], [[k, 1]]]]]");
  }

  @Test
  void shapesThatDisagreeBecomeTextOrAnError() throws Exception {
    parquet("t/1.parquet", "SELECT {'a': [1, 2]} AS s");
    parquet("t/2.parquet", "SELECT {'a': 3} AS s");
    assertThat(rows(parquetTable("t")))
        .containsExactly(List.of(List.of("[1, 2]")), List.of(List.of("3")));
    List<Column> declared = List.of(new Column("s", struct("a", DataType.INTEGER)));
    assertFails(() -> rows(table("t", declared)), "42804", "1.parquet", "column \"s\"");
  }

  @Test
  void nestingHasALimit() throws Exception {
    DataType type = DataType.INTEGER;
    Object value = 7L;
    for (int depth = 0; depth < DataType.MAX_DEPTH; depth++) {
      type = DataType.array(type);
      value = Arrays.asList(null, value);
    }
    List<DataType> deepest = List.of(type);
    List<List<Object>> rows = List.of(List.of(value), List.of(List.of()));
    write("a.parquet", deepest, rows);
    assertReads(parquetTable("a.parquet"), rows);
    List<DataType> deeper = List.of(DataType.array(type));
    assertFails(() -> write("b.parquet", deeper, List.of()), "54000", "more than 64 deep");
    assertThat(folder.resolve("b.parquet")).doesNotExist();
    parquet("c.parquet", "SELECT " + "{'a': ".repeat(65) + 1 + "}".repeat(65) + " AS s");
    assertFails(() -> parquetTable("c.parquet"), "54000", "c.parquet", "more than 64 deep");
  }

  @Test
  void refusesToWriteANullKey() {
    List<DataType> types = List.of(DataType.map(DataType.INTEGER, DataType.INTEGER));
    List<List<Object>> rows = List.of(List.of(List.of(Arrays.asList(null, 1L))));
    assertFails(() -> write("a.parquet", types, rows), "22023", "c0", "NULL key");
  }

  /** The wide decimal in the last row makes the writer read its earlier row groups back. */
  @Test
  void nestedColumnsSurviveRowGroupsPageIndexesAndWidening() throws Exception {
    List<DataType> types =
        List.of(struct("l", DataType.array(DataType.INTEGER)), DataType.decimal(38, 0));
    List<List<Object>> rows = new ArrayList<>();
    for (long i = 0; i < 66_000; i++) {
      rows.add(List.of(List.of(Collections.nCopies((int) i % 3, i)), i));
    }
    rows.add(Arrays.asList(null, BigInteger.TEN.pow(30)));
    List<Column> columns = RandomRows.columns(types);
    try (ParquetWriter writer =
        new ParquetWriter(
            folder.resolve("a.parquet"),
            columns,
            List.of(),
            new ParquetWriter.Lookups(Set.of(0, 1)))) {
      writer.write(RandomRows.batch(types, rows, false));
      writer.finish();
    }
    assertSameRows(duckRows(columns, "'" + folder.resolve("a.parquet") + "'"), rows);
    assertThat(rows(source(parquetTable("a.parquet")), Map.of(1, ValueSet.of(List.of(9002L)))))
        .hasSize(4096)
        .contains(rows.get(9002));
  }

  private ExternalTable table(String location, List<Column> columns) {
    return declare(FileFormat.PARQUET, location, Map.of(), columns);
  }

  /** Batches come boxed, as codes and as columns in turn. */
  private void write(String name, List<DataType> types, List<List<Object>> rows) {
    try (ParquetWriter writer =
        new ParquetWriter(folder.resolve(name), RandomRows.columns(types), List.of())) {
      int turn = 0;
      for (List<List<Object>> part : Lists.partition(rows, 50)) {
        Batch batch = RandomRows.batch(types, part, turn % 3 == 1);
        for (int i = 0; turn % 3 == 2 && i < types.size(); i++) {
          batch.columns()[i] = columnar(types.get(i), batch.column(i));
        }
        writer.write(batch);
        turn++;
      }
      writer.finish();
    }
  }

  private static Vector columnar(DataType type, Vector boxed) {
    return type.isRepeated()
        ? ListVector.of(type, boxed)
        : type.isNested() ? StructVector.of(type, boxed) : boxed;
  }

  private static DataType struct(String name, DataType type) {
    return DataType.struct(List.of(new Column(name, type)));
  }

  private static DataType type(Random random, int depth) {
    List<DataType> scalars = ParquetWriterTest.TYPES;
    return switch (depth == 0 ? 0 : random.nextInt(7)) {
      case 0 -> scalars.get(random.nextInt(scalars.size()));
      case 1, 2 -> DataType.array(type(random, depth - 1));
      case 3 ->
          DataType.map(
              random.nextBoolean() ? DataType.VARCHAR : DataType.BIGINT, type(random, depth - 1));
      default ->
          DataType.struct(
              RandomRows.columns(
                  IntStream.range(0, 1 + random.nextInt(3))
                      .mapToObj(i -> type(random, depth - 1))
                      .toList()));
    };
  }

  /** Drops and shuffles fields at every depth, and adds some that no file has. */
  private static DataType narrow(DataType type, Random random) {
    if (type.isRepeated()) {
      return type.equals(DataType.array(type.element()))
          ? DataType.array(narrow(type.element(), random))
          : DataType.map(type.key(), narrow(type.value(), random));
    }
    List<Column> fields = new ArrayList<>();
    for (Column field : type.members()) {
      if (random.nextInt(3) > 0) {
        fields.add(new Column(field.name(), narrow(field.type(), random)));
      } else if (random.nextBoolean()) {
        fields.add(new Column("no " + field.name(), field.type()));
      }
    }
    Collections.shuffle(fields, random);
    return type.isNested() ? DataType.struct(fields) : type;
  }

  private static Object project(Object value, DataType from, DataType to) {
    if (!(value instanceof List<?> members)) {
      return value;
    }
    if (from.isRepeated()) {
      return members.stream().map(member -> project(member, from.element(), to.element())).toList();
    }
    List<Object> fields = new ArrayList<>();
    for (Column field : to.members()) {
      int i = Lists.transform(from.members(), Column::name).indexOf(field.name());
      fields.add(
          i < 0 ? null : project(members.get(i), from.members().get(i).type(), field.type()));
    }
    return fields;
  }
}
