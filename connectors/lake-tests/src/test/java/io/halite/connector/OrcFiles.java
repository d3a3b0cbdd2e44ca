package io.halite.connector;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DateColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;

/** Writes ORC with its own library, from Java's values. A struct is a list of its fields. */
final class OrcFiles {
  private static final Configuration SETTINGS = new Configuration();

  private OrcFiles() {}

  static List<Object> row(Object... values) {
    return Arrays.asList(values);
  }

  static Path write(Path file, String schema, List<List<Object>> rows) throws IOException {
    return write(file, TypeDescription.fromString(schema), rows, 1000, CompressionKind.ZSTD);
  }

  static Path write(
      Path file,
      TypeDescription schema,
      List<List<Object>> rows,
      int stripeRows,
      CompressionKind codec)
      throws IOException {
    Files.createDirectories(file.getParent());
    OrcFile.WriterOptions options =
        OrcFile.writerOptions(SETTINGS)
            .fileSystem(FileSystem.getLocal(SETTINGS).getRaw())
            .setSchema(schema)
            .compress(codec)
            .useUTCTimestamp(true)
            .setProlepticGregorian(true);
    try (Writer writer =
        OrcFile.createWriter(new org.apache.hadoop.fs.Path(file.toString()), options)) {
      for (int first = 0; first < rows.size(); first += stripeRows) {
        VectorizedRowBatch batch = schema.createRowBatch(stripeRows);
        for (List<Object> row : rows.subList(first, Math.min(rows.size(), first + stripeRows))) {
          for (int column = 0; column < row.size(); column++) {
            set(batch.cols[column], batch.size, row.get(column));
          }
          batch.size++;
        }
        writer.addRowBatch(batch);
        writer.writeIntermediateFooter();
      }
    }
    return file;
  }

  private static void set(ColumnVector vector, int row, Object value) {
    vector.ensureSize(row + 1, true);
    if (vector instanceof DateColumnVector days) {
      days.setUsingProlepticCalendar(true);
    }
    if (value == null) {
      vector.noNulls = false;
      vector.isNull[row] = true;
    } else if (vector instanceof LongColumnVector longs) {
      longs.vector[row] =
          value instanceof LocalDate day
              ? day.toEpochDay()
              : value instanceof Boolean flag ? (flag ? 1 : 0) : ((Number) value).longValue();
    } else if (vector instanceof DoubleColumnVector doubles) {
      doubles.vector[row] = ((Number) value).doubleValue();
    } else if (vector instanceof BytesColumnVector texts) {
      byte[] bytes = value.toString().getBytes(UTF_8);
      texts.setRef(row, bytes, 0, bytes.length);
    } else if (vector instanceof DecimalColumnVector decimals) {
      decimals.set(row, HiveDecimal.create((BigDecimal) value));
    } else if (vector instanceof TimestampColumnVector times) {
      times.set(row, Timestamp.from(((LocalDateTime) value).toInstant(ZoneOffset.UTC)));
    } else if (vector instanceof StructColumnVector struct) {
      for (int i = 0; i < struct.fields.length; i++) {
        set(struct.fields[i], row, ((List<?>) value).get(i));
      }
    } else if (vector instanceof ListColumnVector list) {
      list.offsets[row] = list.childCount;
      list.lengths[row] = ((List<?>) value).size();
      ((List<?>) value).forEach(element -> set(list.child, list.childCount++, element));
    } else if (vector instanceof MapColumnVector map) {
      map.offsets[row] = map.childCount;
      map.lengths[row] = ((Map<?, ?>) value).size();
      ((Map<?, ?>) value)
          .forEach(
              (key, entry) -> {
                set(map.keys, map.childCount, key);
                set(map.values, map.childCount++, entry);
              });
    }
  }
}
