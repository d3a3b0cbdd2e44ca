package io.halite.storage;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.expr.Constraints;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some versions of an external table's files. The last column is each row's file. */
final class TableSource implements Source {
  private static final long serialVersionUID = 1;

  private final transient TableFormat format;
  private final ExternalTable table;
  private final List<SourceFile> files;
  private final List<DataType> types;

  /** Those of the scan that say more than its constraints do. */
  private final List<Expr> conjuncts;

  TableSource(TableFormat format, ExternalTable table, List<SourceFile> files) {
    this(format, table, files, List.of());
  }

  private TableSource(
      TableFormat format, ExternalTable table, List<SourceFile> files, List<Expr> conjuncts) {
    this.conjuncts = conjuncts;
    this.format = format;
    this.table = table;
    this.files = List.copyOf(files);
    types =
        Stream.concat(table.columns().stream().map(Column::type), Stream.of(DataType.VARCHAR))
            .toList();
  }

  @Override
  public List<DataType> types() {
    return types;
  }

  @Override
  public Source where(List<Expr> all) {
    List<Expr> inexact =
        all.stream()
            .filter(Exprs::isDeterministic)
            .filter(
                conjunct -> {
                  Constraints.Constraint exact = Constraints.of(conjunct);
                  return exact == null || !(exact.expression() instanceof Expr.ColumnRef);
                })
            .toList();
    return inexact.isEmpty() ? this : new TableSource(format, table, files, inexact);
  }

  @Override
  public List<Split> splits(
      List<Integer> columns, Map<Integer, ValueSet> constraints, Execution execution) {
    List<Split> splits = new ArrayList<>();
    for (SourceFile file : files) {
      execution.checkCancelled();
      PathValues constants = new PathValues(file, table.columns());
      Map<Integer, ValueSet> remaining = new HashMap<>(constraints);
      remaining.keySet().removeIf(constants::has);
      List<Split> found = List.of();
      if (mayMatch(constants, constraints) && !constants.fails(conjuncts)) {
        found =
            format.splits(
                file,
                new FileScan(
                    table.columns(), columns, constants::has, remaining, execution, group -> true));
      } else {
        execution.count(Counter.FILES_SKIPPED_BY_PATH, 1);
      }
      execution.count(found.isEmpty() ? Counter.FILES_SKIPPED : Counter.FILES_READ, 1);
      for (Split split : found) {
        splits.add(new PathSplit(split, constants));
      }
    }
    return splits;
  }

  @Override
  public String toString() {
    return table.name().toString();
  }

  private static boolean mayMatch(PathValues constants, Map<Integer, ValueSet> constraints) {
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

  private record PathSplit(Split own, PathValues constants) implements Split {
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
