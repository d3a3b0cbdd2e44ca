package io.halite.build;

import io.halite.engine.pipeline.PlanRunner;
import io.halite.engine.plan.Plan;
import io.halite.engine.spill.BatchCodec;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.model.LayoutEntity;
import io.halite.segment.DataFile;
import java.io.DataInputStream;
import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;

/** Rows that wait in the staging folder for a task. */
sealed interface StagedRows extends Serializable {
  /** About how much heap they take. */
  long bytes();

  void forEach(TaskSite site, Consumer<Batch> consumer);

  /** Batches as a task wrote them. */
  record Block(Extent extent, long rows, long bytes) implements StagedRows {
    @Override
    public void forEach(TaskSite site, Consumer<Batch> consumer) {
      if (rows == 0) {
        return;
      }
      extent.read(
          site.staging(),
          input -> {
            DataInputStream frames = new DataInputStream(input);
            for (long left = extent.length(); left > 0; ) {
              site.execution().checkCancelled();
              byte[] frame = new byte[frames.readInt()];
              frames.readFully(frame);
              left -= Integer.BYTES + frame.length;
              consumer.accept(BatchCodec.decode(frame));
            }
          });
    }
  }

  /** A file of a built layout, whose rows come with their index's order of columns. */
  record LayoutFile(LayoutEntity layout, StagedFile staged) implements StagedRows {
    @Override
    public long bytes() {
      DataFile file = staged.file();
      return file.bytes() + file.rows() * Long.BYTES * file.bounds().size();
    }

    @Override
    public void forEach(TaskSite site, Consumer<Batch> consumer) {
      Plan scan = Layers.scan(site.model(), layout, List.of(site.fetch(staged)), site.storage());
      try (Rows rows = PlanRunner.store(scan, site.execution())) {
        rows.forEach(consumer);
      }
    }
  }
}
