package io.halite.storage;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.exec.Parallel;
import io.halite.engine.expr.Constraints;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.memory.MemoryPool;
import io.halite.engine.plan.Cutoff;
import io.halite.engine.plan.Source;
import io.halite.engine.plan.Split;
import io.halite.engine.plan.TabletSource;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.error.ErrorCode;
import io.halite.storage.bloomindex.IndexLookup;
import io.halite.storage.bloomindex.IndexedColumns;
import io.halite.storage.file.SourceFile;
import io.halite.storage.scan.ColumnNames;
import io.halite.storage.scan.FileScan;
import io.halite.storage.scan.TableReader;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.table.Locations;
import io.halite.table.TableName;
import io.halite.type.Bounds;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some versions of an external table's files. The last column is each row's file. */
final class TableSource implements TabletSource {
  private static final long serialVersionUID = 1;

  /** Where a CSV record starts is known only to whoever has read all the quotes before it. */
  private static final int MOST_CSV_SLICES = 8;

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
    wanted(columns, constraints, execution).forEach(file -> splits.addAll(file.splits));
    return splits;
  }

  @Override
  public boolean isOrdered() {
    return table.format() == FileFormat.PARQUET;
  }

  @Override
  public TableName table() {
    return table.name();
  }

  @Override
  public long bytes() {
    return SourceFile.totalBytes(files);
  }

  @Override
  public List<DivisibleFile> divide(
      List<Integer> columns, Map<Integer, ValueSet> constraints, Execution execution) {
    // A slice that travels does not take the other files along.
    TableSource reader = new TableSource(format, table.withPinned(null), List.of(), null);
    List<DivisibleFile> divided = new ArrayList<>();
    for (WantedFile wanted : wanted(columns, constraints, execution)) {
      int count = wanted.splits.size();
      FileRead read = wanted.read;
      divided.add(
          new DivisibleFile(
              read.file.location(),
              wanted.splits.stream().map(Split::estimatedRows).toList(),
              table.format() == FileFormat.CSV ? count / MOST_CSV_SLICES + 1 : 1,
              (from, to) -> new Slice(reader, read, from, to, count)));
    }
    return divided;
  }

  /** All that decides a file's splits, given the batch size. */
  private record FileRead(
      SourceFile file, List<Integer> columns, Map<Integer, ValueSet> constraints, BitSet excluded)
      implements Serializable {}

  private record WantedFile(FileRead read, List<Split> splits) {}

  private List<WantedFile> wanted(
      List<Integer> columns, Map<Integer, ValueSet> constraints, Execution execution) {
    List<WantedFile> wanted = new ArrayList<>();
    try (IndexLookup lookup = indexes == null ? null : indexes.lookup(constraints, conjuncts)) {
      Function<SourceFile, WantedFile> ofFile =
          file -> {
            execution.checkCancelled();
            FileRead read = new FileRead(file, columns, constraints, new BitSet(0));
            List<Split> found = ask(read, lookup, execution);
            execution.count(found.isEmpty() ? Counter.FILES_SKIPPED : Counter.FILES_READ, 1);
            return new WantedFile(read, found);
          };
      // A remote footer is a wait for the network. A lookup is for one thread.
      if (lookup == null && files.size() > 1 && Locations.isUrl(files.get(0).location())) {
        wanted.addAll(Parallel.map(execution, files, ofFile));
      } else {
        files.forEach(file -> wanted.add(ofFile.apply(file)));
      }
    }
    wanted.removeIf(file -> file.splits.isEmpty());
    return wanted;
  }

  /**
   * The path and the indexes are asked first, since neither needs the file to be opened. It notes
   * the row groups that the indexes exclude.
   */
  private List<Split> ask(FileRead read, @Nullable IndexLookup lookup, Execution execution) {
    PathValues constants = new PathValues(read.file, table.columns());
    if (!mayMatch(constants, read.constraints) || constants.fails(conjuncts)) {
      execution.count(Counter.FILES_SKIPPED_BY_PATH, 1);
      return List.of();
    }
    if (lookup != null) {
      IndexLookup.Verdict verdict = lookup.ask(read.file);
      count(verdict, execution);
      if (verdict.excludesFile()) {
        return List.of();
      }
      read.excluded.or(verdict.excluded());
    }
    return splits(read, constants, execution);
  }

  private List<Split> splits(FileRead read, PathValues constants, Execution execution) {
    Map<Integer, ValueSet> remaining = new HashMap<>(read.constraints);
    remaining.keySet().removeIf(constants::has);
    IntPredicate rowGroups = group -> !read.excluded.get(group);
    FileScan scan =
        new FileScan(
            table.columns(), read.columns, constants::has, remaining, execution, rowGroups);
    List<Split> splits = new ArrayList<>();
    for (Split split : format.splits(read.file, scan)) {
      splits.add(new PathSplit(split, constants, execution));
    }
    return splits;
  }

  /** Some of the {@code count} splits of a file. */
  private record Slice(TableSource reader, FileRead read, int from, int to, int count)
      implements Source {
    @Override
    public List<DataType> types() {
      return reader.types;
    }

    @Override
    public List<Split> splits(
        List<Integer> columns, Map<Integer, ValueSet> constraints, Execution execution) {
      PathValues constants = new PathValues(read.file, reader.table.columns());
      List<Split> all = reader.splits(read, constants, execution);
      if (all.size() != count) {
        throw ErrorCode.CONCURRENT_CHANGE.error(
            read.file.location() + " no longer has the parts that the query was planned for");
      }
      return all.subList(from, to);
    }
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

  private Object readResolve() {
    return Elsewhere.STORAGE.source(table, files);
  }

  /**
   * Another process has no database, and its files' locations are absolute. Its tasks share the
   * footers, the cuts of text files and the connectors.
   */
  private static final class Elsewhere {
    static final Storage STORAGE = new Storage(Path.of(""), MemoryPool.defaultLimit() / 2);
  }

  private record PathSplit(Split own, PathValues constants, Execution execution) implements Split {
    @Override
    public long estimatedRows() {
      return own.estimatedRows();
    }

    @Override
    public boolean isSkippable() {
      return own.isSkippable();
    }

    @Override
    public boolean enforces(int column) {
      return constants.has(column) || own.enforces(column);
    }

    @Override
    public Bounds bounds(int column) {
      return constants.has(column) ? constants.bounds(column) : own.bounds(column);
    }

    @Override
    public Cursor<Chunk> open() {
      return Cursor.map(own.open(), constants::addTo);
    }

    @Override
    public Cursor<Chunk> open(Cutoff cutoff) {
      return cutoff.skips(bounds(cutoff.column()), execution) ? () -> null : open();
    }
  }
}
