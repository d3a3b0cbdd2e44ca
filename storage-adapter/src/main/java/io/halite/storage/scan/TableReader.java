package io.halite.storage.scan;

import io.halite.engine.plan.Split;
import io.halite.storage.file.SourceFile;
import io.halite.type.Column;
import java.util.List;
import java.util.stream.IntStream;

/** A way to read a table's files, with the table's options applied. */
public interface TableReader {
  /** The pieces of the file that may hold wanted rows, in order. */
  List<Split> splits(SourceFile file, FileScan scan);

  /** The columns whose values the file holds in another form, which may fail to convert. */
  default List<Integer> convertedColumns(SourceFile file, List<Column> table) {
    return IntStream.range(0, table.size()).boxed().toList();
  }

  /** One file's statistics for each of the table's columns. */
  TableStatistics statistics(SourceFile file, List<Column> table);
}
