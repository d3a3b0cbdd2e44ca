package io.halite.storage.ingest;

import io.halite.catalog.Workspace;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Expr;
import io.halite.engine.pipeline.PlanRunner;
import io.halite.engine.plan.Plan;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.segment.DataFile;
import io.halite.segment.KeptRows;
import io.halite.segment.KeptRows.Part;
import io.halite.storage.Storage;
import io.halite.storage.file.SourceFile;
import io.halite.storage.kept.KeptListings;
import io.halite.storage.parquet.ParquetWriter;
import io.halite.table.ExternalTable;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Reads a kept table's files and writes new ones, for the caller to commit. */
public record KeptStore(
    ExternalTable table, Storage storage, Workspace workspace, Execution execution) {
  /** For rows to follow these. */
  public KeptWriter newWriter(KeptRows rows) {
    return new KeptWriter(this, rows.nextRow());
  }

  /** Passes on the rows of a part that meet all the conjuncts. The caller holds a lease. */
  public void read(
      KeptRows rows,
      Part part,
      List<Integer> columns,
      List<Expr> conjuncts,
      Consumer<Batch> consumer) {
    SourceFile file = KeptListings.file(workspace.resolve(""), rows.id(), part);
    Plan scan =
        new Plan.Scan(
            storage.source(KeptListings.stored(table), List.of(file)), columns, conjuncts);
    try (Cursor<Batch> batches = PlanRunner.open(scan, execution)) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        consumer.accept(batch);
      }
    }
  }

  /** One file with the rows of some consecutive parts, under the numbers that they have. */
  Part join(KeptRows rows, List<Part> parts) {
    List<Integer> columns = IntStream.rangeClosed(0, table.columns().size()).boxed().toList();
    String path = newPath();
    try (ParquetWriter writer = create(path)) {
      parts.forEach(part -> read(rows, part, columns, List.of(), writer::write));
      long latest = parts.stream().mapToLong(Part::arrivedAt).max().orElseThrow();
      return new Part(finish(writer, path), parts.get(0).firstRow(), latest);
    }
  }

  String newPath() {
    return workspace.newTableFile("parquet");
  }

  ParquetWriter create(String path) {
    return new ParquetWriter(
        workspace.resolve(path), KeptListings.stored(table).columns(), List.of());
  }

  DataFile finish(ParquetWriter writer, String path) {
    ParquetWriter.WrittenFile file = writer.finish();
    workspace.sync(List.of(path));
    return new DataFile(path, file.rows(), file.bytes(), file.checksum(), 0, 1, List.of());
  }
}
