package io.halite.connector.hive;

import io.halite.connector.hive.PartitionFiles.Details;
import io.halite.engine.plan.Split;
import io.halite.storage.file.SourceFile;
import io.halite.storage.lake.SourceFiles;
import io.halite.storage.scan.ColumnNames;
import io.halite.storage.scan.FileScan;
import io.halite.storage.scan.StoredField;
import io.halite.storage.scan.TableReader;
import io.halite.storage.scan.TableStatistics;
import io.halite.storage.text.Pieces;
import io.halite.table.FileFormat;
import io.halite.type.Column;
import java.util.List;

/** Reads each of a Hive table's files in its own partition's format. */
record HiveReader(SourceFiles files) implements TableReader {
  @Override
  public List<Split> splits(SourceFile file, FileScan scan) {
    Details details = Details.of(file);
    if (details.part().encoding() instanceof Encoding.Columnar columnar) {
      FileScan own =
          new FileScan(
              inFile(details.stored(), columnar, scan.table()),
              scan.columns(),
              scan.inFolders(),
              scan.constraints(),
              scan.execution(),
              group -> true);
      return ClockTimes.splits(files.format(columnar.format()), details.stored(), own);
    }
    return TextSplit.of(files, details.stored(), (TextLayout) details.part().encoding(), scan);
  }

  /** No partition is opened for an estimate, since a filter may prune it. */
  @Override
  public TableStatistics statistics(SourceFile file, List<Column> table) {
    Details details = Details.of(file);
    return details.part().name().isEmpty()
            && details.part().encoding() instanceof Encoding.Columnar columnar
        ? files
            .format(columnar.format())
            .statistics(details.stored(), inFile(details.stored(), columnar, table))
        : Pieces.statistics(file, table);
  }

  /** The columns under the file's names. Hive long wrote ORC's as _col0, _col1 and so on. */
  private List<Column> inFile(SourceFile file, Encoding.Columnar encoding, List<Column> table) {
    List<StoredField> stored = files.format(encoding.format()).fields(file);
    boolean positional =
        encoding.positional()
            || (encoding.format() == FileFormat.ORC
                && stored.stream().allMatch(field -> field.name().matches("_col\\d+")));
    if (!positional) {
      return table;
    }
    ColumnNames names = new ColumnNames(encoding.names());
    return table.stream()
        .map(
            column -> {
              int position = names.indexOf(column.name());
              // No column of a file has an empty name.
              boolean present = position >= 0 && position < stored.size();
              return new Column(present ? stored.get(position).name() : "", column.type());
            })
        .toList();
  }
}
