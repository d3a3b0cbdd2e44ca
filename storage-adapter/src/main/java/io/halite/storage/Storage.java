package io.halite.storage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.primitives.Ints;
import io.halite.catalog.CatalogVersion;
import io.halite.engine.exec.Execution;
import io.halite.engine.memory.CacheShare;
import io.halite.engine.memory.MemoryPool;
import io.halite.engine.plan.Source;
import io.halite.error.ErrorCode;
import io.halite.segment.BloomIndex;
import io.halite.segment.DataFile;
import io.halite.storage.bloom.BloomIndexes;
import io.halite.storage.bloom.IndexedColumns;
import io.halite.storage.connector.ManagedTables;
import io.halite.storage.connector.ManagedTables.Compaction;
import io.halite.storage.csv.CsvFiles;
import io.halite.storage.csv.CsvFormat;
import io.halite.storage.file.FileNames;
import io.halite.storage.file.Lister;
import io.halite.storage.file.Listing;
import io.halite.storage.file.Pinning;
import io.halite.storage.file.RemoteListing;
import io.halite.storage.file.Seals;
import io.halite.storage.file.WrittenFiles;
import io.halite.storage.json.JsonFormat;
import io.halite.storage.kept.KeptListings;
import io.halite.storage.kept.KeptSource;
import io.halite.storage.kept.Origin;
import io.halite.storage.layout.IndexFiles;
import io.halite.storage.layout.LayoutCache;
import io.halite.storage.layout.TableFiles;
import io.halite.storage.parquet.ParquetFormat;
import io.halite.storage.scan.Estimates;
import io.halite.storage.scan.Inferred;
import io.halite.storage.scan.TableFormat;
import io.halite.storage.scan.TableReader;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.table.FileVersion;
import io.halite.table.Locations;
import io.halite.table.PinnedFiles;
import io.halite.table.Roots;
import io.halite.type.DataType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One database's access to files, and the caches that go with it. Threads share it. */
public final class Storage implements AutoCloseable {
  /** A listed file's paths, stamp, version and entries. */
  private static final int KILOBYTES_PER_FILE = 1;

  private final Path folder;
  private final MemoryPool pool;
  private final ParquetFormat parquet;
  private final CsvFiles csvFiles;
  private final Sources sources;
  private final IndexFiles indexFiles;
  private final LayoutCache layouts;
  private final TableFiles tableFiles;
  private final BloomIndexes bloomIndexes;

  /** Until one is used, they take no room from the layouts. */
  private volatile boolean usesBloomIndexes;

  private final Cache<Location, Listed> listings =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(0)
          .<Location, Listed>weigher((location, listed) -> KILOBYTES_PER_FILE * (1 + listed.files))
          .build();

  /** By the identity of a list of files, and only for as long as someone holds that list. */
  private final Cache<List<SourceFile>, Measured> statistics =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  private final Cache<List<DataFile>, StoredDictionary.Bucket> dictionaryBuckets =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(0)
          .<List<DataFile>, StoredDictionary.Bucket>weigher(
              (files, bucket) -> Ints.saturatedCast(bucket.bytes() / 1024 + 1))
          .build();

  /** By the identity of a table's list. */
  private final Cache<PinnedFiles, List<SourceFile>> pinnedListings =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  private final KeptListings keptListings;
  private final Seals seals;
  private final Confinement confinement;
  private final Execution listers;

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

  private record Measured(ExternalTable table, TableStatistics statistics) {}

  /**
   * @param folder the database's, which relative locations and layout files are resolved against
   * @param pool the caches hold what statements leave of it
   * @param listers the threads that help to look at a table of many files
   */
  public Storage(Path folder, MemoryPool pool, Execution listers) {
    this.listers = listers;
    seals = new Seals(folder.getFileSystem());
    this.folder = folder.toAbsolutePath();
    keptListings = new KeptListings(this.folder);
    this.pool = pool;
    confinement = new Confinement(this.folder);

    parquet = new ParquetFormat(folder.getFileSystem());
    sources = new Sources(folder.getFileSystem(), parquet, confinement);
    csvFiles = new CsvFiles(folder.getFileSystem());
    indexFiles = new IndexFiles(this.folder);
    layouts = new LayoutCache(indexFiles, pool);
    tableFiles = new TableFiles(indexFiles);
    bloomIndexes = new BloomIndexes(indexFiles, seals::isSame);
    pool.onCacheRoom(CacheShare.FOOTERS, parquet::setCacheLimit);
    pool.onCacheRoom(CacheShare.TABLE_INDEXES, tableFiles::setLimit);
    pool.onCacheRoom(CacheShare.DICTIONARIES, bytes -> resize(dictionaryBuckets, bytes));
    pool.onCacheRoom(CacheShare.LISTINGS, bytes -> resize(listings, bytes));
    pool.onCacheRoom(CacheShare.LAYOUTS, this::shareWithFilters);
  }

  private void shareWithFilters(long bytes) {
    long filters = usesBloomIndexes ? Math.min(bytes / 2, pool.heapLimit() / 3) : 0;
    bloomIndexes.setLimit(filters);
    layouts.setLimit(bytes - filters);
  }

  /** Its weights are in kilobytes. */
  private static void resize(Cache<?, ?> cache, long bytes) {
    cache.policy().eviction().orElseThrow().setMaximum(bytes / 1024);
  }

  public Storage(Path folder, MemoryPool pool) {
    this(folder, pool, Execution.singleThreaded());
  }

  /** With a pool of its own. */
  public Storage(Path folder, long memoryLimit) {
    this(folder, new MemoryPool(memoryLimit, null));
  }

  public MemoryPool pool() {
    return pool;
  }

  public void setMemoryLimit(long bytes) {
    pool.setLimit(bytes);
  }

  /** The bytes that decoded layouts take off the heap. */
  public long cachedBytes() {
    return layouts.allocatedBytes();
  }

  /** The files of any table of a version, which is what lists those of a kept one. */
  public List<SourceFile> list(ExternalTable table, CatalogVersion version) {
    return table.format().isKept() ? keptListings.list(table, version, this::list) : list(table);
  }

  /**
   * The table's files as they are now, in the order of their paths. While none changes, this is the
   * same list object. An untouched file's version is equal whenever and wherever it is listed.
   */
  public List<SourceFile> list(ExternalTable table) {
    return confinement.check(table, listAnywhere(table));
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

  /** The table with today's columns if another system manages it, and otherwise as pinned now. */
  public ExternalTable refresh(ExternalTable table) {
    if (!table.format().isManaged()) {
      return pin(table);
    }
    ExternalTable bare =
        new ExternalTable(table.name(), table.format(), table.location(), Map.of(), List.of());
    return sources
        .tables(table.format())
        .define(bare.withRoots(table.roots()))
        .withRoots(table.roots());
  }

  /** See {@link ManagedTables#defineAll}. */
  public List<ManagedTables.Found> defineAll(
      FileFormat system,
      String schema,
      String address,
      @Nullable Roots roots,
      Predicate<String> wanted) {
    return sources.tables(system).defineAll(schema, address, roots, wanted);
  }

  /** See {@link ManagedTables#compactions}. */
  public List<Compaction> compactions(ExternalTable table, Set<FileVersion> missing) {
    if (!table.format().isManaged() || missing.isEmpty()) {
      return List.of();
    }
    List<Compaction> found = sources.tables(table.format()).compactions(table, missing);
    found.forEach(compaction -> confinement.check(table, compaction.before()));
    return found;
  }

  /**
   * The table with today's files as its pinned list, if its options ask for one. CREATE and REFRESH
   * TABLE commit this. A file that is still being written is refused.
   */
  public ExternalTable pin(ExternalTable table) {
    if (!Pinning.isWanted(table.options())) {
      return table;
    }
    List<SourceFile> files = list(table.format(), table.location());
    if (table.format() == FileFormat.PARQUET || table.format() == FileFormat.ORC) {
      statistics(table, files);
    }
    return table.withPinned(Pinning.pin(files, folder));
  }

  /** An equal file whose version {@link #isSame} will know again in a copy. It may read it all. */
  public SourceFile sealed(SourceFile file, Execution execution) {
    if (file.details() instanceof Origin origin) {
      String seal = sealed(origin.file(), execution).version().seal();
      return new SourceFile(file.location(), file.version().withSeal(seal), origin);
    }
    return seals.sealed(file, execution);
  }

  /**
   * Whether a listed file is a recorded version, or else a touched or copied one with its bytes.
   */
  public boolean isSame(FileVersion recorded, SourceFile listed) {
    return seals.isSame(recorded, listed);
  }

  public IndexFiles indexFiles() {
    return indexFiles;
  }

  public WrittenFiles writtenFiles() {
    return indexFiles.written();
  }

  /** Checks the options and the location of a table whose columns were declared. */
  public void validate(ExternalTable table) {
    reader(table);
    list(table);
  }

  /** The columns and options to store for a table as it was declared, perhaps with no columns. */
  public Inferred infer(ExternalTable declared, Execution execution) {
    if (declared.format().isManaged()) {
      ExternalTable defined = sources.tables(declared.format()).define(declared);
      return new Inferred(defined.columns(), defined.options());
    }
    return declared.columns().isEmpty()
        ? infer(declared.format(), declared.location(), declared.options(), execution)
        : new Inferred(declared.columns(), declared.options());
  }

  /** The columns of the files, and then those of any key=value folders. */
  public Inferred infer(
      FileFormat format, String location, Map<String, String> options, Execution execution) {
    TableFormat reader = format(format, options);
    List<SourceFile> files = list(format, location);
    if (files.isEmpty()) {
      throw ErrorCode.UNDEFINED_FILE.error(
          "there is no "
              + format
              + " file in "
              + Locations.toAbsolute(location, folder)
              + "; add one, or declare the table's columns");
    }
    Inferred own = reader.infer(files, execution);
    Map<String, String> settled = new HashMap<>(options);
    settled.putAll(own.options());
    return new Inferred(PathValues.addColumns(own.columns(), files), settled);
  }

  /** The rows of these versions of the table's files. */
  public Source source(ExternalTable table, List<SourceFile> files) {
    return source(table, files, List.of());
  }

  /** The same, skipping what any of these indexes that are the table's rule out. */
  public Source source(
      ExternalTable table, List<SourceFile> files, Collection<BloomIndex> indexes) {
    if (table.format().isKept()) {
      return KeptSource.of(table, files, (origin, some) -> source(origin, some, indexes));
    }
    IndexedColumns own = IndexedColumns.of(bloomIndexes, table, indexes);
    if (own != null && !usesBloomIndexes) {
      usesBloomIndexes = true;
      pool.resizeCaches();
    }
    return new TableSource(reader(table), table, files, own);
  }

  public BloomIndexes bloomIndexes() {
    return bloomIndexes;
  }

  /** The table's columns that may have a value in this file that is not valid for their type. */
  public List<Integer> convertedColumns(ExternalTable table, SourceFile file) {
    return table.format().isKept()
        ? List.of()
        : reader(table).convertedColumns(file, table.columns());
  }

  public TableStatistics statistics(ExternalTable table, List<SourceFile> files) {
    Measured known = statistics.getIfPresent(files);
    if (table.format().isKept() && (known == null || !known.table.equals(table))) {
      known = new Measured(table, KeptSource.statistics(table, files, this::statistics));
      statistics.put(files, known);
    }
    if (known == null || !known.table.equals(table)) {
      TableReader reader = reader(table);
      List<TableStatistics> parts = new ArrayList<>();
      for (SourceFile file : files) {
        PathValues constants = new PathValues(file, table.columns());
        parts.add(constants.addTo(reader.statistics(file, table.columns())));
      }
      known = new Measured(table, Estimates.combine(parts, table.columns().size() + 1));
      statistics.put(files, known);
    }
    return known.statistics;
  }

  /** The rows of some files of one layout; a cube's come through the cache. It is cheap to make. */
  public Source layoutSource(LayoutShape shape, List<DataFile> files) {
    return shape.isTable()
        ? new TableIndexSource(tableFiles, shape, files)
        : new LayoutSource(layouts, tableFiles, shape, files);
  }

  /** The global dictionary in these files. Nothing is read until a value is looked up. */
  public StoredDictionary dictionary(DataType type, List<DataFile> files) {
    return new StoredDictionary(indexFiles, type, files, dictionaryBuckets);
  }

  /**
   * The paths of the index files that a read has found missing or damaged. It is the same object
   * until they change, and then the query that failed on it can be bound again.
   */
  public Set<String> damagedFiles() {
    return indexFiles.damaged();
  }

  /** Checks an index file now, and adds it to the damaged ones or takes it out of them. */
  public boolean checkIndexFile(DataFile file) {
    boolean intact = writtenFiles().isIntact(file);
    indexFiles.mark(file, intact);
    return intact;
  }

  /** Frees the cache. A file that a query is still reading is freed when it is done. */
  @Override
  public void close() {
    layouts.close();
    sources.close();
    parquet.setCacheLimit(0);
    tableFiles.setLimit(0);
    bloomIndexes.setLimit(0);
    listings.invalidateAll();
    dictionaryBuckets.invalidateAll();
  }

  TableFormat format(FileFormat format, Map<String, String> tableOptions) {
    Map<String, String> options = Pinning.otherOptions(tableOptions);
    return switch (format) {
      case CSV -> new CsvFormat(csvFiles, options);
      case JSON -> new JsonFormat(folder.getFileSystem(), options);
      default -> {
        if (!options.isEmpty()) {
          throw ErrorCode.INVALID_ARGUMENT.error(
              "a table STORED AS "
                  + format
                  + " takes no option but pinned; remove "
                  + String.join(", ", options.keySet()));
        }
        yield sources.format(format);
      }
    };
  }

  private TableReader reader(ExternalTable table) {
    return table.format().isManaged()
        ? sources.tables(table.format()).reader(table)
        : format(table.format(), table.options());
  }

  private List<SourceFile> list(FileFormat format, String location) {
    Location key = new Location(format, location);
    Listed known = listings.get(key, absent -> new Listed(newListing(key), 0));
    List<SourceFile> files = known.listing.files(listers);
    if (files.size() != known.files) {
      listings.put(key, new Listed(known.listing, files.size()));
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
