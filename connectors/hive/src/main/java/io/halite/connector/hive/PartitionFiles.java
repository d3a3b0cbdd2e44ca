package io.halite.connector.hive;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.halite.error.ErrorCode;
import io.halite.storage.file.SourceFile;
import io.halite.storage.lake.SourceFiles;
import io.halite.table.FileVersion;
import io.halite.table.Locations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Lists the files of a table's partitions. */
final class PartitionFiles implements AutoCloseable {
  /** They wait for the network, so the number of cores does not matter. */
  private static final int THREADS = 16;

  private static final int HEX_DIGITS = 32;

  /** A file as its folder has it, and the partition that it is read as part of. */
  record Details(SourceFile stored, Part part) implements SourceFile.Details {
    static Details of(SourceFile file) {
      return (Details) Objects.requireNonNull(file.details());
    }

    @Override
    public Map<String, @Nullable Object> constants() {
      return part.values();
    }
  }

  private final SourceFiles files;
  private final ThreadPoolExecutor listers =
      new ThreadPoolExecutor(
          THREADS,
          THREADS,
          10,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("halite-hive-%d").build());

  PartitionFiles(SourceFiles files) {
    this.files = files;
    listers.allowCoreThreadTimeOut(true);
  }

  /** In the order of their paths, which start with their partitions' names. */
  List<SourceFile> list(List<Part> parts) {
    List<Future<List<SourceFile>>> listings = new ArrayList<>();
    List<SourceFile> all = new ArrayList<>();
    IdentityHashMap<Encoding, String> digests = new IdentityHashMap<>();
    try {
      for (Part part : parts) {
        listings.add(
            parts.size() > 1 && Locations.isUrl(part.folder())
                ? listers.submit(() -> files.list(part.folder()))
                : CompletableFuture.completedFuture(files.list(part.folder())));
      }
      for (int i = 0; i < parts.size(); i++) {
        Part part = parts.get(i);
        String encoding =
            digests.computeIfAbsent(part.encoding(), absent -> digest(absent.toString()));
        for (SourceFile file : listings.get(i).get()) {
          // Hive writes an empty file for a bucket that has no rows.
          if (file.version().size() > 0) {
            all.add(inPartition(file, part, encoding));
          }
        }
      }
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw ErrorCode.CANCELLED.error("interrupted while listing a Hive table's partitions", e);
    } finally {
      listings.forEach(listing -> listing.cancel(false));
    }
    all.sort(Comparator.comparing(file -> file.version().path()));
    return List.copyOf(all);
  }

  @Override
  public void close() {
    listers.shutdown();
  }

  /** Its version leaves the folder out, so a partition that is moved with its files is the same. */
  private static SourceFile inPartition(SourceFile file, Part part, String encoding) {
    FileVersion own = file.version();
    String check = digest(own.contentCheck() + " " + own.changedNanos() + " " + encoding);
    return new SourceFile(
        file.location(),
        new FileVersion(part.name() + own.path(), own.size(), own.modifiedNanos(), check),
        new Details(file, part));
  }

  private static String digest(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString().substring(0, HEX_DIGITS);
  }
}
