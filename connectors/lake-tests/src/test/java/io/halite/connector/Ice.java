package io.halite.connector;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;

/** An Iceberg table, written and read back by Iceberg's own library. */
final class Ice {
  private static final HadoopTables TABLES = new HadoopTables(new Configuration());

  final Table table;

  Ice(String location, Schema schema, PartitionSpec spec, int formatVersion) {
    // Tiny row groups and pages, so that a position is seldom in a file's first.
    Map<String, String> properties =
        Map.of(
            "format-version", Integer.toString(formatVersion),
            "write.parquet.row-group-size-bytes", "100",
            "write.parquet.page-row-limit", "20");
    table = TABLES.create(schema, spec, properties, location);
  }

  Record row(Object... values) {
    return record(table.schema(), values);
  }

  static Record record(Schema schema, Object... values) {
    Record record = GenericRecord.create(schema);
    for (int i = 0; i < values.length; i++) {
      record.set(i, values[i]);
    }
    return record;
  }

  /** The rows are of one partition. */
  DataFile write(List<Record> rows) throws IOException {
    PartitionKey key = new PartitionKey(table.spec(), table.schema());
    key.partition(new InternalRecordWrapper(table.schema().asStruct()).wrap(rows.get(0)));
    DataWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .build()
            .newDataWriter(newFile(), table.spec(), key);
    try (writer) {
      writer.write(rows);
    }
    return writer.toDataFile();
  }

  DataFile append(Record... rows) throws IOException {
    DataFile file = write(List.of(rows));
    table.newAppend().appendFile(file).commit();
    return file;
  }

  void deletePositions(DataFile file, long... ascending) throws IOException {
    PositionDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .build()
            .newPositionDeleteWriter(newFile(), table.specs().get(file.specId()), file.partition());
    try (writer) {
      for (long position : ascending) {
        writer.write(PositionDelete.<Record>create().set(file.location(), position));
      }
    }
    commit(writer.toDeleteFile());
  }

  void deleteByVector(DataFile file, long... positions) throws IOException {
    BaseDVFileWriter writer =
        new BaseDVFileWriter(
            OutputFileFactory.builderFor(table, 1, 1).format(FileFormat.PUFFIN).build(),
            path -> null);
    try (writer) {
      for (long position : positions) {
        writer.delete(file.location(), position, table.spec(), file.partition());
      }
    }
    commit(writer.result().deleteFiles().get(0));
  }

  /** Deletes the earlier rows in a file's partition that have one of these values in a column. */
  void deleteEqual(DataFile neighbour, String column, Object... values) throws IOException {
    Schema key = table.schema().select(column);
    EqualityDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .equalityDeleteRowSchema(key)
            .equalityFieldIds(new int[] {key.columns().get(0).fieldId()})
            .build()
            .newEqualityDeleteWriter(
                newFile(), table.specs().get(neighbour.specId()), neighbour.partition());
    try (writer) {
      for (Object value : values) {
        writer.write(record(key, value));
      }
    }
    commit(writer.toDeleteFile());
  }

  void compact(List<DataFile> before, List<DataFile> after) {
    RewriteFiles rewrite =
        table.newRewrite().validateFromSnapshot(table.currentSnapshot().snapshotId());
    before.forEach(rewrite::deleteFile);
    after.forEach(rewrite::addFile);
    rewrite.commit();
  }

  /** Removes every earlier snapshot, and the files that only those have. */
  void expire() {
    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(1).commit();
  }

  List<Record> read() throws IOException {
    List<Record> rows = new ArrayList<>();
    try (CloseableIterable<Record> all = IcebergGenerics.read(table).build()) {
      all.forEach(rows::add);
    }
    return rows;
  }

  String metadataFile() {
    return ((HasTableOperations) table).operations().refresh().metadataFileLocation();
  }

  private void commit(DeleteFile deletes) {
    table.newRowDelta().addDeletes(deletes).commit();
  }

  private EncryptedOutputFile newFile() {
    String location = table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet");
    return EncryptedFiles.plainAsEncryptedOutput(table.io().newOutputFile(location));
  }
}
