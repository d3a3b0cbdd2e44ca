package io.halite.storage;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.plan.Source;
import io.halite.engine.plan.Split;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.storage.scan.FileScan;
import io.halite.storage.scan.TableFormat;
import io.halite.table.ExternalTable;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Some versions of an external table's files. */
final class TableSource implements Source {
  private static final long serialVersionUID = 1;

  private final transient TableFormat format;
  private final ExternalTable table;
  private final List<SourceFile> files;
  private final List<DataType> types;

  TableSource(TableFormat format, ExternalTable table, List<SourceFile> files) {
    this.format = format;
    this.table = table;
    this.files = List.copyOf(files);
    types = table.columns().stream().map(Column::type).toList();
  }

  @Override
  public List<DataType> types() {
    return types;
  }

  @Override
  public List<Split> splits(
      List<Integer> columns, Map<Integer, ValueSet> constraints, Execution execution) {
    List<Split> splits = new ArrayList<>();
    for (SourceFile file : files) {
      execution.checkCancelled();
      FolderValues constants = new FolderValues(file, table.columns());
      Map<Integer, ValueSet> remaining = new HashMap<>(constraints);
      remaining.keySet().removeIf(constants::has);
      List<Split> found = List.of();
      if (mayMatch(constants, constraints)) {
        found =
            format.splits(
                file, new FileScan(table.columns(), constants::has, remaining, execution));
      }
      execution.count(found.isEmpty() ? Counter.FILES_SKIPPED : Counter.FILES_READ, 1);
      for (Split split : found) {
        splits.add(constants.isEmpty() ? split : new FolderSplit(split, constants));
      }
    }
    return splits;
  }

  @Override
  public String toString() {
    return table.name().toString();
  }

  private static boolean mayMatch(FolderValues constants, Map<Integer, ValueSet> constraints) {
    for (Map.Entry<Integer, ValueSet> constraint : constraints.entrySet()) {
      int column = constraint.getKey();
      if (constants.has(column) && !constraint.getValue().contains(constants.get(column))) {
        return false;
      }
    }
    return true;
  }

  /** In another process there is no cache to share, and the files' locations are absolute. */
  private Object readResolve() {
    return new Storage(Path.of(""), 0).source(table, files);
  }

  private record FolderSplit(Split own, FolderValues constants) implements Split {
    @Override
    public long estimatedRows() {
      return own.estimatedRows();
    }

    @Override
    public boolean enforces(int column) {
      return constants.has(column) || own.enforces(column);
    }

    @Override
    public Cursor<Chunk> open() {
      Cursor<? extends Chunk> chunks = own.open();
      return new Cursor<>() {
        @Override
        public @Nullable Chunk next() {
          Chunk chunk = chunks.next();
          return chunk == null ? null : constants.addTo(chunk);
        }

        @Override
        public void close() {
          chunks.close();
        }
      };
    }
  }
}
