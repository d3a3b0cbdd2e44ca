package io.halite.build;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.catalog.Catalog;
import io.halite.engine.exec.Execution;
import io.halite.engine.memory.MemoryPool;
import io.halite.model.DataModel;
import io.halite.model.Dimension;
import io.halite.model.LayoutEntity;
import io.halite.model.Measure;
import io.halite.model.ModelDefinition;
import io.halite.model.ModelJson;
import io.halite.planner.model.ModelResolver;
import io.halite.segment.DataFile;
import io.halite.segment.Dataflow;
import io.halite.segment.LayoutFiles;
import io.halite.segment.Run;
import io.halite.storage.Storage;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.table.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** A database with one model, m, and a DuckDB that writes its sources and reads its cubes. */
final class Cubes implements AutoCloseable {
  private static final int THREADS = 3;

  final Catalog catalog;
  private final Path folder;
  final Storage storage;
  private final Connection duckdb = DriverManager.getConnection("jdbc:duckdb:");
  private final ExecutorService workers = Executors.newFixedThreadPool(THREADS);
  private Clock clock = Clock.systemUTC();
  private int batchSize = 61;

  Cubes(Path folder) throws SQLException {
    this.folder = folder;
    catalog = Catalog.open(folder);
    storage = new Storage(folder, 1 << 26);
  }

  void useBatchSize(int rows) {
    batchSize = rows;
  }

  /** Writes one file of a table, and declares the table if it is the first. */
  void write(String table, String file, String query) {
    try {
      Path directory = Files.createDirectories(folder.resolve(table));
      duckdb(
          "COPY (%s) TO '%s/%s.parquet' (ROW_GROUP_SIZE 20000)".formatted(query, directory, file));
      duckdb("CREATE OR REPLACE VIEW %s AS FROM '%s/*.parquet'".formatted(table, directory));
    } catch (IOException e) {
      throw new AssertionError(e);
    }
    declare(table, table);
  }

  /** Declares a table on the files of another database's. */
  void share(String table, Cubes owner) {
    declare(table, owner.folder.resolve(table).toString());
  }

  private void declare(String table, String location) {
    ExternalTable declared =
        new ExternalTable(
            TableName.of(table),
            FileFormat.PARQUET,
            location,
            Map.of(),
            storage
                .infer(FileFormat.PARQUET, location, Map.of(), Execution.singleThreaded())
                .columns());
    catalog.commit(version -> version.withRelation(declared));
  }

  /** Creates or edits the model from the keys after its name. Backticks stand for double quotes. */
  void define(String keys) {
    ModelDefinition definition = ModelJson.parse(("{`name`: `m`, " + keys + "}").replace('`', '"'));
    catalog.commit(version -> version.withModel(ModelResolver.compile(definition, version)));
  }

  Execution newExecution(long memoryLimit) {
    return new Execution(workers, THREADS, 1000, new MemoryPool(memoryLimit, null));
  }

  Execution newExecution() {
    return new Execution(workers, THREADS, batchSize);
  }

  BuildResult build() {
    return build(BuildRequest.of("m"), newExecution(), BuildProgress.NONE);
  }

  BuildResult build(BuildRequest request, Execution execution, BuildProgress progress) {
    return builder().build(request, execution, progress);
  }

  CubeBuilder builder() {
    return new CubeBuilder(catalog, storage, clock);
  }

  /** Makes it midnight at the start of a day. */
  void setToday(String day) {
    clock = Clock.fixed(Instant.parse(day + "T00:00:00Z"), ZoneOffset.UTC);
  }

  Dataflow dataflow() {
    return catalog.current().dataflow("m");
  }

  List<Run> runs() {
    return dataflow().segments().stream().flatMap(segment -> segment.runs().stream()).toList();
  }

  List<DataFile> files(long layout) {
    return runs().stream()
        .map(run -> Objects.requireNonNull(run.layouts().get(layout)))
        .map(LayoutFiles::files)
        .flatMap(List::stream)
        .toList();
  }

  /** The files as something that DuckDB can select from. */
  String table(List<DataFile> files) {
    return files.stream()
        .map(file -> "'" + folder.resolve(file.path()) + "'")
        .collect(joining(", ", "read_parquet([", "], union_by_name = true)"));
  }

  /** Asserts that every layout, merged over all runs, is what DuckDB makes of these rows. */
  void assertLayoutsMatch(String from) {
    DataModel model = catalog.current().requireModel("m");
    for (LayoutEntity layout : model.indexPlan().layouts()) {
      List<String> source = new ArrayList<>();
      List<String> merged = new ArrayList<>();
      for (Dimension dimension : layout.dimensions().stream().map(model::dimension).toList()) {
        source.add(dimension.sql());
        merged.add("#" + source.size());
      }
      for (int id : model.indexPlan().indexOf(layout).measures()) {
        Measure measure = model.measure(id);
        source.add(measure.sql());
        String function = measure.sql().substring(0, 3).replace("COU", "SUM");
        merged.add(function + "(#" + source.size() + ")");
      }
      String query = "SELECT %s FROM %s GROUP BY ALL ORDER BY ALL";
      assertThat(duckdb(query.formatted(String.join(", ", merged), table(files(layout.id())))))
          .as("layout %s", source)
          .isEqualTo(duckdb(query.formatted(String.join(", ", source), from)));
    }
    assertNoStrayFiles();
  }

  void assertNoStrayFiles() {
    try (Stream<Path> paths = Files.walk(folder)) {
      assertThat(
              paths.filter(p -> p.startsWith(folder.resolve("_cubes")) && Files.isRegularFile(p)))
          .containsExactlyInAnyOrderElementsOf(
              dataflow().allFiles().stream().map(file -> folder.resolve(file.path())).toList());
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  /** A line for each row. */
  List<String> duckdb(String sql) {
    List<String> lines = new ArrayList<>();
    try (Statement statement = duckdb.createStatement()) {
      if (statement.execute(sql)) {
        ResultSet rows = statement.getResultSet();
        while (rows.next()) {
          List<String> values = new ArrayList<>();
          for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
            values.add(String.valueOf(rows.getString(i)));
          }
          lines.add(String.join(" ", values));
        }
      }
    } catch (SQLException e) {
      throw new AssertionError(sql, e);
    }
    return lines;
  }

  @Override
  public void close() throws SQLException {
    workers.shutdown();
    storage.close();
    catalog.close();
    duckdb.close();
  }
}
