package io.halite.engine.expr;

import io.halite.engine.expr.kernel.OversizedBatch;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.Vector;
import io.halite.error.HaliteException;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a deterministic expression of one column once per entry of its dictionary, as soon as
 * enough rows have used that dictionary to repay the work.
 */
final class PerEntryEvaluator implements Evaluator {
  private static final int MOST_ENTRIES_PER_ROW = 2;

  private final Evaluator evaluator;
  private final int column;
  private @Nullable Vector dictionary;
  private @Nullable Vector results;
  private long rowsSeen;
  private boolean tried;

  PerEntryEvaluator(Evaluator evaluator, int column) {
    this.evaluator = evaluator;
    this.column = column;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Work is remembered by a dictionary's identity.
  public Vector evaluate(Batch input) {
    if (!(input.column(column) instanceof DictionaryVector coded)) {
      return evaluator.evaluate(input);
    }
    Vector entries = coded.dictionary();
    if (entries != dictionary) {
      dictionary = entries;
      results = null;
      rowsSeen = 0;
      tried = false;
    }
    rowsSeen += coded.size();
    if (!tried && entries.size() <= rowsSeen * MOST_ENTRIES_PER_ROW) {
      tried = true;
      results = attempt(entries);
    }
    return results == null
        ? evaluateOn(coded.flatten())
        : new DictionaryVector(coded.codes(), results, coded.size());
  }

  /** An error may come from an entry that no row uses, so only the rows can raise it. */
  private @Nullable Vector attempt(Vector entries) {
    try {
      return evaluateOn(entries).flatten();
    } catch (HaliteException | OversizedBatch e) {
      return null;
    }
  }

  private Vector evaluateOn(Vector values) {
    Vector[] columns = new Vector[column + 1];
    columns[column] = values;
    return evaluator.evaluate(new Batch(columns, values.size()));
  }
}
