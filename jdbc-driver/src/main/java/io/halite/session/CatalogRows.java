package io.halite.session;

import static io.halite.session.result.Columns.count;
import static io.halite.session.result.Columns.text;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import io.halite.catalog.CatalogVersion;
import io.halite.catalog.HistoryStore;
import io.halite.model.DataModel;
import io.halite.model.IndexEntity;
import io.halite.model.LayoutEntity;
import io.halite.model.ModelDefinition;
import io.halite.segment.DataFile;
import io.halite.segment.Dataflow;
import io.halite.segment.KeptRows;
import io.halite.segment.LayoutFiles;
import io.halite.session.result.ListedTable;
import io.halite.session.result.Result;
import io.halite.table.ExternalTable;
import io.halite.table.Relation;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The system tables that the catalog alone can fill. */
final class CatalogRows {
  /** SHOW TABLES leaves out those after these, which only kept tables fill. */
  static final int LISTED_TABLE_COLUMNS = 5;

  static final List<Column> TABLE_COLUMNS =
      List.of(
          text("schema_name"),
          text("table_name"),
          text("table_type"),
          text("format"),
          text("location"),
          count("row_count"),
          new Column("refreshed_at", DataType.TIMESTAMP_TZ),
          new Column("age_seconds", DataType.DOUBLE),
          text("position"),
          text("error"));

  static final List<Column> MODEL_COLUMNS =
      List.of(
          text("model"),
          text("fact"),
          text("partition_column"),
          count("dimensions"),
          count("measures"),
          count("layouts"),
          count("segments"),
          count("bytes"));

  static final List<Column> LAYOUT_COLUMNS =
      List.of(
          text("model"),
          count("layout_id"),
          count("index_id"),
          text("dimensions"),
          text("measures"),
          text("shard_by"),
          count("row_count"),
          count("bytes"),
          count("hits"),
          text("kind"),
          text("sort_by"),
          text("partition_by"),
          text("bloom"),
          text("defined_by"));

  private CatalogRows() {}

  static List<List<@Nullable Object>> tables(CatalogVersion version, Path folder, long now) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Relation relation : version.relations()) {
      ExternalTable table = relation instanceof ExternalTable external ? external : null;
      KeptRows kept = version.kept().get(relation.name());
      rows.add(
          Result.row(
              relation.name().schema(),
              relation.name().name(),
              (table == null ? ListedTable.Kind.VIEW : ListedTable.Kind.TABLE).label(),
              table == null ? null : table.format().name(),
              table == null ? null : table.fullLocation(folder),
              kept == null ? null : kept.rowCount(),
              kept == null ? null : kept.refreshedAt(),
              kept == null ? null : Math.max(0, now - kept.refreshedAt()) / 1e6,
              kept == null || kept.position().isEmpty()
                  ? null
                  : Joiner.on(", ").withKeyValueSeparator("=").join(kept.position()),
              kept == null ? null : kept.failure()));
    }
    return rows;
  }

  static List<List<@Nullable Object>> models(CatalogVersion version) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (DataModel model : version.models()) {
      Dataflow dataflow = version.dataflow(model.name());
      ModelDefinition.Partition partition = model.definition().partition();
      rows.add(
          Result.row(
              model.name(),
              model.definition().fact().toString(),
              partition == null ? null : partition.column(),
              model.dimensions().size(),
              model.measures().size(),
              model.indexPlan().layouts().size(),
              dataflow.segments().size(),
              DataFile.totalBytes(dataflow.dataFiles())));
    }
    return rows;
  }

  static List<List<@Nullable Object>> layouts(CatalogVersion version, Map<String, Long> hits) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (DataModel model : version.models()) {
      for (LayoutEntity layout : model.indexPlan().layouts()) {
        IndexEntity index = model.indexPlan().indexOf(layout);
        List<LayoutFiles> built = built(version, model, layout);
        rows.add(
            Result.row(
                model.name(),
                layout.id(),
                index.id(),
                names(model, layout.dimensions()),
                measureNames(model, index),
                names(model, layout.shardBy()),
                built.stream().mapToLong(LayoutFiles::rows).sum(),
                built.stream().mapToLong(LayoutFiles::bytes).sum(),
                hits.getOrDefault(HistoryStore.layoutKey(model.id(), layout.id()), 0L),
                index.isTable() ? "table" : "aggregate",
                names(model, layout.order()),
                names(model, layout.partitionBy()),
                names(model, layout.bloom()),
                author(model.indexPlan().isAdvised(layout))));
      }
    }
    return rows;
  }

  static String author(boolean advised) {
    return advised ? "advisor" : "person";
  }

  static List<LayoutFiles> built(CatalogVersion version, DataModel model, LayoutEntity layout) {
    return version.dataflow(model.name()).segments().stream()
        .flatMap(segment -> segment.runs().stream())
        .map(run -> run.layouts().get(layout.id()))
        .filter(Objects::nonNull)
        .toList();
  }

  static String measureNames(DataModel model, IndexEntity index) {
    return index.measures().stream().map(id -> model.measure(id).name()).collect(joining(", "));
  }

  static String names(DataModel model, List<Integer> dimensions) {
    return dimensions.stream().map(id -> model.dimension(id).name()).collect(joining(", "));
  }
}
