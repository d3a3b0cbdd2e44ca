package io.halite.storage.export;

import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.CommonTypes;
import io.halite.engine.expr.TextForms;
import io.halite.engine.expr.value.TimeFormat;
import io.halite.engine.expr.value.Times;
import io.halite.storage.file.FileNames;
import io.halite.storage.scan.Options;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** What writing CSV and JSON share: compression, and values as text. */
final class TextOutput {
  static final List<String> OPTIONS = List.of("compression", "dateformat", "timestampformat");
  private static final int BUFFER = 64 << 10;

  private final String suffix;
  private final ZoneId zone;
  private final @Nullable TimeFormat dates;
  private final @Nullable TimeFormat timestamps;

  /** The file's name decides on compression, unless an option does. */
  TextOutput(Options options, String fileName, ZoneId zone) {
    this.zone = zone;
    suffix =
        switch (options.choice("compression", "auto", "none", "gzip", "zstd")) {
          case "gzip" -> ".gz";
          case "zstd" -> ".zst";
          case "none" -> "";
          default -> FileNames.compression(fileName);
        };
    dates = pattern(options, "dateformat");
    timestamps = pattern(options, "timestampformat");
  }

  /** What the compression adds to a file's name. */
  String suffix() {
    return suffix;
  }

  RowWriter create(Path file, Lines.Factory format, Execution execution) throws IOException {
    OutputStream bytes =
        new BufferedOutputStream(
            Files.newOutputStream(file, StandardOpenOption.CREATE_NEW), BUFFER);
    if (!suffix.isEmpty()) {
      bytes =
          suffix.equals(".gz")
              ? new GZIPOutputStream(bytes, BUFFER)
              : new ZstdOutputStreamNoFinalizer(bytes);
    }
    return new ParallelText(bytes, format, execution);
  }

  String format(Object value, DataType type) {
    if (dates != null && type.kind() == TypeKind.DATE) {
      return dates.format(Times.midnight((Long) value), ZoneOffset.UTC);
    }
    if (timestamps != null && type.kind() != TypeKind.DATE && CommonTypes.isOnTimeLine(type)) {
      return timestamps.format(
          (Long) value, type.kind() == TypeKind.TIMESTAMP_TZ ? zone : ZoneOffset.UTC);
    }
    return TextForms.format(value, type, zone);
  }

  private static @Nullable TimeFormat pattern(Options options, String name) {
    return options.has(name)
        ? TimeFormat.forWriting(options.text(name, ""), TimeFormat.Dialect.STRFTIME)
        : null;
  }
}
