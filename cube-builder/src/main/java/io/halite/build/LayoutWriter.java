package io.halite.build;

import com.google.common.math.IntMath;
import io.halite.catalog.Workspace;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.plan.SortKey;
import io.halite.engine.sort.SortCodes;
import io.halite.engine.sort.Sorter;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Batches;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.model.IndexEntity;
import io.halite.model.LayoutEntity;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.DataFile;
import io.halite.segment.SegmentRange;
import io.halite.storage.Sharding;
import io.halite.storage.parquet.ParquetWriter;
import io.halite.storage.parquet.ParquetWriter.WrittenFile;
import io.halite.table.Names;
import io.halite.type.Bytes;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Sorts an index's rows as a layout wants them, cuts them into files, and writes those. */
final class LayoutWriter {
  private static final int ROWS_PER_FILE = 1_000_000;
  private static final int ROWS_PER_SHARD = 250_000;

  /** A row counts as one more for each this many bytes of bitmaps and sketches that it holds. */
  private static final int BYTES_PER_ROW = 32;

  private static final int MIN_SHARDS = 4;
  private static final int MAX_FILES = 10_000;

  /** The sorted rows {@code from} up to {@code to}, which go into one file. */
  private record Piece(int from, int to, int shard) {}

  private final ResolvedModel model;
  private final Workspace workspace;
  private final Execution execution;
  private final AtomicInteger nextFile = new AtomicInteger();

  LayoutWriter(ResolvedModel model, Workspace workspace, Execution execution) {
    this.model = model;
    this.workspace = workspace;
    this.execution = execution;
  }

  /** A layout's columns, under names that need no quotes in other tools. */
  private List<Column> columns(LayoutEntity layout, IndexEntity index) {
    List<String> names = new ArrayList<>();
    layout.dimensions().forEach(id -> names.add(model.model().dimension(id).name()));
    index.measures().forEach(id -> names.add(model.model().measure(id).name()));
    List<Column> columns = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    for (DataType type : model.shape(layout).types()) {
      columns.add(new Column(Names.unique(Names.slug(names.get(columns.size())), taken), type));
    }
    return columns;
  }

  /** Writes rows that have the index's dimensions and then its measures. */
  List<DataFile> write(SegmentRange segment, LayoutEntity layout, List<Batch> batches) {
    if (Batches.rowCount(batches) == 0) {
      return List.of();
    }
    IndexEntity index = model.model().indexPlan().indexOf(layout);
    List<Column> columns = columns(layout, index);
    int width = layout.dimensions().size();
    int[] positions = new int[columns.size()];
    Arrays.setAll(
        positions, i -> i < width ? index.dimensions().indexOf(layout.dimensions().get(i)) : i);
    Batch rows =
        Batches.concat(
            columns.stream().map(Column::type).toList(),
            batches.stream().map(batch -> batch.project(positions)).toList());

    double weight = weight(rows, width);
    int shardCount =
        layout.shardBy().isEmpty()
            ? 1
            : Math.max(MIN_SHARDS, parts(rows.size(), lighter(ROWS_PER_SHARD, weight)));
    List<Vector> keys = new ArrayList<>(Arrays.asList(rows.columns()).subList(0, width));
    LongVector shards = shards(layout, rows, shardCount);
    keys.add(0, shards);
    int[] order =
        Sorter.order(new Batch(keys.toArray(Vector[]::new), rows.size()), first(width + 1));
    List<Piece> pieces =
        cut(
            order,
            keys.subList(0, 1 + layout.partitionBy().size()),
            shards,
            lighter(ROWS_PER_FILE, weight));
    if (pieces.size() > MAX_FILES) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "layout "
              + layout.id()
              + " needs "
              + pieces.size()
              + " files in one segment, and the limit is "
              + MAX_FILES
              + "; use sort_by or shard_by, not partition_by, for a column with many values");
    }
    return Parallel.map(
        execution,
        pieces,
        piece -> {
          String name = "layout-" + layout.id() + "-" + nextFile.getAndIncrement() + ".parquet";
          String path = workspace.newFile(segment, name);
          WrittenFile file = writeFile(path, columns, width, rows, order, piece);
          return new DataFile(
              path,
              file.rows(),
              file.bytes(),
              file.checksum(),
              piece.shard(),
              shardCount,
              file.bounds());
        });
  }

  private WrittenFile writeFile(
      String path, List<Column> columns, int width, Batch rows, int[] order, Piece piece) {
    try (ParquetWriter writer = new ParquetWriter(workspace.resolve(path), columns, first(width))) {
      for (int from = piece.from(); from < piece.to(); from += execution.batchSize()) {
        execution.checkCancelled();
        int to = Math.min(piece.to(), from + execution.batchSize());
        writer.write(rows.gather(Arrays.copyOfRange(order, from, to), to - from));
      }
      return writer.finish();
    }
  }

  private static LongVector shards(LayoutEntity layout, Batch rows, int shardCount) {
    long[] shards = new long[rows.size()];
    if (shardCount > 1) {
      List<Vector> hashed =
          layout.shardBy().stream()
              .map(id -> rows.column(layout.dimensions().indexOf(id)))
              .toList();
      int[] narrow = Sharding.shards(hashed, rows.size(), shardCount);
      Arrays.setAll(shards, row -> narrow[row]);
    }
    return new LongVector(shards, null, rows.size());
  }

  /** Cuts where any of the columns changes, and cuts what is still too long into equal parts. */
  private static List<Piece> cut(
      int[] order, List<Vector> columns, LongVector shards, int rowsPerFile) {
    boolean[] changes = new boolean[order.length];
    for (Vector column : columns) {
      LongVector sorted = SortCodes.of(column).gather(order, order.length);
      long[] codes = sorted.values();
      for (int i = 1; i < order.length; i++) {
        boolean absent = sorted.isNull(i);
        changes[i] |= absent != sorted.isNull(i - 1) || (!absent && codes[i] != codes[i - 1]);
      }
    }
    List<Piece> pieces = new ArrayList<>();
    int start = 0;
    for (int end = 1; end <= order.length; end++) {
      if (end == order.length || changes[end]) {
        int length = parts(end - start, parts(end - start, rowsPerFile));
        int shard = (int) shards.values()[order[start]];
        for (int from = start; from < end; from += length) {
          pieces.add(new Piece(from, Math.min(end, from + length), shard));
        }
        start = end;
      }
    }
    return pieces;
  }

  /** How many rows of plain numbers one of these is worth, on average. */
  private static double weight(Batch rows, int firstMeasure) {
    long bytes = 0;
    for (int column = firstMeasure; column < rows.columns().length; column++) {
      Vector states = rows.column(column);
      for (int row = 0;
          row < rows.size() && !(states instanceof LongVector || states instanceof DoubleVector);
          row++) {
        bytes += states.get(row) instanceof Bytes state ? state.array().length : 0;
      }
    }
    return 1 + (double) bytes / BYTES_PER_ROW / rows.size();
  }

  private static int lighter(int rows, double weight) {
    return (int) Math.ceil(rows / weight);
  }

  private static int parts(int total, int each) {
    return IntMath.divide(total, each, RoundingMode.CEILING);
  }

  private static List<SortKey> first(int columns) {
    return IntStream.range(0, columns).mapToObj(SortKey::ascending).toList();
  }
}
