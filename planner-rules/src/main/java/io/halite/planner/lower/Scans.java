package io.halite.planner.lower;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import io.halite.catalog.CatalogVersion;
import io.halite.engine.expr.Expr;
import io.halite.engine.plan.Source;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Relation;
import io.halite.segment.BloomIndex;
import io.halite.storage.Storage;
import io.halite.storage.StoredDictionary;
import io.halite.storage.file.FileErrors;
import io.halite.storage.file.SourceFile;
import io.halite.table.ExternalTable;
import io.halite.table.TableName;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What one run of a query reads. It lists each table once, so all its parts see the same files. */
public final class Scans {
  /** Has the rows of any table that the catalog does not hold, such as those of sys. */
  public interface OtherTables {
    /** For what reads only a model's tables. */
    OtherTables NONE =
        (name, version) -> {
          throw new IllegalStateException("A model reads " + name);
        };

    Source rows(TableName name, CatalogVersion version);
  }

  private record Listed(ExternalTable table, List<SourceFile> files) {}

  private static final long OTHER_TABLE_ROWS = 100;

  private final Storage storage;
  private final CatalogVersion version;
  private final Collection<BloomIndex> indexes;
  private final OtherTables otherTables;
  private final List<Listed> listings = new ArrayList<>();

  /** Routing goes on past a failure, and each further try would wait out the source's timeouts. */
  private final Map<TableName, HaliteException> unavailable = new HashMap<>();

  private final Map<TableName, Source> sources = new HashMap<>();
  private final IdentityHashMap<Source, Relation.Rows> scanned = new IdentityHashMap<>(4);
  private boolean readsTable;

  public Scans(
      Storage storage,
      CatalogVersion version,
      Collection<BloomIndex> indexes,
      OtherTables otherTables) {
    this.indexes = indexes;
    this.storage = storage;
    this.version = version;
    this.otherTables = otherTables;
  }

  /** For planning the same run anew: the same listings, and no scan noted. */
  public Scans again() {
    Scans again = new Scans(storage, version, indexes, otherTables);
    again.listings.addAll(listings);
    again.unavailable.putAll(unavailable);
    return again;
  }

  /**
   * Whether this run sees the files that an earlier one listed. If so, it need not list them again.
   *
   * @param earlier null if the table's location was gone
   * @param unchanged the {@link Storage#quickCheck} of those files
   */
  @SuppressWarnings("ReferenceEquality") // While no file changes, a listing is the same object.
  public boolean stillHas(
      ExternalTable table, @Nullable List<SourceFile> earlier, BooleanSupplier unchanged) {
    try {
      if (earlier != null && listed(table) == null && unchanged.getAsBoolean()) {
        listings.add(new Listed(table, earlier));
        return true;
      }
      return files(table) == earlier;
    } catch (HaliteException unlisted) {
      if (FileErrors.isGone(unlisted)) {
        return earlier == null;
      }
      throw unlisted;
    }
  }

  @SuppressWarnings("ReferenceEquality") // A version has one object for each table.
  private @Nullable List<SourceFile> listed(ExternalTable table) {
    for (int i = 0; i < listings.size(); i++) {
      if (listings.get(i).table == table) {
        return listings.get(i).files;
      }
    }
    return null;
  }

  public List<SourceFile> files(ExternalTable table) {
    List<SourceFile> listed = listed(table);
    if (listed != null) {
      return listed;
    }
    HaliteException earlier = unavailable.isEmpty() ? null : unavailable.get(table.name());
    if (earlier != null) {
      throw earlier;
    }
    try {
      List<SourceFile> files = storage.list(table, version);
      listings.add(new Listed(table, files));
      return files;
    } catch (HaliteException e) {
      if (e.code() == ErrorCode.SOURCE_UNAVAILABLE) {
        unavailable.put(table.name(), e);
      }
      throw e;
    }
  }

  /** One of a model's global dictionaries, as it is in the version that the query reads. */
  public StoredDictionary dictionary(String model, String name, DataType type) {
    return storage.dictionary(
        type, version.dataflow(model).dictionaries().getOrDefault(name, List.of()));
  }

  /** All of a table's rows. */
  public Relation.Rows locate(Relation.Table scan) {
    ExternalTable table = version.table(scan.name()).orElse(null);
    if (table == null) {
      Source source = sources.computeIfAbsent(scan.name(), name -> otherTables.rows(name, version));
      return Relation.Rows.of(
          source, scan.columns(), scan.columnNames(), scan.name().toString(), OTHER_TABLE_ROWS);
    }
    List<SourceFile> files = files(table);
    return rows(
        scan,
        table,
        files,
        sources.computeIfAbsent(scan.name(), name -> storage.source(table, files, indexes)));
  }

  /** About what share of a table's rows pass some bound conjuncts. */
  public double selectivity(Relation.Table table, List<Expr> conjuncts) {
    Estimate all = Estimate.of(locate(table).statistics().get(), table.columns());
    return all.filtered(conjuncts).rows() / all.rows();
  }

  /**
   * Whether a table has fewer bytes or fewer rows than another, or there is no telling. The bytes
   * come first, so that no footer is read of a table that is larger than the one being scanned.
   */
  public boolean isSmaller(Relation.Table table, Relation.Table other) {
    try {
      return bytes(table) < bytes(other)
          || locate(table).statistics().get().rows() < locate(other).statistics().get().rows();
    } catch (HaliteException unreadable) {
      // A cube may outlive its source, and must not fail for the sake of a label.
      return true;
    }
  }

  private long bytes(Relation.Table table) {
    return version.table(table.name()).map(this::files).orElse(List.of()).stream()
        .mapToLong(file -> file.version().size())
        .sum();
  }

  /** The rows of some of a table's files. */
  public Relation.Rows locate(Relation.Table scan, ExternalTable table, List<SourceFile> files) {
    return rows(scan, table, files, storage.source(table, files, indexes));
  }

  private Relation.Rows rows(
      Relation.Table scan, ExternalTable table, List<SourceFile> files, Source source) {
    String title = scan.name() + " (" + files.size() + (files.size() == 1 ? " file)" : " files)");
    return new Relation.Rows(
        source,
        scan.columns(),
        scan.columnNames(),
        title,
        Suppliers.memoize(() -> storage.statistics(table, files)));
  }

  void noteTable() {
    readsTable = true;
  }

  /** Whether the plan reads a table other than one that is joined to a layout or tops one up. */
  public boolean readsTableBesideIndexes() {
    return readsTable;
  }

  /** Whether the plan reads the table's own files, and not an index in their place. */
  public boolean isScanned(Relation.Table table) {
    return scanned.containsKey(sources.get(table.name()));
  }

  void noteScan(Relation.Rows rows) {
    scanned.put(rows.source(), rows);
  }

  void noteNarrowed(Source whole, Source narrow, List<Source.Member> members) {
    Relation.Rows rows = requireNonNull(scanned.get(whole));
    List<String> names =
        Lists.map(
            members,
            member ->
                String.join(
                    ".",
                    Lists.concat(
                        List.of(rows.columnNames().get(member.column())), member.fields())));
    noteScan(new Relation.Rows(narrow, List.of(), names, rows.title(), rows.statistics()));
  }

  Relation.@Nullable Rows describe(Source source) {
    return scanned.get(source);
  }
}
