package io.halite.storage.export;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import io.halite.engine.exec.Execution;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.error.ErrorCode;
import io.halite.error.NearMiss;
import io.halite.storage.file.FileErrors;
import io.halite.storage.file.FileNames;
import io.halite.storage.parquet.ParquetWriter;
import io.halite.storage.scan.ColumnNames;
import io.halite.storage.scan.Options;
import io.halite.table.Names;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.parquet.format.CompressionCodec;

/** One COPY's destination and options, checked before any row is read. */
public final class Export {
  private static final List<String> COMMON = List.of("format", "overwrite", "partition_by");

  private final Path target;
  private final List<Column> columns;
  private final int[] keys;
  private final boolean overwrite;
  private final RowWriter.Format format;

  /** Of the files in a partitioned target. */
  private final String extension;

  /**
   * @param target a file, or with {@code partitionBy} a folder that is new or empty
   * @param zone in which text shows a TIMESTAMP WITH TIME ZONE
   */
  public Export(
      Path target,
      List<Column> query,
      Map<String, String> given,
      List<String> partitionBy,
      ZoneId zone) {
    this.target = target;
    columns = ColumnNames.distinct(query);
    ColumnNames names = new ColumnNames(columns.stream().map(Column::name).toList());
    keys = partitionBy.stream().mapToInt(name -> key(names, name)).distinct().toArray();
    if (keys.length == columns.size()) {
      throw ErrorCode.INVALID_ARGUMENT.error("PARTITION_BY leaves no column for the files");
    }
    String name = String.valueOf(target.getFileName());
    String kind = Ascii.toLowerCase(given.getOrDefault("format", FileNames.extension(name)));
    Options options;
    switch (kind) {
      case "parquet" -> {
        options = options("Parquet", given, List.of("compression"), List.of());
        CompressionCodec codec =
            CompressionCodec.valueOf(
                Ascii.toUpperCase(options.choice("compression", "snappy", "zstd", "uncompressed")));
        format =
            (file, own, execution) ->
                parquet(ParquetWriter.forOtherReaders(file, own, codec, execution));
        extension = kind;
      }
      case "csv", "tsv" -> {
        options = options("CSV", given, CsvExport.OPTIONS, TextOutput.OPTIONS);
        TextOutput output = new TextOutput(options, name, zone);
        CsvExport csv = new CsvExport(options, output, kind.equals("tsv") ? '\t' : ',');
        format =
            (file, own, execution) -> output.create(file, text -> csv.lines(text, own), execution);
        extension = kind + output.suffix();
      }
      case "json" -> {
        options = options("JSON", given, List.of("array"), TextOutput.OPTIONS);
        TextOutput output = new TextOutput(options, name, zone);
        boolean inArray = options.flag("array", false);
        format =
            (file, own, execution) ->
                output.create(file, text -> new JsonExport(text, own, output, inArray), execution);
        extension = kind + output.suffix();
      }
      default ->
          throw ErrorCode.INVALID_ARGUMENT.error(
              "COPY writes Parquet, CSV and JSON; end the file's name with .parquet, .csv or .json,"
                  + " or add an option such as (FORMAT parquet)");
    }
    overwrite = options.flag("overwrite", keys.length == 0);
    checkTarget();
  }

  public List<DataType> types() {
    return columns.stream().map(Column::type).toList();
  }

  /** The positions of the columns by which the rows must come sorted. */
  public List<Integer> order() {
    return Ints.asList(keys);
  }

  /** Writes all the rows and returns their count. After a failure the target is as it was. */
  public long write(Cursor<Batch> batches, Execution execution) {
    long rows = 0;
    try (Staging staging = new Staging(target)) {
      try (RowWriter writer =
          keys.length == 0
              ? format.create(staging.path(), columns, execution)
              : new PartitionWriter(
                  staging.path(), "data_0." + extension, format, columns, keys, execution)) {
        for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
          execution.checkCancelled();
          writer.write(batch);
          rows += batch.size();
        }
        writer.finish();
      }
      execution.checkCancelled();
      staging.publish(overwrite);
      return rows;
    } catch (IOException e) {
      throw FileErrors.failed("write", target, e);
    } catch (UncheckedIOException e) {
      throw FileErrors.failed("write", target, Objects.requireNonNull(e.getCause()));
    }
  }

  private void checkTarget() {
    if (!Files.exists(target)) {
      return;
    }
    if (keys.length > 0) {
      if (!isEmptyFolder()) {
        throw ErrorCode.DUPLICATE_FILE.error(
            target + " exists already; PARTITION_BY writes only to a new or empty folder");
      }
    } else if (!Files.isRegularFile(target)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          target + " is a folder, a pipe or a device; name an ordinary file");
    } else if (!overwrite) {
      throw ErrorCode.DUPLICATE_FILE.error(target + " exists already, and OVERWRITE is false");
    } else if (!Files.isWritable(target)) {
      throw ErrorCode.IO_ERROR.error("cannot write " + target + ": permission denied");
    }
  }

  private boolean isEmptyFolder() {
    try (Stream<Path> entries = Files.list(target)) {
      return entries.findAny().isEmpty();
    } catch (IOException notAFolder) {
      return false;
    }
  }

  private int key(ColumnNames names, String name) {
    int column = names.indexOf(name);
    if (column < 0) {
      throw ErrorCode.UNDEFINED_COLUMN.error(
          "PARTITION_BY: there is no column "
              + Names.quote(name)
              + NearMiss.hint(name, names.names()));
    }
    if (columns.get(column).type().isNested()) {
      throw ErrorCode.TYPE_MISMATCH.error(
          "PARTITION_BY: " + Names.quote(name) + " is nested, and cannot name a folder");
    }
    return column;
  }

  private static Options options(
      String owner, Map<String, String> given, List<String> own, List<String> shared) {
    return new Options(owner, given, Stream.of(COMMON, own, shared).flatMap(List::stream).toList());
  }

  private static RowWriter parquet(ParquetWriter writer) {
    return new RowWriter() {
      @Override
      public void write(Batch batch) {
        writer.write(batch);
      }

      @Override
      public void finish() {
        writer.finish();
      }

      @Override
      public void close() {
        writer.close();
      }
    };
  }
}
