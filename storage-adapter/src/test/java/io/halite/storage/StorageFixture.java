package io.halite.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.TextForms;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.plan.Source;
import io.halite.engine.plan.Split;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Sieve;
import io.halite.engine.vector.Vector;
import io.halite.error.HaliteException;
import io.halite.segment.DataFile;
import io.halite.storage.parquet.ParquetWriter;
import io.halite.storage.parquet.ParquetWriter.WrittenFile;
import io.halite.storage.scan.Inferred;
import io.halite.storage.scan.TableStatistics;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.table.TableName;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A storage over an empty folder, DuckDB as the oracle, and ways to read rows from both. */
abstract class StorageFixture {
  private static final Sieve ANY = values -> Sieve.Sifted.of(values, Selection.all(values.size()));

  private static Connection duckDb;

  @TempDir Path folder;
  Storage storage;

  /** That of the latest scan. */
  Execution execution;

  private int fileCount;

  @BeforeAll
  static void connect() throws SQLException {
    duckDb = DriverManager.getConnection("jdbc:duckdb:");
    duck("SET TimeZone = 'UTC'");
  }

  @AfterAll
  static void disconnect() throws SQLException {
    duckDb.close();
  }

  @BeforeEach
  void openStorage() {
    storage = new Storage(folder, 1L << 30);
  }

  @AfterEach
  void closeStorage() {
    storage.close();
  }

  static void duck(String sql) throws SQLException {
    try (Statement statement = duckDb.createStatement()) {
      statement.execute(sql);
    }
  }

  /** DuckDB's values for these columns, boxed as ours are. */
  static List<List<Object>> duckRows(List<Column> columns, String from) throws SQLException {
    String select =
        columns.stream()
            .map(column -> asText("\"" + column.name() + "\"", column.type(), 0))
            .collect(Collectors.joining(", "));
    List<List<Object>> rows = new ArrayList<>();
    try (Statement statement = duckDb.createStatement();
        ResultSet result = statement.executeQuery("SELECT " + select + " FROM " + from)) {
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (Column column : columns) {
          row.add(parse(result.getObject(row.size() + 1), column.type()));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  /** The value with text for its scalars, and lists of entries for its maps. */
  private static String asText(String value, DataType type, int depth) {
    if (type.isRepeated()) {
      return "list_transform(%s, lambda e%d: %s)"
          .formatted(
              type.kind() == TypeKind.MAP ? "map_entries(" + value + ")" : value,
              depth,
              asText("e" + depth, type.element(), depth + 1));
    }
    if (!type.isNested()) {
      return value + "::" + type + "::VARCHAR";
    }
    StringJoiner fields = new StringJoiner(", ");
    for (Column field : type.members()) {
      String name = "'" + field.name() + "'";
      fields.add(name + ": " + asText(value + "[" + name + "]", field.type(), depth));
    }
    return "CASE WHEN " + value + " IS NOT NULL THEN {" + fields + "} END";
  }

  private static Object parse(Object value, DataType type) throws SQLException {
    if (value == null || !type.isNested()) {
      return value == null ? null : TextForms.parse((String) value, type);
    }
    List<Object> members = new ArrayList<>();
    for (Object member :
        value instanceof Array list
            ? (Object[]) list.getArray()
            : ((Struct) value).getAttributes()) {
      members.add(parse(member, type.members().get(type.isRepeated() ? 0 : members.size()).type()));
    }
    return members;
  }

  DataFile layoutFile(List<DataType> types, List<List<Object>> rows, int shard, int shardCount) {
    String name = fileCount++ + ".parquet";
    try (ParquetWriter writer =
        new ParquetWriter(folder.resolve(name), RandomRows.columns(types), List.of())) {
      writer.write(RandomRows.batch(types, rows, false));
      WrittenFile done = writer.finish();
      return new DataFile(
          name, done.rows(), done.bytes(), done.checksum(), shard, shardCount, done.bounds());
    }
  }

  Path write(String name, String content) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, content);
  }

  /** Has DuckDB write a query's rows, and returns the file's name as a literal. */
  String parquet(String name, String query, String... options) throws IOException, SQLException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    String more = options.length == 0 ? "" : ", " + String.join(", ", options);
    duck("COPY (" + query + ") TO '" + file + "' (FORMAT parquet" + more + ")");
    return "'" + file + "'";
  }

  ExternalTable infer(FileFormat format, String location, Map<String, String> options) {
    Inferred inferred =
        storage.infer(format, location, options, new Execution(Runnable::run, 1, 1000));
    return declare(format, location, inferred.options(), inferred.columns());
  }

  ExternalTable parquetTable(String location) {
    return infer(FileFormat.PARQUET, location, Map.of());
  }

  static ExternalTable declare(
      FileFormat format, String location, Map<String, String> options, List<Column> columns) {
    return new ExternalTable(new TableName("main", "t"), format, location, options, columns);
  }

  static List<String> describe(ExternalTable table) {
    return table.columns().stream().map(column -> column.name() + " " + column.type()).toList();
  }

  Source source(ExternalTable table) {
    return storage.source(table, storage.list(table));
  }

  List<List<Object>> rows(ExternalTable table) {
    return rows(source(table), Map.of());
  }

  List<List<Object>> rows(Source source, Map<Integer, ValueSet> constraints) {
    execution = new Execution(Runnable::run, 1, 1000);
    return scan(source, constraints, execution, position -> true);
  }

  /** Reads only the rows whose positions in the whole scan are wanted, as a filter would. */
  static List<List<Object>> scan(
      Source source, Map<Integer, ValueSet> constraints, Execution execution, IntPredicate wanted) {
    List<Integer> columns = IntStream.range(0, ownColumns(source)).boxed().toList();
    List<List<Object>> rows = new ArrayList<>();
    int passed = 0;
    for (Split split : source.splits(columns, constraints, execution)) {
      try (Cursor<? extends Chunk> cursor = split.open()) {
        for (Chunk chunk = cursor.next(); chunk != null; chunk = cursor.next()) {
          assertThat(chunk.size()).isBetween(1, execution.batchSize());
          int first = passed;
          int[] chosen =
              IntStream.range(0, chunk.size()).filter(i -> wanted.test(first + i)).toArray();
          passed += chunk.size();
          addRows(chunk, Selection.of(chosen, chosen.length, chunk.size()), columns, rows);
        }
      }
    }
    return rows;
  }

  /** A table's source has its hidden column too. */
  private static int ownColumns(Source source) {
    return source.types().size() - (source instanceof TableSource ? 1 : 0);
  }

  private static void addRows(
      Chunk chunk, Selection selection, List<Integer> columns, List<List<Object>> rows) {
    List<Vector> vectors = columns.stream().map(column -> read(chunk, column, selection)).toList();
    for (int i = 0; i < selection.count(); i++) {
      List<Object> row = new ArrayList<>();
      for (Vector vector : vectors) {
        row.add(vector.get(i));
      }
      rows.add(row);
    }
  }

  /** Some chunks are sifted instead, by a sieve that passes all. */
  private static Vector read(Chunk chunk, int column, Selection rows) {
    return (chunk.size() + rows.count()) % 3 == 0
        ? chunk.read(column, rows)
        : chunk.sift(column, rows, ANY).values();
  }

  /** In whole, in scattered rows and in rare clumps; and the bounds hold every value. */
  void assertReads(ExternalTable table, List<List<Object>> expected) {
    assertSameRows(rows(table), expected);
    for (IntPredicate wanted : List.<IntPredicate>of(i -> i % 7 < 2, i -> i / 90 % 13 == 1)) {
      assertSameRows(
          scan(source(table), Map.of(), new Execution(Runnable::run, 1, 77), wanted),
          IntStream.range(0, expected.size()).filter(wanted).mapToObj(expected::get).toList());
    }
    TableStatistics statistics = storage.statistics(table, storage.list(table));
    assertThat(statistics.rows()).isEqualTo(expected.size());
    for (int i = 0; i < table.columns().size(); i++) {
      int column = i;
      ValueSet within = ValueSet.within(statistics.columns().get(i).bounds());
      assertThat(expected.stream().map(row -> row.get(column)).filter(v -> !within.contains(v)))
          .as("values of %s outside %s", table.columns().get(i), within)
          .isEmpty();
    }
  }

  /** Reports the first row that differs, instead of printing them all. */
  static void assertSameRows(List<List<Object>> actual, List<List<Object>> expected) {
    for (int i = 0; i < Math.min(actual.size(), expected.size()); i++) {
      if (!actual.get(i).equals(expected.get(i))) {
        assertThat(actual.get(i)).as("row %d", i).isEqualTo(expected.get(i));
      }
    }
    assertThat(actual.size()).as("rows").isEqualTo(expected.size());
  }

  static void assertFails(ThrowingCallable action, String sqlState, String... phrases) {
    HaliteException failure = catchThrowableOfType(HaliteException.class, action);
    assertThat(failure).hasMessageContainingAll(phrases);
    assertThat(failure.code().sqlState()).as(failure.getMessage()).isEqualTo(sqlState);
  }
}
