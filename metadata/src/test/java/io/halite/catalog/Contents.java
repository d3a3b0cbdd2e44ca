package io.halite.catalog;

import io.halite.model.Models;
import io.halite.segment.DataFile;
import io.halite.segment.Dataflow;
import io.halite.segment.Dataflow.FactFile;
import io.halite.segment.Granularity;
import io.halite.segment.LayoutFiles;
import io.halite.segment.Run;
import io.halite.segment.Segment;
import io.halite.segment.SegmentRange;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.table.FileVersion;
import io.halite.table.TableName;
import io.halite.table.View;
import io.halite.type.Bounds;
import io.halite.type.Bytes;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Contents for a catalog that use every part of the format. */
final class Contents {
  static final SegmentRange JANUARY = Granularity.MONTH.rangeOf(0);

  private Contents() {}

  static CatalogVersion define(CatalogVersion base) {
    List<Column> columns =
        List.of(
            new Column("Prix €", DataType.decimal(19, 2)),
            new Column("tags", DataType.array(DataType.TIMESTAMP_TZ)));
    return base.withSchema("Raw")
        .withRelation(
            new ExternalTable(
                new TableName("Raw", "Sales"),
                FileFormat.CSV,
                "in/*.csv",
                Map.of("header", "false"),
                columns))
        .withRelation(new View(TableName.of("v"), "SELECT 1"))
        .withModel(Models.compile("'indexes': [{'dimensions': ['a'], 'shard_by': ['a']}]"));
  }

  static Dataflow dataflow(String path) {
    FileVersion source = new FileVersion("a.csv", 12, 1_700_000_000_123_456_789L, null);
    List<Bounds> bounds =
        List.of(
            new Bounds("1", "😀", true, true),
            new Bounds(Long.MIN_VALUE, BigInteger.TEN.pow(37), false, true),
            new Bounds(-0.0, Double.NaN, false, true),
            new Bounds(new Bytes(new byte[] {0, -1}), null, false, true),
            Bounds.EMPTY);
    Run run =
        new Run(
            "model",
            List.of(source),
            List.of(new Run.Lookup("s", true, false)),
            null,
            true,
            "7",
            new Bounds(19700101L, 19700131L, false, true),
            Bounds.UNKNOWN,
            Map.of(1, new Bounds(1L, 5L, true, true)),
            Map.of(
                1L,
                new LayoutFiles(
                    "layout", List.of(new DataFile(path, 7, 100, 4_000_000_000L, 1, 2, bounds)))));
    return new Dataflow(
        "model",
        List.of(new FactFile(source, List.of(JANUARY, SegmentRange.NULLS))),
        List.of(new Segment(JANUARY, List.of(run), false)),
        List.of(),
        Map.of());
  }

  /** Writes a data file and commits it as the model's only one. */
  static Path build(Catalog catalog) throws IOException {
    try (Workspace workspace = catalog.newWorkspace("m")) {
      String path = workspace.newFile(JANUARY, "1.parquet");
      Path file = Files.writeString(workspace.resolve(path), "rows");
      workspace.sync(List.of(path));
      catalog.commit(version -> version.withDataflow("m", dataflow(path)));
      return file;
    }
  }
}
