package io.halite.engine.tablet;

import io.halite.engine.plan.TabletSource.DivisibleFile;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where one statement's large scans run, and how much of them is enough.
 *
 * @param cluster null if all stay in this process
 */
public record ScanPolicy(double minScannedPercent, @Nullable Cluster cluster) {
  /** Every executor holds the lookups, and a hash table of each, outside any memory limit. */
  private static final long MOST_LOOKUP_BYTES = 256L << 20;

  /**
   * @param servers asked only for a scan that goes to them, since it may have to connect
   * @param minRows a scan of fewer stays here
   * @param mayRead whether the servers may be told of a file's location
   */
  public record Cluster(Supplier<Servers> servers, long minRows, Predicate<String> mayRead) {
    /** Why a scan cannot go to the cluster; null if it can. */
    public @Nullable String objection(Spine spine, List<DivisibleFile> files, long lookupBytes) {
      long rows = Tablet.rows(files);
      if (files.isEmpty()) {
        return "nothing is left to read";
      } else if (rows < minRows) {
        return String.format(Locale.ROOT, "about %,d rows are fewer than spark_min_rows", rows);
      } else if (!files.stream().map(DivisibleFile::location).allMatch(mayRead)) {
        return "it has files in the database's folder";
      } else if (lookupBytes > MOST_LOOKUP_BYTES) {
        return "its lookups take more than " + (MOST_LOOKUP_BYTES >> 20) + " MiB";
      }
      return canTravel(spine) ? null : "it calls a function that belongs to the connection";
    }

    private static boolean canTravel(Spine spine) {
      try (ObjectOutputStream out = new ObjectOutputStream(OutputStream.nullOutputStream())) {
        out.writeObject(spine.leaf(join -> List.of()));
        return true;
      } catch (IOException notSerializable) {
        return false;
      }
    }
  }
}
