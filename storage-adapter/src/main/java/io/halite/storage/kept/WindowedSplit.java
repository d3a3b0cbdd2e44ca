package io.halite.storage.kept;

import io.halite.engine.plan.Split;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows of another split that lie within some windows, with their columns in another order.
 *
 * @param columns for each of {@code types}, its column in the other split, or -1 for NULL
 */
record WindowedSplit(Split inner, List<DataType> types, int[] columns, List<Window> windows)
    implements Split {
  @Override
  public long estimatedRows() {
    return inner.estimatedRows();
  }

  @Override
  public boolean enforces(int column) {
    return columns[column] >= 0 && inner.enforces(columns[column]);
  }

  @Override
  public Cursor<Chunk> open() {
    Cursor<? extends Chunk> chunks = inner.open();
    return new Cursor<>() {
      @Override
      public @Nullable Chunk next() {
        for (Chunk chunk = chunks.next(); chunk != null; chunk = chunks.next()) {
          Chunk inside = inside(chunk);
          if (inside.size() > 0) {
            return inside;
          }
        }
        return null;
      }

      @Override
      public void close() {
        chunks.close();
      }
    };
  }

  private Chunk inside(Chunk chunk) {
    // A chunk gives each column once, so those that the windows tested are kept.
    Map<Integer, Vector> tested = new HashMap<>();
    Selection all = Selection.all(chunk.size());
    Selection left = all;
    for (Window window : windows) {
      left = window.select(tested.computeIfAbsent(window.column(), c -> chunk.read(c, all)), left);
    }
    Selection kept = left;
    return new Chunk() {
      @Override
      public int size() {
        return kept.count();
      }

      @Override
      public Vector read(int column, Selection rows) {
        if (columns[column] < 0) {
          return VectorBuilder.constant(types.get(column), null, rows.count());
        }
        Vector known = tested.get(columns[column]);
        return known == null
            ? chunk.read(columns[column], kept.narrow(rows))
            : known.select(kept.narrow(rows));
      }
    };
  }
}
