package io.halite.storage;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.exec.Parallel;
import io.halite.engine.expr.Constraints;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.plan.Source;
import io.halite.engine.plan.Split;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.storage.bloom.IndexLookup;
import io.halite.storage.bloom.IndexedColumns;
import io.halite.storage.scan.ColumnNames;
import io.halite.storage.scan.FileScan;
import io.halite.storage.scan.TableReader;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.table.Locations;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some versions of an external table's files. The last column is each row's file. */
final class TableSource implements Source {
  private static final long serialVersionUID = 1;

  private final transient TableReader format;
  private final ExternalTable table;
  private final List<SourceFile> files;
  private final List<DataType> types;

  /** Those of the scan that say more than its constraints do. */
  private final List<Expr> conjuncts;

  private final transient @Nullable IndexedColumns indexes;

  TableSource(
      TableReader format,
      ExternalTable table,
      List<SourceFile> files,
      @Nullable IndexedColumns indexes) {
    this(format, table, files, indexes, List.of());
  }

  private TableSource(
      TableReader format,
      ExternalTable table,
      List<SourceFile> files,
      @Nullable IndexedColumns indexes,
      List<Expr> conjuncts) {
    this.indexes = indexes;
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
  public @Nullable Source narrow(List<Member> members) {
    if (table.format() != FileFormat.PARQUET) {
      return null;
    }
    List<Column> columns = new ArrayList<>();
    for (Member member : members) {
      // The hidden column is the last of any table's, and so keeps its place among the members.
      if (member.column() < table.columns().size()) {
        List<String> steps = new ArrayList<>(member.fields());
        steps.add(0, table.columns().get(member.column()).name());
        columns.add(new Column(ColumnNames.path(steps), member.type()));
      }
    }
    ExternalTable narrow =
        new ExternalTable(table.name(), table.format(), table.location(), table.options(), columns);
    return new TableSource(format, narrow, files, indexes == null ? null : indexes.over(narrow));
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
    return inexact.isEmpty() ? this : new TableSource(format, table, files, indexes, inexact);
  }

  @Override
  public List<Split> splits(
      List<Integer> columns, Map<Integer, ValueSet> constraints, Execution execution) {
    List<Split> splits = new ArrayList<>();
    try (IndexLookup lookup = indexes == null ? null : indexes.lookup(constraints, conjuncts)) {
      Function<SourceFile, List<Split>> ofFile =
          file -> {
            execution.checkCancelled();
            List<Split> found = splits(file, columns, constraints, lookup, execution);
            execution.count(found.isEmpty() ? Counter.FILES_SKIPPED : Counter.FILES_READ, 1);
            return found;
          };
      // A remote footer is a wait for the network. A lookup is for one thread.
      if (lookup == null && files.size() > 1 && Locations.isUrl(files.get(0).location())) {
        Parallel.map(execution, files, ofFile).forEach(splits::addAll);
      } else {
        files.forEach(file -> splits.addAll(ofFile.apply(file)));
      }
    }
    return splits;
  }

  /** The path and the indexes are asked first, since neither needs the file to be opened. */
  private List<Split> splits(
      SourceFile file,
      List<Integer> columns,
      Map<Integer, ValueSet> constraints,
      @Nullable IndexLookup lookup,
      Execution execution) {
    PathValues constants = new PathValues(file, table.columns());
    if (!mayMatch(constants, constraints) || constants.fails(conjuncts)) {
      execution.count(Counter.FILES_SKIPPED_BY_PATH, 1);
      return List.of();
    }
    IntPredicate rowGroups = group -> true;
    if (lookup != null) {
      IndexLookup.Verdict verdict = lookup.ask(file);
      count(verdict, execution);
      if (verdict.excludesFile()) {
        return List.of();
      }
      rowGroups = group -> !verdict.excluded().get(group);
    }
    Map<Integer, ValueSet> remaining = new HashMap<>(constraints);
    remaining.keySet().removeIf(constants::has);
    FileScan scan =
        new FileScan(table.columns(), columns, constants::has, remaining, execution, rowGroups);
    List<Split> splits = new ArrayList<>();
    for (Split split : format.splits(file, scan)) {
      splits.add(new PathSplit(split, constants));
    }
    return splits;
  }

  private void count(IndexLookup.Verdict verdict, Execution execution) {
    if (verdict.pending()) {
      execution.count(Counter.FILES_NOT_INDEXED, 1);
    }
    if (verdict.excludesFile()) {
      execution.count(Counter.FILES_SKIPPED_BY_INDEX, 1);
    }
    if (table.format() == FileFormat.PARQUET) {
      execution.count(Counter.ROW_GROUPS_SKIPPED_BY_INDEX, verdict.excluded().cardinality());
      execution.count(Counter.ROW_GROUPS_SKIPPED, verdict.excluded().cardinality());
    }
  }

  @Override
  public List<String> indexesFor(List<Expr> all) {
    try (IndexLookup lookup =
        indexes == null ? null : indexes.lookup(Constraints.byColumn(all), all)) {
      return lookup == null ? List.of() : lookup.indexNames();
    }
  }

  @Override
  public int usefulKeys(int column) {
    return indexes == null ? 0 : indexes.maxPoints(column);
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
      return Cursor.map(own.open(), constants::addTo);
    }
  }
}
