package io.halite.storage.layout;

import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.segment.DataFile;
import io.halite.storage.file.RangedFile;
import io.halite.storage.parquet.ParquetReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Opens the files that builds wrote, having checked them against their manifests. */
public final class IndexFiles {
  private IndexFiles() {}

  /** All the rows of a file, a batch for each row group. */
  public static List<Batch> rowGroups(Path folder, DataFile file, int columnCount) {
    return read(
        folder,
        file,
        columnCount,
        reader -> {
          List<Batch> batches = new ArrayList<>();
          for (int rows : reader.rowGroupSizes()) {
            Vector[] columns = new Vector[columnCount];
            Arrays.setAll(columns, column -> reader.read(batches.size(), column));
            batches.add(new Batch(columns, rows));
          }
          return batches;
        });
  }

  static <T> T read(
      Path folder, DataFile file, int columnCount, Function<ParquetReader, T> decoder) {
    Path path = folder.resolve(file.path());
    try (RangedFile bytes = RangedFile.open(path, file.bytes())) {
      if (bytes.checksum() != file.checksum()) {
        throw ErrorCode.DATA_CORRUPTED.error(path + " fails its checksum");
      }
      ParquetReader reader = new ParquetReader(bytes);
      if (reader.columnCount() != columnCount
          || Arrays.stream(reader.rowGroupSizes()).asLongStream().sum() != file.rows()) {
        throw ErrorCode.DATA_CORRUPTED.error(path + " does not match its manifest");
      }
      return decoder.apply(reader);
    } catch (HaliteException e) {
      throw e.code() == ErrorCode.DATA_CORRUPTED
          ? ErrorCode.DATA_CORRUPTED.error(
              "an index file is damaged: "
                  + e.getMessage()
                  + "; BUILD MODEL ... FORCE writes it again, and SET indexes = off reads the sources",
              e)
          : e;
    }
  }
}
