package io.halite.engine.join;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.halite.engine.exec.SmallerBatches;
import io.halite.engine.expr.Evaluator;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr;
import io.halite.engine.plan.Plan.JoinKey;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Footprint;
import io.halite.engine.vector.Vector;
import io.halite.error.HaliteException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A join's table keeps its text keys as UTF-8 and may keep strings too, beside the rows' own. */
public final class KeyTexts {
  private static final int SAMPLE_ROWS = 64;

  /** The room that any key is given has this much for its text. */
  private static final int SHORT_KEY_BYTES = 72;

  private KeyTexts() {}

  /** About how much more heap these rows' keys take than short ones would. */
  public static long extraBytes(List<JoinKey> keys, Rows build) {
    long perRow = 0;
    for (JoinKey key : keys) {
      if (JoinTable.isText(key.build()) && build.batchCount() > 0) {
        Batch sample = sample(build.batch(build.batchCount() / 2));
        perRow += Math.max(0, distinctBytes(key.build(), sample) / sample.size() - SHORT_KEY_BYTES);
      }
    }
    return perRow * build.rowCount();
  }

  private static Batch sample(Batch batch) {
    int[] rows = new int[Math.min(SAMPLE_ROWS, batch.size())];
    Arrays.setAll(rows, i -> i * (batch.size() / rows.length));
    return batch.gather(rows, rows.length);
  }

  private static long distinctBytes(Expr key, Batch rows) {
    Evaluator evaluator = Evaluators.compile(key);
    Set<String> texts = new HashSet<>();
    try {
      SmallerBatches.forEach(rows, part -> addAll(evaluator.evaluate(part), texts));
    } catch (HaliteException failedKey) {
      return 0; // The join will test such a key pair by pair, and keep none.
    }
    long bytes = 0;
    for (String text : texts) {
      bytes += text.getBytes(UTF_8).length + Footprint.ofValue(text);
    }
    return bytes;
  }

  private static void addAll(Vector values, Set<String> texts) {
    for (int row = 0; row < values.size(); row++) {
      if (values.get(row) instanceof String text) {
        texts.add(text);
      }
    }
  }
}
