package io.halite.storage.kept;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.hash.Hashing;
import io.halite.catalog.CatalogVersion;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.segment.KeptRows;
import io.halite.storage.file.SourceFile;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.table.RowSpan;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists a kept table's files from a version of the catalog, after those of any history. */
public final class KeptListings {
  /**
   * The last column of each file: the number of the first row that was appended with this one. It
   * takes next to no room, and finds the rows of a span in whichever file has taken them in.
   */
  public static final Column APPEND = new Column("_halite_append", DataType.BIGINT);

  private final Path folder;

  /** By the identity of a table's rows. */
  private final Cache<KeptRows, Listed> listings =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  private record Listed(
      ExternalTable table,
      @Nullable Meeting meeting,
      List<SourceFile> history,
      List<SourceFile> files) {}

  public KeptListings(Path folder) {
    this.folder = folder;
  }

  /**
   * While nothing changes, this is the same list object.
   *
   * @param ordinary lists a table that is not kept
   */
  @SuppressWarnings("ReferenceEquality") // So is the history's.
  public List<SourceFile> list(
      ExternalTable table,
      CatalogVersion version,
      Function<ExternalTable, List<SourceFile>> ordinary) {
    KeptRows rows = version.requireKept(table.name());
    Meeting meeting = Meeting.of(table, version);
    List<SourceFile> history = meeting == null ? List.of() : history(table, meeting, ordinary);
    Listed known = listings.getIfPresent(rows);
    if (known == null
        || known.history != history
        || !known.table.equals(table)
        || !Objects.equals(known.meeting, meeting)) {
      known = new Listed(table, meeting, history, files(table, rows, meeting, history));
      listings.put(rows, known);
    }
    return known.files;
  }

  /** The ordinary table that a kept one's own files are read as. */
  public static ExternalTable stored(ExternalTable table) {
    List<Column> columns = Stream.concat(table.columns().stream(), Stream.of(APPEND)).toList();
    return new ExternalTable(table.name(), FileFormat.PARQUET, ".", Map.of(), columns);
  }

  public static SourceFile file(Path folder, String keptId, KeptRows.Part part) {
    return new SourceFile(
        folder.resolve(part.file().path()).toString(),
        new RowSpan(keptId, part.firstRow(), part.endRow()).toVersion(part.file().bytes()));
  }

  private static List<SourceFile> history(
      ExternalTable table, Meeting meeting, Function<ExternalTable, List<SourceFile>> ordinary) {
    try {
      return ordinary.apply(meeting.history());
    } catch (HaliteException e) {
      // With a cause, it is not taken to mean that the log has gone as well.
      throw e.code() == ErrorCode.UNDEFINED_FILE ? e.at("the history of " + table.name()) : e;
    }
  }

  private List<SourceFile> files(
      ExternalTable table, KeptRows rows, @Nullable Meeting meeting, List<SourceFile> history) {
    List<SourceFile> files = new ArrayList<>();
    if (meeting != null) {
      String prefix = prefix(meeting.history());
      for (SourceFile file : history) {
        files.add(
            new SourceFile(
                file.location(),
                file.version().at(prefix + file.version().path()),
                new Origin(meeting.history(), file, List.of(meeting.before()))));
      }
    }
    ExternalTable stored = stored(table);
    List<Window> windows = meeting == null ? List.of() : List.of(meeting.after());
    for (KeptRows.Part part : rows.parts()) {
      SourceFile file = file(folder, rows.id(), part);
      files.add(new SourceFile(file.location(), file.version(), new Origin(stored, file, windows)));
    }
    return List.copyOf(files);
  }

  /** Under another definition, the same files may have other rows. */
  private static String prefix(ExternalTable history) {
    List<String> columns = history.columns().stream().map(c -> c.name() + " " + c.type()).toList();
    String definition =
        List.of(history.format(), history.location(), history.options(), columns).toString();
    return "history-" + Hashing.farmHashFingerprint64().hashString(definition, UTF_8) + "/";
  }
}
