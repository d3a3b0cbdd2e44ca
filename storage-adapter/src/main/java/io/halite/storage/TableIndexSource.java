package io.halite.storage;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.plan.Cutoff;
import io.halite.engine.plan.Source;
import io.halite.engine.plan.Split;
import io.halite.segment.DataFile;
import io.halite.storage.layout.IndexFiles;
import io.halite.storage.layout.LayoutShape;
import io.halite.storage.layout.TableFiles;
import io.halite.storage.layout.TableScan;
import io.halite.type.DataType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Some files of a table index's layout. Only the pages that a scan wants are read, each time. */
final class TableIndexSource implements Source {
  private static final long serialVersionUID = 1;

  private final transient TableFiles reader;
  private final String folder;
  private final LayoutShape shape;
  private final List<DataFile> files;

  TableIndexSource(TableFiles reader, LayoutShape shape, List<DataFile> files) {
    this.reader = reader;
    this.folder = reader.indexFiles().folder().toString();
    this.shape = shape;
    this.files = List.copyOf(files);
  }

  @Override
  public List<DataType> types() {
    return shape.types();
  }

  @Override
  public List<Split> splits(
      List<Integer> columns, Map<Integer, ValueSet> constraints, Execution execution) {
    return new TableScan(reader, shape, constraints, execution)
        .splits(select(constraints, execution));
  }

  @Override
  public boolean isOrdered() {
    return true;
  }

  @Override
  public List<Split> firstSplits(
      List<Integer> columns,
      Map<Integer, ValueSet> constraints,
      Cutoff cutoff,
      Execution execution) {
    TableScan scan = new TableScan(reader, shape, constraints, execution);
    List<DataFile> selected = select(constraints, execution);
    // With a split for each file, a few files that do not end early would leave threads idle.
    boolean endsEarly =
        shape.sortColumns().contains(cutoff.column()) && cutoff.rows() < Long.MAX_VALUE;
    return endsEarly || selected.size() > 2 * execution.threads()
        ? scan.firstSplits(selected, cutoff)
        : cutoff.bestFirst(scan.splits(selected));
  }

  @Override
  public void verify(Map<Integer, ValueSet> constraints, Execution execution) {
    reader
        .indexFiles()
        .requireIntact(new LayoutFilter(shape, constraints).select(files), execution);
  }

  private List<DataFile> select(Map<Integer, ValueSet> constraints, Execution execution) {
    List<DataFile> selected = new LayoutFilter(shape, constraints).select(files);
    execution.count(Counter.FILES_SKIPPED, files.size() - selected.size());
    return selected;
  }

  /** In another process there is no cache to share. */
  private Object readResolve() {
    return new TableIndexSource(new TableFiles(new IndexFiles(Path.of(folder))), shape, files);
  }
}
