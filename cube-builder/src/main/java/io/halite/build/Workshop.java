package io.halite.build;

import io.halite.engine.exec.Execution;
import io.halite.model.IndexEntity;
import io.halite.model.LayoutEntity;
import io.halite.segment.DataFile;
import io.halite.segment.LayoutFiles;
import io.halite.segment.Run;
import io.halite.segment.SegmentRange;
import io.halite.storage.file.SourceFile;
import io.halite.table.FileVersion;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Where a build's rows are read, aggregated and written: in this process, or on a cluster. */
interface Workshop extends AutoCloseable {
  /** The layouts to write of one run: those of some indexes, less any that are built. */
  record Wanted(SegmentRange range, List<IndexEntity> indexes, Set<Long> built)
      implements Serializable {}

  /** Hears, on any thread, of each layout whose files are in the workspace. */
  interface Written {
    void accept(LayoutEntity layout, List<DataFile> files);
  }

  /**
   * A run whose widest indexes have all their rows.
   *
   * @param writer writes its layouts, and gives its manifest without them
   */
  record Scanned(
      SegmentRange range, List<FileVersion> files, BiFunction<Wanted, Written, Run> writer) {}

  /** How many fact rows were read, and the runs that have not been passed on. */
  record Read(long rows, List<Scanned> runs) {}

  /** One layout's files in one or more runs. */
  record Stored(LayoutEntity layout, List<LayoutFiles> runs) {
    long rows() {
      return runs.stream().mapToLong(LayoutFiles::rows).sum();
    }
  }

  /** Its threads are as many as the runs that are worth writing at once. */
  Execution execution();

  /** Fact files that are ready to be read. */
  interface Reading {
    /**
     * Reads them, and tells the draft their ranges.
     *
     * @param complete may be given runs along the way, once no file that is left can add to them
     */
    Read read(Draft draft, Consumer<List<Scanned>> complete);
  }

  /** Does what comes before the first fact row, such as loading the lookups. It writes nothing. */
  Reading prepare(List<SourceFile> files, Targets targets);

  /** Writes layouts from others, which between them cover every wanted index. */
  void rollUp(List<Stored> parents, Wanted wanted, Written written);

  @Override
  default void close() {}
}
