package io.halite.storage.layout;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.plan.Cutoff;
import io.halite.engine.plan.Split;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.segment.DataFile;
import io.halite.storage.parquet.RowGroups;
import io.halite.type.Bounds;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** One query's search of files that are read in parts, as a table index's always are. */
public final class TableScan {
  private final TableFiles reader;
  private final LayoutShape shape;
  private final Map<Integer, ValueSet> constraints;
  private final Execution execution;

  public TableScan(
      TableFiles reader,
      LayoutShape shape,
      Map<Integer, ValueSet> constraints,
      Execution execution) {
    this.reader = reader;
    this.shape = shape;
    this.constraints = constraints;
    this.execution = execution;
  }

  /** One for each row group whose bounds allow a wanted row. */
  public List<Split> splits(List<DataFile> files) {
    List<Split> splits = new ArrayList<>();
    for (DataFile file : files) {
      List<Split> allowed = splits(file);
      splits.addAll(allowed);
      execution.count(allowed.isEmpty() ? Counter.FILES_SKIPPED : Counter.FILES_READ, 1);
    }
    return splits;
  }

  List<Split> splits(DataFile file) {
    execution.checkCancelled();
    RowGroups groups = reader.rowGroups(file, shape);
    return groups.allowedBy(constraints, execution).stream()
        .<Split>map(group -> new GroupSplit(file, groups, group))
        .toList();
  }

  /**
   * One for each file. Files, and the row groups in each, come in the order of their best values,
   * and are not opened once the cutoff has passed those. So runs and shards may overlap.
   */
  public List<Split> firstSplits(List<DataFile> files, Cutoff cutoff) {
    List<DataFile> ordered = new ArrayList<>(files);
    ordered.sort(
        Comparator.comparing(file -> file.bounds().get(cutoff.column()), cutoff.bestFirst()));
    List<Split> splits = new ArrayList<>();
    ordered.forEach(file -> splits.add(new FirstSplit(file, cutoff)));
    return splits;
  }

  /** A part of a row group, less the pages that the cutoff has passed by now. */
  private Cursor<Chunk> openWanted(
      DataFile file, RowGroups groups, RowGroups.Part part, Cutoff cutoff) {
    Bounds bounds = groups.bounds(part.group(), cutoff.column());
    if (part.first() ? cutoff.skips(bounds, execution) : !cutoff.wanted().overlaps(bounds)) {
      return () -> null;
    }
    Map<Integer, ValueSet> narrowed = new HashMap<>(constraints);
    if (!cutoff.wanted().containsAll(ValueSet.within(bounds))) {
      narrowed.merge(cutoff.column(), cutoff.wanted(), ValueSet::intersect);
    }
    return reader.open(file, groups, part, narrowed, execution);
  }

  private final class GroupSplit implements Split {
    private final DataFile file;
    private final RowGroups groups;
    private final int group;

    GroupSplit(DataFile file, RowGroups groups, int group) {
      this.file = file;
      this.groups = groups;
      this.group = group;
    }

    @Override
    public long estimatedRows() {
      return groups.whole(group).to();
    }

    @Override
    public Cursor<Chunk> open() {
      return reader.open(file, groups, groups.whole(group), constraints, execution);
    }

    @Override
    public Bounds bounds(int column) {
      return groups.bounds(group, column);
    }

    @Override
    public Cursor<Chunk> open(Cutoff cutoff) {
      return openWanted(file, groups, groups.whole(group), cutoff);
    }
  }

  private final class FirstSplit implements Split {
    private final DataFile file;
    private final Cutoff cutoff;

    FirstSplit(DataFile file, Cutoff cutoff) {
      this.file = file;
      this.cutoff = cutoff;
    }

    @Override
    public long estimatedRows() {
      boolean stopsEarly = shape.sortColumns().indexOf(cutoff.column()) == shape.partitionColumns();
      return stopsEarly && cutoff.takesEveryRow()
          ? Math.min(file.rows(), cutoff.rows())
          : file.rows();
    }

    @Override
    public Cursor<Chunk> open() {
      boolean wanted = cutoff.wanted().overlaps(file.bounds().get(cutoff.column()));
      execution.count(wanted ? Counter.FILES_READ : Counter.FILES_SKIPPED, 1);
      return wanted ? new FirstRows(file, cutoff) : () -> null;
    }
  }

  private final class FirstRows implements Cursor<Chunk> {
    private final DataFile file;
    private final Cutoff cutoff;
    private final RowGroups groups;
    private final Queue<RowGroups.Part> unread = new ArrayDeque<>();
    private @Nullable Cursor<Chunk> open;

    FirstRows(DataFile file, Cutoff cutoff) {
      this.file = file;
      this.cutoff = cutoff;
      groups = reader.rowGroups(file, shape);
      List<Integer> allowed = groups.allowedBy(constraints, execution);
      allowed.sort(
          Comparator.comparing(group -> groups.bounds(group, cutoff.column()), cutoff.bestFirst()));
      for (int group : allowed) {
        // One page is most often enough to set the cutoff, which then skips the others.
        unread.addAll(
            unread.isEmpty()
                ? groups.fromEnd(group, cutoff.key().descending())
                : List.of(groups.whole(group)));
      }
    }

    @Override
    public @Nullable Chunk next() {
      Chunk chunk = open == null ? null : open.next();
      while (chunk == null && !unread.isEmpty()) {
        close();
        open = openWanted(file, groups, unread.remove(), cutoff);
        chunk = open.next();
      }
      return chunk;
    }

    @Override
    public void close() {
      if (open != null) {
        open.close();
        open = null;
      }
    }
  }
}
