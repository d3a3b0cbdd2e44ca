package io.halite.storage.lake;

import io.halite.storage.file.RangedFile;
import io.halite.storage.file.SourceFile;
import io.halite.storage.scan.TableFormat;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one database lends a connector. A location is an absolute path or a URL. */
public interface SourceFiles {
  /** The files of a folder's rows, as a table on it would have them; none if it is not there. */
  List<SourceFile> list(String folder);

  /** The names of the files in a folder that holds no rows; none if it is not there. */
  List<String> names(String folder);

  /** The file that is there now, if any. */
  @Nullable SourceFile find(String location);

  /**
   * Refuses a location outside the table's roots. Each one that its metadata names must pass before
   * it is looked at.
   */
  Consumer<String> guard(ExternalTable table);

  RangedFile open(SourceFile file);

  /** The reader of a format, with no options. */
  TableFormat format(FileFormat format);

  /** The system behind another kind of table. */
  ManagedTables tables(FileFormat format);
}
