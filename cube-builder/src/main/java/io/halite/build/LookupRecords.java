package io.halite.build;

import static java.nio.file.StandardOpenOption.CREATE_NEW;

import io.halite.catalog.Workspace;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.PlanRunner;
import io.halite.engine.plan.Plan;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.KeyFile;
import io.halite.segment.DataFile;
import io.halite.segment.LookupSnapshot;
import io.halite.segment.Run;
import io.halite.segment.SegmentRange;
import io.halite.storage.SourceFile;
import io.halite.storage.Storage;
import io.halite.storage.file.FileErrors;
import io.halite.storage.file.WrittenFiles;
import io.halite.storage.parquet.ParquetWriter;
import io.halite.storage.parquet.ParquetWriter.WrittenFile;
import io.halite.table.ExternalTable;
import io.halite.type.Bounds;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Writes what later shows which runs a change to a lookup affects: snapshots, and runs' keys. */
final class LookupRecords {
  private final Storage storage;
  private final Workspace workspace;
  private final Execution execution;
  private final AtomicInteger nextFile = new AtomicInteger();

  LookupRecords(Storage storage, Workspace workspace, Execution execution) {
    this.storage = storage;
    this.workspace = workspace;
    this.execution = execution;
  }

  LookupSnapshot snapshot(ExternalTable table, List<SourceFile> files, List<Integer> columns) {
    String path = workspace.newSnapshotFile("lookup-" + nextFile.getAndIncrement() + ".parquet");
    Plan scan = new Plan.Scan(storage.source(table, files), columns, List.of());
    try (ParquetWriter writer =
            new ParquetWriter(
                workspace.resolve(path), Lists.map(columns, table.columns()::get), List.of());
        Cursor<Batch> batches = PlanRunner.open(scan, execution)) {
      for (Batch rows = batches.next(); rows != null; rows = batches.next()) {
        writer.write(rows);
      }
      WrittenFile file = writer.finish();
      return new LookupSnapshot(
          Lists.map(files, SourceFile::version),
          columns,
          new DataFile(path, file.rows(), file.bytes(), file.checksum(), 0, 1, List.of()));
    }
  }

  /** Takes each join's codes, ascending. With no join there is no file. */
  @Nullable DataFile keys(SegmentRange segment, List<long[]> joins) {
    if (joins.isEmpty()) {
      return null;
    }
    byte[] bytes = KeyFile.encode(joins);
    String path = workspace.newFile(segment, "keys-" + nextFile.getAndIncrement() + ".bin");
    try {
      Files.write(workspace.resolve(path), bytes, CREATE_NEW);
    } catch (IOException e) {
      throw FileErrors.failed("write", workspace.resolve(path), e);
    }
    long count = joins.stream().mapToLong(codes -> codes.length).sum();
    List<Bounds> bounds = Lists.map(joins, LookupRecords::bounds);
    return new DataFile(path, count, bytes.length, WrittenFiles.checksum(bytes), 0, 1, bounds);
  }

  /** The keys of all these runs. */
  @Nullable DataFile mergedKeys(SegmentRange segment, List<Run> runs) {
    List<List<long[]>> all = new ArrayList<>();
    for (Run run : runs) {
      DataFile keys = run.keys();
      if (keys == null) {
        return null;
      }
      all.add(KeyFile.decode(storage.writtenFiles().read(keys)));
      // Runs share most of their keys, so folding now and then keeps few in memory.
      if (all.size() == 32) {
        all = new ArrayList<>(List.of(union(all)));
      }
    }
    return keys(segment, union(all));
  }

  private static List<long[]> union(List<List<long[]>> runs) {
    List<long[]> joins = new ArrayList<>();
    while (joins.size() < runs.get(0).size()) {
      int join = joins.size();
      joins.add(
          KeyFile.distinct(
              runs.stream().flatMapToLong(run -> Arrays.stream(run.get(join))).toArray()));
    }
    return joins;
  }

  private static Bounds bounds(long[] codes) {
    return codes.length == 0
        ? Bounds.EMPTY
        : new Bounds(codes[0], codes[codes.length - 1], false, true);
  }
}
