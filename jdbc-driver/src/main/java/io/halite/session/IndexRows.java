package io.halite.session;

import static io.halite.session.result.Columns.count;
import static io.halite.session.result.Columns.text;

import io.halite.catalog.CatalogVersion;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.model.DataModel;
import io.halite.model.LayoutEntity;
import io.halite.segment.BloomIndex;
import io.halite.segment.DataFile;
import io.halite.segment.LayoutFiles;
import io.halite.session.result.Result;
import io.halite.storage.Storage;
import io.halite.storage.file.SourceFile;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code sys.indexes}, which lists every kind, and {@code sys.bloom_indexes}. */
final class IndexRows {
  static final List<Column> COLUMNS =
      List.of(text("index_name"), text("kind"), text("owner"), text("columns"), count("bytes"));

  static final List<Column> BLOOM_COLUMNS =
      List.of(
          text("index_name"),
          text("schema_name"),
          text("table_name"),
          text("column_name"),
          new Column("fpp", DataType.DOUBLE),
          count("files_indexed"),
          count("files_pending"),
          count("filters"),
          count("bytes"),
          text("defined_by"));

  private IndexRows() {}

  static List<List<@Nullable Object>> all(CatalogVersion version) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (BloomIndex index : version.indexes()) {
      rows.add(
          Result.row(
              index.name(), "bloom", index.table().toString(), index.columnText(), bytes(index)));
    }
    for (DataModel model : version.models()) {
      for (LayoutEntity layout : model.indexPlan().layouts()) {
        rows.add(
            Result.row(
                "layout " + layout.id(),
                model.indexPlan().indexOf(layout).isTable() ? "table" : "aggregate",
                model.name(),
                CatalogRows.names(model, layout.dimensions()),
                CatalogRows.built(version, model, layout).stream()
                    .mapToLong(LayoutFiles::bytes)
                    .sum()));
      }
    }
    return rows;
  }

  static List<List<@Nullable Object>> bloom(CatalogVersion version, Storage storage) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (BloomIndex index : version.indexes()) {
      Long indexed;
      Long pending;
      try {
        index.files().forEach(storage::checkIndexFile);
        List<SourceFile> files = storage.list(version.table(index.table()).orElseThrow(), version);
        indexed =
            files.stream().filter(file -> storage.bloomIndexes().find(index, file) != null).count();
        pending = files.size() - indexed;
      } catch (HaliteException unlisted) {
        if (unlisted.code() == ErrorCode.CANCELLED) {
          throw unlisted;
        }
        // One table's missing folder must not hide the other tables' indexes.
        indexed = null;
        pending = null;
      }
      rows.add(
          Result.row(
              index.name(),
              index.table().schema(),
              index.table().name(),
              index.columnText(),
              index.fpp(),
              indexed,
              pending,
              index.parts().stream()
                  .flatMap(part -> part.sources().stream())
                  .mapToLong(source -> source.filters().size())
                  .sum(),
              bytes(index),
              CatalogRows.author(index.advised())));
    }
    return rows;
  }

  static long bytes(BloomIndex index) {
    return DataFile.totalBytes(index.files());
  }
}
