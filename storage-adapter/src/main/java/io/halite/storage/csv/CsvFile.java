package io.halite.storage.csv;

import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import io.halite.engine.exec.Execution;
import io.halite.storage.text.Pieces;
import io.halite.storage.text.TextFile;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What is learnt of one version of a file by reading it, each part when it is first needed. */
final class CsvFile {
  private final TextFile text;
  private final CsvOptions options;
  private final Supplier<CsvLayout> layout;
  private final Map<Integer, Pieces> piecesByBatchSize = new ConcurrentHashMap<>(2);

  CsvFile(TextFile text, CsvOptions options) {
    this.text = text;
    this.options = options;
    layout = Suppliers.memoize(() -> Sniffer.layout(text, options));
  }

  TextFile text() {
    return text;
  }

  CsvOptions options() {
    return options;
  }

  CsvLayout layout() {
    return layout.get();
  }

  Pieces pieces(Execution execution) {
    return piecesByBatchSize.computeIfAbsent(
        execution.batchSize(), size -> new Pieces(text.size(), execution, this::cutter));
  }

  private Pieces.@Nullable Cutter cutter() {
    String delimiter = layout().delimiter();
    boolean simple =
        !layout().trims()
            && delimiter.length() == 1
            && CharMatcher.ascii().matchesAllOf(delimiter + options.quote());
    if (!simple || !text.hasPlainBytes()) {
      return null;
    }
    long first = text.skipLines(layout().titleLines());
    // The first piece keeps the title and the header, however long they are.
    return (known, least, execution) ->
        text.search(
            Math.max(known, first),
            new RecordStarts(
                delimiter.charAt(0), options.quote(), Math.max(least, first + 1), execution));
  }
}
