package io.halite.storage.bloomindex;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.halite.segment.BloomIndex;
import io.halite.segment.BloomIndex.IndexedFile;
import io.halite.segment.DataFile;
import io.halite.storage.file.SourceFile;
import io.halite.storage.file.WeighedCache;
import io.halite.storage.layout.IndexFiles;
import io.halite.table.FileVersion;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** What a database keeps in memory of its Bloom indexes: the pieces that queries have asked for. */
public final class BloomIndexes {
  /** About what the cache itself spends on an entry. */
  private static final int ENTRY_BYTES = 128;

  final IndexFiles files;
  final WeighedCache<Piece, byte[]> pieces =
      new WeighedCache<>((piece, bytes) -> bytes.length + ENTRY_BYTES);

  /** By the identity of an index, and then by a source file's path. */
  private final Cache<BloomIndex, Map<String, Entry>> directories =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  private final BiPredicate<FileVersion, SourceFile> isSame;

  /** As much of an index's file as one checksum covers. */
  record Piece(String path, long number) {}

  /** A source file's filters, and the file that holds them. */
  public record Entry(DataFile file, IndexedFile source) {
    List<BloomIndex.Filter> filters() {
      return source.filters();
    }
  }

  /** {@code isSame} tells whether a listed file is a recorded version. */
  public BloomIndexes(IndexFiles files, BiPredicate<FileVersion, SourceFile> isSame) {
    this.files = files;
    this.isSame = isSame;
  }

  /** It keeps nothing until it is given a limit. */
  public void setLimit(long bytes) {
    pieces.setLimit(bytes);
  }

  public long cachedBytes() {
    return pieces.usedBytes();
  }

  /** Null if the index has not seen this version of the file, or its filters are damaged. */
  public @Nullable Entry find(BloomIndex index, SourceFile file) {
    Entry entry = directories.get(index, BloomIndexes::directory).get(file.version().path());
    return entry != null
            && !files.damaged().contains(entry.file.path())
            && isSame.test(entry.source.version(), file)
        ? entry
        : null;
  }

  private static Map<String, Entry> directory(BloomIndex index) {
    Map<String, Entry> entries = new HashMap<>();
    for (BloomIndex.Part part : index.parts()) {
      for (IndexedFile source : part.sources()) {
        entries.put(source.version().path(), new Entry(part.file(), source));
      }
    }
    return entries;
  }
}
