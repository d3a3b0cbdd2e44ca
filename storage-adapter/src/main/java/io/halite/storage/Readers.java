package io.halite.storage;

import io.halite.error.ErrorCode;
import io.halite.storage.csv.CsvFiles;
import io.halite.storage.csv.CsvFormat;
import io.halite.storage.file.Pinning;
import io.halite.storage.json.JsonFormat;
import io.halite.storage.scan.TableFormat;
import io.halite.storage.scan.TableReader;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import java.nio.file.FileSystem;
import java.util.Map;

/** Chooses what decodes a table's files. */
final class Readers {
  private final FileSystem fileSystem;
  private final Sources sources;
  private final CsvFiles csvFiles;

  Readers(FileSystem fileSystem, Sources sources) {
    this.fileSystem = fileSystem;
    this.sources = sources;
    csvFiles = new CsvFiles(fileSystem);
  }

  TableFormat format(FileFormat format, Map<String, String> tableOptions) {
    Map<String, String> options = Pinning.otherOptions(tableOptions);
    return switch (format) {
      case CSV -> new CsvFormat(csvFiles, options);
      case JSON -> new JsonFormat(fileSystem, options);
      default -> {
        if (!options.isEmpty()) {
          throw ErrorCode.INVALID_ARGUMENT.error(
              "a table STORED AS "
                  + format
                  + " takes no option but pinned; remove "
                  + String.join(", ", options.keySet()));
        }
        yield sources.format(format);
      }
    };
  }

  TableReader of(ExternalTable table) {
    return table.format().isManaged()
        ? sources.tables(table.format()).reader(table)
        : format(table.format(), table.options());
  }
}
