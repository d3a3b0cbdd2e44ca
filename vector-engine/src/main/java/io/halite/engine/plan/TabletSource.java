package io.halite.engine.plan;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.ValueSet;
import io.halite.table.TableName;
import java.util.List;
import java.util.Map;

/** A table's files, of which any run of splits can be read by itself, in another process too. */
public interface TabletSource extends Source {
  /** Makes a source of a file's splits {@code from} up to {@code to}. */
  interface Slicer {
    Source slice(int from, int to);
  }

  /**
   * A file with splits to read. Its slices keep the columns and constraints that it was listed
   * with, whatever they are later scanned with, so that all agree on what its splits are.
   *
   * @param splitRows about how many rows each split has
   * @param leastSplits how many a slice should have, where finding its start means reading to it
   */
  record DivisibleFile(String location, List<Long> splitRows, int leastSplits, Slicer slicer) {}

  TableName table();

  /** The size of its files. */
  long bytes();

  /** What {@link #splits} would give, file by file. */
  List<DivisibleFile> divide(
      List<Integer> columns, Map<Integer, ValueSet> constraints, Execution execution);
}
