package io.halite.engine.expr;

import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Sieve;
import io.halite.engine.vector.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the rows on which every conjunct is true. A conjunct's error counts only on a row that no
 * other rejects. It learns the best order from the rows it sees, so each thread has its own.
 */
public final class RowFilter {
  private static final int CHUNKS_BETWEEN_SORTS = 8;

  private final List<FilterStep> steps = new ArrayList<>();
  private int chunks;

  public RowFilter(List<Expr> conjuncts) {
    // Safe conditions on the same columns become one step: one range, or one dictionary pass.
    Map<BitSet, List<Expr>> safe = new LinkedHashMap<>();
    for (Expr conjunct : Exprs.conjuncts(Exprs.and(conjuncts))) {
      if (Exprs.canFail(conjunct)) {
        steps.add(new FilterStep(conjunct, true));
      } else {
        safe.computeIfAbsent(Exprs.columns(conjunct), key -> new ArrayList<>()).add(conjunct);
      }
    }
    for (List<Expr> group : safe.values()) {
      steps.add(new FilterStep(Exprs.and(group), false));
    }
    sortSteps();
  }

  public Selection select(Batch batch) {
    return run(batch, new BitSet(), new Vector[batch.columns().length]);
  }

  /** The given columns of the rows that pass. Each column is decoded once, for rows still alive. */
  public Batch apply(Chunk chunk, List<Integer> columns) {
    BitSet wanted = new BitSet();
    for (int column : columns) {
      wanted.set(column);
    }
    int width = wanted.length();
    for (FilterStep step : steps) {
      width = Math.max(width, step.columns().length());
    }
    Vector[] decoded = new Vector[width];
    Selection alive = run(chunk, wanted, decoded);
    read(chunk, wanted, alive, decoded);
    Vector[] output = new Vector[columns.size()];
    for (int i = 0; i < output.length; i++) {
      output[i] = decoded[columns.get(i)];
    }
    return new Batch(output, alive.count());
  }

  /** Leaves in {@code decoded} the passing rows of each wanted column that a step has read. */
  private Selection run(Chunk chunk, BitSet wanted, Vector[] decoded) {
    if (++chunks % CHUNKS_BETWEEN_SORTS == 2) {
      sortSteps();
    }
    Selection alive = Selection.all(chunk.size());
    RowErrors errors = new RowErrors(chunk.size());
    for (int i = 0; i < steps.size() && alive.count() > 0; i++) {
      FilterStep step = steps.get(i);
      int first = step.columns().nextSetBit(0);
      Sieve.Sifted sifted =
          step.siftsText() && decoded[first] == null && !(chunk instanceof Batch)
              ? step.sift(chunk, alive)
              : null;
      Selection passed;
      if (sifted == null) {
        read(chunk, step.columns(), alive, decoded);
        passed = step.select(new Batch(decoded, alive.count()), errors.among(alive));
      } else {
        passed = sifted.passed();
      }
      alive = alive.narrow(passed);
      for (int column = 0; column < decoded.length; column++) {
        if (decoded[column] != null && (wanted.get(column) || isReadAfter(i, column))) {
          decoded[column] = decoded[column].select(passed);
        }
      }
      if (sifted != null) {
        decoded[first] = sifted.values();
      }
    }
    errors.raiseAnyOf(alive);
    return alive;
  }

  private boolean isReadAfter(int step, int column) {
    for (int i = step + 1; i < steps.size(); i++) {
      if (steps.get(i).columns().get(column)) {
        return true;
      }
    }
    return false;
  }

  private static void read(Chunk chunk, BitSet columns, Selection rows, Vector[] decoded) {
    for (int i = columns.nextSetBit(0); i >= 0; i = columns.nextSetBit(i + 1)) {
      if (decoded[i] == null) {
        decoded[i] = chunk.read(i, rows);
      }
    }
  }

  private void sortSteps() {
    steps.sort(Comparator.comparingDouble(FilterStep::rank));
  }
}
