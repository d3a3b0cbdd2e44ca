package io.halite.connector.orc;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.plan.Split;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.error.ErrorCode;
import io.halite.storage.file.RangedFile;
import io.halite.storage.file.SourceFile;
import io.halite.storage.lake.SourceFiles;
import io.halite.storage.scan.Estimates;
import io.halite.storage.scan.FileScan;
import io.halite.storage.scan.Inferred;
import io.halite.storage.scan.StoredField;
import io.halite.storage.scan.TableFormat;
import io.halite.storage.scan.TableStatistics;
import io.halite.storage.scan.TableStatistics.ColumnStatistics;
import io.halite.storage.scan.TypeUnion;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** ORC source files, with their footers cached by version. A stripe is a split. */
final class OrcFormat implements TableFormat {
  /** Each takes a few hundred bytes. */
  private static final long MAX_CACHED_BOUNDS = 200_000;

  private final SourceFiles files;
  private final Cache<SourceFile, OrcFooter> footers =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_CACHED_BOUNDS)
          .<SourceFile, OrcFooter>weigher((file, footer) -> footer.weight())
          .softValues()
          .build();

  OrcFormat(SourceFiles files) {
    this.files = files;
  }

  @Override
  public Inferred infer(List<SourceFile> sources, Execution execution) {
    TypeUnion record = new TypeUnion(DataType.struct(List.of()));
    for (SourceFile file : sources) {
      execution.checkCancelled();
      OrcFooter footer = footer(file);
      try {
        record.add(OrcTypes.toHalite(footer.schema()), footer.leavesWithValues());
      } catch (RuntimeException e) {
        throw OrcInput.failure(file.location(), e);
      }
    }
    List<Column> columns = record.type().members();
    if (columns.isEmpty()) {
      throw ErrorCode.NOT_SUPPORTED.error(sources.get(0).location() + " has no columns");
    }
    return new Inferred(columns, Map.of());
  }

  @Override
  public List<StoredField> fields(SourceFile file) {
    return OrcTypes.members(footer(file).schema());
  }

  @Override
  public List<Split> splits(SourceFile file, FileScan scan) {
    OrcFooter footer = footer(file);
    List<Split> splits = new ArrayList<>();
    for (OrcFooter.Stripe stripe : footer.stripes()) {
      boolean allowed =
          scan.constraints().entrySet().stream()
              .allMatch(
                  wanted ->
                      wanted
                          .getValue()
                          .overlaps(footer.bounds(stripe, scan.table().get(wanted.getKey()))));
      if (allowed) {
        splits.add(new StripeSplit(files, file, footer, stripe, scan));
      } else {
        scan.execution().count(Counter.ROW_GROUPS_SKIPPED, 1);
        scan.execution().count(Counter.ROW_GROUPS_SKIPPED_BY_BOUNDS, 1);
      }
    }
    return splits;
  }

  @Override
  public TableStatistics statistics(SourceFile file, List<Column> table) {
    OrcFooter footer = footer(file);
    List<TableStatistics> stripes = new ArrayList<>();
    for (OrcFooter.Stripe stripe : footer.stripes()) {
      stripes.add(
          new TableStatistics(
              stripe.rows(),
              table.stream()
                  .map(column -> new ColumnStatistics(footer.bounds(stripe, column), stripe.rows()))
                  .toList()));
    }
    return Estimates.combine(stripes, table.size());
  }

  private OrcFooter footer(SourceFile file) {
    return footers.get(
        file,
        key -> {
          try (RangedFile bytes = files.open(key)) {
            return OrcFooter.read(bytes);
          }
        });
  }

  private record StripeSplit(
      SourceFiles files, SourceFile file, OrcFooter footer, OrcFooter.Stripe stripe, FileScan scan)
      implements Split {
    @Override
    public long estimatedRows() {
      return stripe.rows();
    }

    @Override
    public Cursor<Chunk> open() {
      scan.execution().count(Counter.ROW_GROUPS_READ, 1);
      return new StripeCursor(files.open(file), footer, stripe, scan);
    }
  }
}
