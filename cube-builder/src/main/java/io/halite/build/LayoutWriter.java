package io.halite.build;

import com.google.common.math.LongMath;
import io.halite.catalog.DataFolder;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.sort.SortCodes;
import io.halite.engine.sort.SortKey;
import io.halite.engine.sort.SpillingSort;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.model.IndexEntity;
import io.halite.model.LayoutEntity;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.DataFile;
import io.halite.segment.SegmentRange;
import io.halite.storage.Sharding;
import io.halite.storage.file.BlockChecksums;
import io.halite.storage.parquet.ParquetWriter;
import io.halite.storage.parquet.ParquetWriter.WrittenFile;
import io.halite.table.Names;
import io.halite.type.Bytes;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sorts an index's rows as a layout wants them, cuts them into files, and writes those. */
final class LayoutWriter {
  private static final int ROWS_PER_FILE = 1_000_000;
  private static final int ROWS_PER_SHARD = 250_000;

  /** A row counts as one more for each this many bytes of bitmaps and sketches that it holds. */
  private static final int BYTES_PER_ROW = 32;

  private static final int MIN_SHARDS = 4;
  private static final int MAX_FILES = 10_000;

  /** The sorted rows {@code from} up to {@code to}, which go into one file. */
  private record Piece(long from, long to, int shard) {}

  private final ResolvedModel model;
  private final DataFolder folder;
  private final Execution execution;
  private final AtomicInteger nextFile = new AtomicInteger();

  LayoutWriter(ResolvedModel model, DataFolder folder, Execution execution) {
    this.model = model;
    this.folder = folder;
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

  List<DataFile> write(SegmentRange segment, LayoutEntity layout, Parent parent) {
    return write(segment, layout, parent, weight -> shardCount(layout, parent.rowCount(), weight));
  }

  /** The same for some of a layout's rows, given the number of its shards by a row's weight. */
  List<DataFile> write(
      SegmentRange segment, LayoutEntity layout, Parent parent, DoubleToIntFunction shards) {
    Rows input = parent.ranked();
    RankedTexts texts = parent.texts();
    if (input.batchCount() == 0) {
      return List.of();
    }
    IndexEntity index = parent.index();
    List<Column> columns = columns(layout, index);
    int width = layout.dimensions().size();

    int[] positions = new int[columns.size()];
    Arrays.setAll(
        positions, i -> i < width ? index.dimensions().indexOf(layout.dimensions().get(i)) : i);
    List<DataType> types = new ArrayList<>(Lists.map(columns, Column::type));
    for (int i = 0; i < width; i++) {
      types.set(i, texts.typeOf(layout.dimensions().get(i), types.get(i)));
    }
    double weight = weight(input, types, width);
    int shardCount = shards.applyAsInt(weight);
    List<SortKey> keys = new ArrayList<>(order(layout));
    if (shardCount > 1) {
      keys.add(0, SortKey.ascending(types.size()));
      types.add(DataType.INTEGER);
    }
    Rows rows = input.map(batch -> withShards(layout, batch.project(positions), texts, shardCount));
    try (Rows sorted =
        shardCount == 1 && parent.isInOrderOf(layout)
            ? rows
            : SpillingSort.sort(types, rows, keys, Long.MAX_VALUE, execution)) {
      Cutter cutter = new Cutter(layout, shardCount > 1, lighter(ROWS_PER_FILE, weight));
      int cutting = layout.partitionBy().size() + (shardCount > 1 ? 1 : 0);
      List<Piece> pieces = cutter.cut(sorted, keys.subList(0, cutting));
      Rows values = sorted.map(batch -> texts.decode(layout.dimensions(), batch));
      return writeFiles(segment, layout, columns, values, pieces, shardCount);
    }
  }

  static int shardCount(LayoutEntity layout, long rows, double weight) {
    return layout.shardBy().isEmpty()
        ? 1
        : (int) Math.max(MIN_SHARDS, parts(rows, lighter(ROWS_PER_SHARD, weight)));
  }

  static void checkFileCount(LayoutEntity layout, long count) {
    if (count > MAX_FILES) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "layout "
              + layout.id()
              + " needs "
              + count
              + " files in one segment, and the limit is "
              + MAX_FILES
              + "; use sort_by or shard_by, not partition_by, for a column with many values");
    }
  }

  private List<DataFile> writeFiles(
      SegmentRange segment,
      LayoutEntity layout,
      List<Column> columns,
      Rows sorted,
      List<Piece> pieces,
      int shardCount) {
    return Parallel.map(
        execution,
        pieces,
        piece -> {
          String name = "layout-" + layout.id() + "-" + nextFile.getAndIncrement() + ".parquet";
          String path = folder.newFile(segment, name);
          Path target = folder.resolve(path);
          WrittenFile file = writeFile(target, columns, layout, sorted, piece);
          return new DataFile(
              path,
              file.rows(),
              file.bytes(),
              file.checksum(),
              piece.shard(),
              shardCount,
              file.bounds(),
              BlockChecksums.of(target, file.bytes()));
        });
  }

  private static WrittenFile writeFile(
      Path path, List<Column> columns, LayoutEntity layout, Rows sorted, Piece piece) {
    ParquetWriter.Lookups lookups =
        layout.isTable()
            ? new ParquetWriter.Lookups(Set.copyOf(layout.positions(layout.bloom())))
            : null;
    try (ParquetWriter writer = new ParquetWriter(path, columns, order(layout), lookups)) {
      sorted.forEach(piece.from(), piece.to(), writer::write);
      return writer.finish();
    }
  }

  /** If there are several shards, each row's goes in one more column. */
  private static Batch withShards(
      LayoutEntity layout, Batch rows, RankedTexts texts, int shardCount) {
    if (shardCount == 1) {
      return rows;
    }
    Batch values = texts.decode(layout.dimensions(), rows);
    List<Vector> hashed =
        Lists.map(layout.shardBy(), id -> values.column(layout.dimensions().indexOf(id)));
    long[] shards =
        Arrays.stream(Sharding.shards(hashed, rows.size(), shardCount)).asLongStream().toArray();
    Vector[] columns = Arrays.copyOf(rows.columns(), rows.columns().length + 1);
    columns[columns.length - 1] = new LongVector(shards, null, rows.size());
    return new Batch(columns, rows.size());
  }

  /** Cuts sorted rows where any of some keys changes, and what is still too long in equal parts. */
  private static final class Cutter {
    private final LayoutEntity layout;
    private final boolean sharded;
    private final int rowsPerFile;
    private final List<Piece> pieces = new ArrayList<>();
    private long pieceCount;
    private long start;
    private int shard;

    /** If it is sharded, the first key is the shard. */
    Cutter(LayoutEntity layout, boolean sharded, int rowsPerFile) {
      this.layout = layout;
      this.sharded = sharded;
      this.rowsPerFile = rowsPerFile;
    }

    List<Piece> cut(Rows sorted, List<SortKey> keys) {
      @Nullable Object[] last = new Object[keys.size()];
      long done = 0;
      for (int number = 0; number < sorted.batchCount() && !keys.isEmpty(); number++) {
        Batch batch = sorted.batch(number);
        boolean[] changes = new boolean[batch.size()];
        for (int i = 0; i < last.length; i++) {
          Vector column = batch.column(keys.get(i).column());
          SortCodes.markChanges(column, changes);
          changes[0] |= number == 0 || Values.compare(last[i], column.get(0)) != 0;
          last[i] = column.get(batch.size() - 1);
        }
        for (int row = 0; row < changes.length; row++) {
          if (changes[row]) {
            endAt(done + row);
            Object first = batch.column(keys.get(0).column()).get(row);
            shard = sharded && first instanceof Long own ? own.intValue() : 0;
          }
        }
        done += batch.size();
      }
      endAt(sorted.rowCount());
      checkFileCount(layout, pieceCount);
      return pieces;
    }

    private void endAt(long end) {
      long length = end == start ? 1 : parts(end - start, parts(end - start, rowsPerFile));
      for (long from = start; from < end; from += length) {
        if (++pieceCount <= MAX_FILES) {
          pieces.add(new Piece(from, Math.min(end, from + length), shard));
        }
      }
      start = end;
    }
  }

  /** How many rows of plain numbers one of these is worth, on average. */
  static double weight(Rows rows, List<DataType> types, int firstMeasure) {
    int[] binary =
        IntStream.range(firstMeasure, types.size())
            .filter(column -> types.get(column).equals(DataType.VARBINARY))
            .toArray();
    long bytes = 0;
    for (int number = 0; number < rows.batchCount() && binary.length > 0; number++) {
      for (Vector states : rows.batch(number).project(binary).columns()) {
        for (int row = 0; row < states.size(); row++) {
          bytes += states.get(row) instanceof Bytes state ? state.array().length : 0;
        }
      }
    }
    return 1 + (double) bytes / BYTES_PER_ROW / rows.rowCount();
  }

  private static int lighter(int rows, double weight) {
    return (int) Math.ceil(rows / weight);
  }

  private static long parts(long total, long each) {
    return LongMath.divide(total, each, RoundingMode.CEILING);
  }

  private static List<SortKey> order(LayoutEntity layout) {
    return Lists.map(layout.positions(layout.order()), SortKey::ascending);
  }
}
