package io.halite.storage;

import io.halite.catalog.CatalogVersion;
import io.halite.engine.exec.Execution;
import io.halite.engine.memory.CacheShare;
import io.halite.engine.memory.MemoryPool;
import io.halite.engine.plan.Source;
import io.halite.segment.BloomIndex;
import io.halite.segment.DataFile;
import io.halite.storage.bloomindex.BloomIndexes;
import io.halite.storage.bloomindex.IndexedColumns;
import io.halite.storage.file.Seals;
import io.halite.storage.file.SourceFile;
import io.halite.storage.file.WeighedCache;
import io.halite.storage.file.WrittenFiles;
import io.halite.storage.kept.KeptSource;
import io.halite.storage.kept.Origin;
import io.halite.storage.lake.ManagedTables;
import io.halite.storage.lake.ManagedTables.Compaction;
import io.halite.storage.layout.IndexFiles;
import io.halite.storage.layout.LayoutCache;
import io.halite.storage.layout.LayoutShape;
import io.halite.storage.layout.TableFiles;
import io.halite.storage.parquet.ParquetFormat;
import io.halite.storage.scan.Inferred;
import io.halite.storage.scan.TableStatistics;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.table.FileVersion;
import io.halite.type.DataType;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** One database's access to files, and the caches that go with it. Threads share it. */
public final class Storage implements AutoCloseable {
  private final MemoryPool pool;
  private final Sources sources;
  private final Seals seals;
  private final Listings listings;
  private final Readers readers;
  private final StatisticsCache statistics;
  private final TableDefinitions definitions;
  private final IndexFiles indexFiles;
  private final LayoutCache layouts;
  private final TableFiles tableFiles;
  private final BloomIndexes bloomIndexes;

  /** Until one is used, they take no room from the layouts. */
  private volatile boolean usesBloomIndexes;

  private final WeighedCache<List<DataFile>, StoredDictionary.Bucket> dictionaryBuckets =
      new WeighedCache<>((files, bucket) -> bucket.bytes());

  /**
   * @param folder the database's, which relative locations and layout files are resolved against
   * @param pool the caches hold what statements leave of it
   * @param listers the threads that help to look at a table of many files
   */
  public Storage(Path folder, MemoryPool pool, Execution listers) {
    this.pool = pool;
    Path root = folder.toAbsolutePath();
    Confinement confinement = new Confinement(root);
    seals = new Seals(root.getFileSystem());
    ParquetFormat parquet = new ParquetFormat(root.getFileSystem(), pool);
    sources = new Sources(root.getFileSystem(), parquet, confinement);
    listings = new Listings(root, sources, confinement, listers);
    readers = new Readers(root.getFileSystem(), sources);
    statistics = new StatisticsCache(readers);
    definitions = new TableDefinitions(root, sources, listings, readers, statistics);
    indexFiles = new IndexFiles(root);
    layouts = new LayoutCache(indexFiles, pool);
    tableFiles = new TableFiles(indexFiles);
    bloomIndexes = new BloomIndexes(indexFiles, seals::isSame);
    tableFiles.keepWithin(pool);
    pool.share(CacheShare.DICTIONARIES, dictionaryBuckets);
    pool.share(CacheShare.LISTINGS, listings.cache());
    pool.giveTheRestTo(this::shareWithFilters);
  }

  public Storage(Path folder, MemoryPool pool) {
    this(folder, pool, Execution.singleThreaded());
  }

  /** With a pool of its own. */
  public Storage(Path folder, long memoryLimit) {
    this(folder, new MemoryPool(memoryLimit, null));
  }

  private void shareWithFilters(long bytes) {
    long filters = usesBloomIndexes ? Math.min(bytes / 2, pool.heapLimit() / 3) : 0;
    bloomIndexes.setLimit(filters);
    layouts.setLimit(bytes - filters);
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
    return listings.list(table, version);
  }

  /**
   * The table's files as they are now, in the order of their paths. While none changes, this is the
   * same list object. An untouched file's version is equal whenever and wherever it is listed.
   */
  public List<SourceFile> list(ExternalTable table) {
    return listings.list(table);
  }

  /**
   * A test that a table still has the files that {@link #list} gave, with one look at each and no
   * other work. Where it says no, only listing the table can tell.
   */
  public BooleanSupplier quickCheck(ExternalTable table, List<SourceFile> files) {
    return listings.quickCheck(table, files);
  }

  /** See {@link ManagedTables#compactions}. */
  public List<Compaction> compactions(ExternalTable table, Set<FileVersion> missing) {
    return listings.compactions(table, missing);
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

  public TableDefinitions definitions() {
    return definitions;
  }

  /** The columns of the files, and then those of any key=value folders. */
  public Inferred infer(
      FileFormat format, String location, Map<String, String> options, Execution execution) {
    return definitions.infer(format, location, options, execution);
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
    return new TableSource(readers.of(table), table, files, own);
  }

  public BloomIndexes bloomIndexes() {
    return bloomIndexes;
  }

  /** The table's columns that may have a value in this file that is not valid for their type. */
  public List<Integer> convertedColumns(ExternalTable table, SourceFile file) {
    return table.format().isKept()
        ? List.of()
        : readers.of(table).convertedColumns(file, table.columns());
  }

  public TableStatistics statistics(ExternalTable table, List<SourceFile> files) {
    return statistics.of(table, files);
  }

  /** The rows of some files of one layout; a cube's come through the cache. It is cheap to make. */
  public Source layoutSource(LayoutShape shape, List<DataFile> files) {
    return shape.isTable()
        ? new TableIndexSource(tableFiles, shape, files)
        : new LayoutSource(layouts, tableFiles, shape, files);
  }

  /** The global dictionary in these files. Nothing is read until a value is looked up. */
  public StoredDictionary dictionary(DataType type, List<DataFile> files) {
    return new StoredDictionary(indexFiles, type, files, dictionaryBuckets.entries());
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
    pool.emptyCaches();
  }
}
