package io.halite.storage;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.GroupWriter;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;

/** Writes uncompressed files with parquet-java, which takes any schema and any size of page. */
final class ParquetJava {
  private static final class Uncompressed implements BytesInputCompressor {
    @Override
    public BytesInput compress(BytesInput bytes) {
      return bytes;
    }

    @Override
    public CompressionCodecName getCodecName() {
      return CompressionCodecName.UNCOMPRESSED;
    }

    @Override
    public void release() {}
  }

  private ParquetJava() {}

  static void write(Path path, MessageType schema, List<Group> rows, ParquetProperties properties)
      throws IOException {
    boolean checksums = properties.getPageWriteChecksumEnabled();
    try (ParquetFileWriter file =
            new ParquetFileWriter(
                new LocalOutputFile(path),
                schema,
                ParquetFileWriter.Mode.OVERWRITE,
                1 << 20,
                0,
                64,
                64,
                checksums);
        ColumnChunkPageWriteStore pages =
            ColumnChunkPageWriteStore.builder()
                .withCompressorProvider(column -> new Uncompressed())
                .withSchema(schema)
                .withAllocator(new HeapByteBufferAllocator())
                .withColumnIndexTruncateLength(64)
                .withPageWriteChecksumEnabled(checksums)
                .build();
        ColumnWriteStore columns = properties.newColumnWriteStore(schema, pages)) {
      RecordConsumer records = new ColumnIOFactory().getColumnIO(schema).getRecordWriter(columns);
      rows.forEach(new GroupWriter(records, schema)::write);
      records.flush();
      columns.flush();
      file.start();
      file.startBlock(rows.size());
      pages.flushToFileWriter(file);
      file.endBlock();
      file.end(Map.of());
    }
  }
}
