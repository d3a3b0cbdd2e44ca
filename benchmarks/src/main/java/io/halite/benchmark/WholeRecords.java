package io.halite.benchmark;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.plan.Source;
import io.halite.engine.plan.Split;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.Selection;
import io.halite.storage.Storage;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.table.TableName;
import io.halite.type.Column;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The cost of assembling every record of a table as vectors, on every core, and of nothing else. No
 * query measures that, since the planner drops the leaves that a query does not use.
 */
record WholeRecords(double milliseconds, long bytes) {
  /** The fastest of some runs. */
  static WholeRecords assemble(Path folder, int runs) {
    try (Storage storage = new Storage(folder, 1L << 28)) {
      String location = folder.toAbsolutePath().toString();
      List<Column> columns =
          storage.infer(FileFormat.PARQUET, location, Map.of(), execution()).columns();
      ExternalTable table =
          new ExternalTable(
              new TableName("main", "records"), FileFormat.PARQUET, location, Map.of(), columns);
      Source source = storage.source(table, storage.list(table));
      List<Integer> all = IntStream.range(0, columns.size()).boxed().toList();
      double fastest = Double.POSITIVE_INFINITY;
      long bytes = 0;
      for (int run = 0; run < runs; run++) {
        Execution execution = execution();
        long start = System.nanoTime();
        source.splits(all, Map.of(), execution).parallelStream().forEach(each -> read(each, all));
        fastest = Math.min(fastest, (System.nanoTime() - start) / 1e6);
        bytes = execution.counted(Counter.BYTES_READ);
      }
      return new WholeRecords(fastest, bytes);
    }
  }

  private static Execution execution() {
    return new Execution(Runnable::run, 1, Execution.DEFAULT_BATCH_SIZE);
  }

  private static void read(Split split, List<Integer> columns) {
    try (Cursor<? extends Chunk> cursor = split.open()) {
      for (Chunk chunk = cursor.next(); chunk != null; chunk = cursor.next()) {
        for (int column : columns) {
          chunk.read(column, Selection.all(chunk.size()));
        }
      }
    }
  }
}
