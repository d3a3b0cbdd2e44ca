package io.halite.spark;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;

public final class OrcFiles {
  private OrcFiles() {}

  /** One column, x, that counts from zero. */
  public static void write(Path file, int rows) throws IOException {
    TypeDescription schema = TypeDescription.fromString("struct<x:bigint>");
    VectorizedRowBatch batch = schema.createRowBatch(rows);
    for (; batch.size < rows; batch.size++) {
      ((LongColumnVector) batch.cols[0]).vector[batch.size] = batch.size;
    }
    try (Writer writer =
        OrcFile.createWriter(
            new org.apache.hadoop.fs.Path(file.toUri()),
            OrcFile.writerOptions(new Configuration()).setSchema(schema))) {
      writer.addRowBatch(batch);
    }
  }
}
