package io.halite.storage;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.memory.MemoryPool;
import io.halite.engine.plan.Grouper;
import io.halite.engine.plan.Source;
import io.halite.engine.plan.Split;
import io.halite.segment.DataFile;
import io.halite.storage.layout.CodeGrouping;
import io.halite.storage.layout.IndexFiles;
import io.halite.storage.layout.LayoutCache;
import io.halite.storage.layout.LayoutScan;
import io.halite.storage.layout.LayoutShape;
import io.halite.storage.layout.TableFiles;
import io.halite.type.DataType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Some files of a layout. It rules files out by their bounds and shards before opening any. */
final class LayoutSource implements Source {
  private static final long serialVersionUID = 1;

  private final transient LayoutCache cache;
  private final transient TableFiles parts;
  private final String folder;
  private final LayoutShape shape;
  private final List<DataFile> files;

  LayoutSource(LayoutCache cache, TableFiles parts, LayoutShape shape, List<DataFile> files) {
    this.parts = parts;
    this.cache = cache;
    this.folder = cache.folder().toString();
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
    LayoutScan scan = new LayoutScan(cache, parts, shape, columns, constraints, execution);
    List<DataFile> selected = new LayoutFilter(shape, constraints).select(files);
    List<Split> splits = new ArrayList<>();
    for (DataFile file : selected) {
      scan.addSplits(file, splits);
    }
    count(selected, execution);
    return splits;
  }

  @Override
  public @Nullable Grouper grouper(Grouper.Columns columns) {
    if (!CodeGrouping.suits(shape, columns)) {
      return null;
    }
    return (wanted, admits, execution) -> {
      List<DataFile> selected = new LayoutFilter(shape, columns.filtered(), wanted).select(files);
      Grouper.Groups groups =
          CodeGrouping.group(cache, shape, selected, columns, wanted, admits, execution);
      if (groups != null) {
        count(selected, execution);
      }
      return groups;
    };
  }

  private void count(List<DataFile> selected, Execution execution) {
    execution.count(Counter.FILES_READ, selected.size());
    execution.count(Counter.FILES_SKIPPED, files.size() - selected.size());
  }

  @Override
  public boolean isOrdered() {
    return true;
  }

  @Override
  public boolean countsExactly() {
    return true;
  }

  @Override
  public void verify(Map<Integer, ValueSet> constraints, Execution execution) {
    cache.indexFiles().requireIntact(new LayoutFilter(shape, constraints).select(files), execution);
  }

  /** In another process there is no cache to share, so each file is freed once it is read. */
  private Object readResolve() {
    IndexFiles reader = new IndexFiles(Path.of(folder));
    return new LayoutSource(
        new LayoutCache(reader, new MemoryPool(0, null)), new TableFiles(reader), shape, files);
  }
}
