package io.halite.connector.iceberg;

import io.halite.engine.plan.Split;
import io.halite.storage.file.SourceFile;
import io.halite.storage.lake.SourceFiles;
import io.halite.storage.scan.FileScan;
import io.halite.storage.scan.StoredField;
import io.halite.storage.scan.TableFormat;
import io.halite.storage.scan.TableReader;
import io.halite.storage.scan.TableStatistics;
import io.halite.storage.scan.TableStatistics.ColumnStatistics;
import io.halite.type.Bounds;
import io.halite.type.Column;
import java.util.List;
import java.util.stream.IntStream;

/** Reads an Iceberg table's data files by field id, less their deleted rows. */
record IcebergReader(SourceFiles files, SourceIo io, Deletes deletes, List<StoredField> fields)
    implements TableReader {
  @Override
  public List<Split> splits(SourceFile file, FileScan scan) {
    DataDetails details = DataDetails.of(file);
    // The manifest's bounds spare opening the file.
    if (!scan.constraints().entrySet().stream()
        .allMatch(wanted -> wanted.getValue().overlaps(details.bounds().get(wanted.getKey())))) {
      return List.of();
    }
    TableFormat format = files.format(details.format());
    LiveRows rows = new LiveRows(file, columns(details, scan.table()), deletes, scan);
    return format.splits(details.stored(), rows.scanOfFile()).stream().map(rows::in).toList();
  }

  /** A partitioned table may have any number of files, so its estimates come from the manifests. */
  @Override
  public TableStatistics statistics(SourceFile file, List<Column> table) {
    DataDetails details = DataDetails.of(file);
    if (details.isPartitioned()) {
      return new TableStatistics(
          details.rows(),
          details.bounds().stream()
              .map(bounds -> new ColumnStatistics(bounds, details.rows()))
              .toList());
    }
    FileColumns columns = columns(details, table);
    TableStatistics stored =
        files.format(details.format()).statistics(details.stored(), columns.named());
    return new TableStatistics(
        stored.rows(),
        IntStream.range(0, table.size())
            .mapToObj(
                i ->
                    columns.isFilled(i)
                        ? new ColumnStatistics(Bounds.UNKNOWN, 1)
                        : stored.columns().get(i))
            .toList());
  }

  private FileColumns columns(DataDetails details, List<Column> table) {
    // A link may have taken a file's place since the snapshot was planned.
    io.check(details);
    FileColumns columns = new FileColumns(details, files.format(details.format()));
    for (int i = 0; i < table.size(); i++) {
      columns.add(fields.get(i), table.get(i).type());
    }
    return columns;
  }
}
