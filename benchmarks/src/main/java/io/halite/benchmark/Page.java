package io.halite.benchmark;

import com.google.common.io.MoreFiles;
import io.halite.error.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Markdown file that has the table between two marks, and the chart as a file beside it. */
record Page(Path file) {
  static final String START = "<!-- figures -->";
  static final String END = "<!-- end of figures -->";
  private static final Pattern FIGURES = Pattern.compile("(?s)" + START + "(.*)" + END);

  Table read() throws IOException {
    if (!Files.isRegularFile(file)) {
      throw ErrorCode.UNDEFINED_FILE.error("There is no file " + file.toAbsolutePath());
    }
    return Table.parse(figures().group(1));
  }

  void write(Table table) throws IOException {
    Files.writeString(
        file,
        figures().replaceFirst(Matcher.quoteReplacement(START + "\n" + table + "\n\n" + END)));
    // Read back, the figures are rounded as they will be for every later chart.
    Files.writeString(chart(), Chart.svg(read()));
  }

  Path chart() {
    return file.resolveSibling(MoreFiles.getNameWithoutExtension(file) + ".svg");
  }

  private Matcher figures() throws IOException {
    Matcher figures = FIGURES.matcher(Files.readString(file));
    if (!figures.find()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          file + " needs the lines " + START + " and " + END + " where the table is to stand");
    }
    return figures;
  }
}
