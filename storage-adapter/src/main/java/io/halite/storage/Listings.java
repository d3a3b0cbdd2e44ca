package io.halite.storage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.halite.catalog.CatalogVersion;
import io.halite.engine.exec.Execution;
import io.halite.engine.memory.HeapCache;
import io.halite.storage.file.FileNames;
import io.halite.storage.file.Lister;
import io.halite.storage.file.Listing;
import io.halite.storage.file.Pinning;
import io.halite.storage.file.RemoteListing;
import io.halite.storage.file.SourceFile;
import io.halite.storage.file.WeighedCache;
import io.halite.storage.kept.KeptListings;
import io.halite.storage.lake.ManagedTables.Compaction;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.table.FileVersion;
import io.halite.table.Locations;
import io.halite.table.PinnedFiles;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Lists tables' files, and remembers each location's so that only changes cost time. */
final class Listings {
  /** A listed file's paths, stamp, version and entries. */
  private static final long BYTES_PER_FILE = 1024;

  private final Path folder;
  private final Sources sources;
  private final Confinement confinement;
  private final Execution listers;
  private final KeptListings keptListings;

  private final WeighedCache<Location, Listed> listings =
      new WeighedCache<>((location, listed) -> BYTES_PER_FILE * (1 + listed.files));

  /** By the identity of a table's list. */
  private final Cache<PinnedFiles, List<SourceFile>> pinnedListings =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  private record Location(FileFormat format, String stored) {
    // Every query looks these up, and a record's own methods are slow until they are compiled.
    @Override
    public boolean equals(Object other) {
      return other instanceof Location location
          && format == location.format
          && stored.equals(location.stored);
    }

    @Override
    public int hashCode() {
      return stored.hashCode();
    }
  }

  private record Listed(Lister listing, int files) {}

  Listings(Path folder, Sources sources, Confinement confinement, Execution listers) {
    this.folder = folder;
    this.sources = sources;
    this.confinement = confinement;
    this.listers = listers;
    keptListings = new KeptListings(folder);
  }

  HeapCache cache() {
    return listings;
  }

  List<SourceFile> list(ExternalTable table, CatalogVersion version) {
    return table.format().isKept() ? keptListings.list(table, version, this::list) : list(table);
  }

  /** Fails if a file lies outside the table's roots. */
  List<SourceFile> list(ExternalTable table) {
    return confinement.check(table, listAnywhere(table));
  }

  BooleanSupplier quickCheck(ExternalTable table, List<SourceFile> files) {
    boolean isPlain =
        !table.format().isKept() && !table.format().isManaged() && table.pinned() == null;
    Listed known =
        isPlain
            ? listings.entries().getIfPresent(new Location(table.format(), table.location()))
            : null;
    // Weak, so that a listing which the cache has dropped takes no memory.
    WeakReference<@Nullable Listing> local =
        new WeakReference<>(known != null && known.listing instanceof Listing plain ? plain : null);
    return () -> {
      Listing listing = local.get();
      return listing != null && listing.stillHas(files, listers);
    };
  }

  List<Compaction> compactions(ExternalTable table, Set<FileVersion> missing) {
    if (!table.format().isManaged() || missing.isEmpty()) {
      return List.of();
    }
    List<Compaction> found = sources.tables(table.format()).compactions(table, missing);
    found.forEach(compaction -> confinement.check(table, compaction.before()));
    return found;
  }

  private List<SourceFile> listAnywhere(ExternalTable table) {
    if (table.format().isManaged()) {
      return sources.tables(table.format()).list(table);
    }
    PinnedFiles pinned = table.pinned();
    return pinned == null
        ? list(table.format(), table.location())
        : pinnedListings.get(pinned, files -> Pinning.files(files, folder));
  }

  /** Whatever is there now, pinned or not, and with no regard to roots. */
  List<SourceFile> list(FileFormat format, String location) {
    Location key = new Location(format, location);
    Listed known = listings.entries().getIfPresent(key);
    if (known == null) {
      known = listings.entries().get(key, absent -> new Listed(newListing(key), 0));
    }
    List<SourceFile> files = known.listing.files(listers);
    if (files.size() != known.files) {
      listings.entries().put(key, new Listed(known.listing, files.size()));
    }
    return files;
  }

  private Lister newListing(Location location) {
    String absolute = Locations.toAbsolute(location.stored, folder);
    Predicate<String> isForeign = name -> FileNames.isForeign(name, location.format);
    return Locations.isUrl(absolute)
        ? new RemoteListing(absolute, isForeign, /* asWritten= */ true)
        : new Listing(folder.getFileSystem(), absolute, isForeign);
  }
}
