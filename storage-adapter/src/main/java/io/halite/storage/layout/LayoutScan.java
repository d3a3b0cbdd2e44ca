package io.halite.storage.layout;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.plan.Cutoff;
import io.halite.engine.plan.Split;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.segment.DataFile;
import io.halite.storage.layout.FileSearch.Found;
import io.halite.type.Bounds;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One query's splits of a layout's files. */
public final class LayoutScan {
  private static final int SPLIT_ROWS = 1 << 16;

  private final LayoutCache cache;
  private final TableScan inParts;
  private final LayoutShape shape;
  private final Execution execution;
  private final boolean readsLargeStates;
  private final FileSearch search;

  /** What the files that its splits will load are to take in the cache. */
  private long promisedBytes;

  /** {@code read} are the columns that the query wants. */
  public LayoutScan(
      LayoutCache cache,
      TableFiles parts,
      LayoutShape shape,
      List<Integer> read,
      Map<Integer, ValueSet> constraints,
      Execution execution) {
    this.cache = cache;
    inParts = new TableScan(parts, shape, constraints, execution);
    this.shape = shape;
    this.execution = execution;
    boolean found = false;
    for (int column : read) {
      found |=
          column >= shape.dimensions() && shape.types().get(column).kind() == TypeKind.VARBINARY;
    }
    readsLargeStates = found;
    List<Integer> searched = new ArrayList<>(constraints.keySet());
    searched.removeIf(column -> !DecodedFile.isSearchable(shape, column));
    ValueSet[] wanted = new ValueSet[searched.size()];
    for (int i = 0; i < wanted.length; i++) {
      wanted[i] = requireNonNull(constraints.get(searched.get(i)));
    }
    search = new FileSearch(Ints.toArray(searched), wanted);
  }

  /**
   * A cached file is searched now, so that the engine knows how little there is to do. One that the
   * cache admits is one split that loads it when opened, so that files load in parallel and a few
   * at a time. Of any other, only the wanted row groups and columns are read.
   */
  public void addSplits(DataFile file, List<Split> splits) {
    DecodedFile decoded = cache.acquireIfCached(file, shape);
    if (decoded == null) {
      addUncached(file, splits);
      return;
    }
    Found found;
    try {
      found = search(decoded);
    } finally {
      decoded.release();
    }
    RowRanges rows = found.rows();
    if (rows.total() > SPLIT_ROWS) {
      rows = divide(file, found, splits);
    }
    if (rows.total() > 0) {
      splits.add(new FileSplit(file, new Found(rows, found.tests())));
    }
  }

  private void addUncached(DataFile file, List<Split> splits) {
    if (cache.admits(file, shape, promisedBytes, execution.batchSize())) {
      promisedBytes += cache.partialReads().decodedSize(file, shape).bytes();
      splits.add(new FileSplit(file, null));
    } else {
      List<Split> groups = inParts.splits(file);
      cache.partialReads().count(file, groups.stream().mapToLong(Split::estimatedRows).sum());
      splits.addAll(groups);
    }
  }

  /** Adds full splits, and returns the rows that are left. */
  private RowRanges divide(DataFile file, Found found, List<Split> splits) {
    RowRanges part = new RowRanges();
    for (int range = 0; range < found.rows().count(); range++) {
      for (int start = found.rows().start(range); start < found.rows().end(range); ) {
        int length = Math.min(found.rows().end(range) - start, SPLIT_ROWS - part.total());
        part.add(start, start + length);
        start += length;
        if (part.total() == SPLIT_ROWS) {
          splits.add(new FileSplit(file, new Found(part, found.tests())));
          part = new RowRanges();
        }
      }
    }
    return part;
  }

  private Found search(DecodedFile file) {
    Found found = search.in(file);
    found.countRowGroups(file, execution);
    return found;
  }

  private final class FileSplit implements Split {
    private final DataFile file;

    /** Absent until the file is loaded. A file decodes the same way again if it is evicted. */
    private final @Nullable Found found;

    FileSplit(DataFile file, @Nullable Found found) {
      this.file = file;
      this.found = found;
    }

    @Override
    public long estimatedRows() {
      long rows = found == null ? file.rows() : found.rows().total();
      // A few bitmaps or sketches are as much work as many numbers, and as worth another thread.
      return readsLargeStates ? rows * Math.max(1, file.bytes() / file.rows() / Long.BYTES) : rows;
    }

    @Override
    public boolean enforces(int column) {
      return DecodedFile.isSearchable(shape, column);
    }

    @Override
    public Bounds bounds(int column) {
      return file.bounds().get(column);
    }

    @Override
    public Cursor<Chunk> open(Cutoff cutoff) {
      if (!cutoff.wanted().overlaps(bounds(cutoff.column()))) {
        return () -> null;
      }
      LayoutCursor rows = open();
      return enforces(cutoff.column()) ? rows.following(cutoff) : rows;
    }

    @Override
    public LayoutCursor open() {
      DecodedFile decoded = cache.acquire(file, shape);
      try {
        return new LayoutCursor(decoded, found == null ? search(decoded) : found, execution);
      } catch (RuntimeException | Error e) {
        decoded.release();
        throw e;
      }
    }
  }
}
