package io.halite.engine.pipeline;

import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.ConstantVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Sieve;
import io.halite.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Drops from a scan's chunks the rows that joins above would drop, before the other columns are
 * decoded. The most selective test goes first. One that does not pay rests for a while and is then
 * tried again, since a sorted file may be selective only in parts. A key is not decoded at all
 * where its join would make the same of every value that it may have.
 */
final class KeyFilter {
  private static final int CHUNKS_PER_REVIEW = 4;
  private static final int REVIEWS_OF_REST = 16;
  private static final double UNSELECTIVE = 0.75;

  /** The scan's own conjuncts should go first if they keep this many times fewer rows. */
  private static final int OUTDONE = 16;

  private static final class Test {
    final int column;
    final Sieve sieve;
    final Share passed = new Share();
    int rest;

    private final @Nullable Predicate<Vector> alike;
    private @Nullable Vector possible;

    /** One value that will do for all the present chunk's rows, if there is one. */
    @Nullable Vector standIn;

    Test(PushedKeys pushed) {
      column = pushed.column();
      sieve = pushed.keys().newTest();
      alike = pushed.alike();
    }

    @SuppressWarnings("ReferenceEquality") // Work per entry is remembered by identity.
    void findStandIn(Chunk chunk) {
      Vector values = alike == null ? null : chunk.possibleValues(column);
      if (alike != null && values != possible) {
        possible = values;
        standIn = values != null && alike.test(values) ? values.gather(new int[1], 1) : null;
      }
    }
  }

  /** The share of rows that have passed something, weighted to the recent ones. */
  private static final class Share {
    private double seen = 1;
    private double kept = 0.5;

    void count(int rows, int passed) {
      seen = seen * 0.875 + rows;
      kept = kept * 0.875 + passed;
    }

    double value() {
      return kept / seen;
    }
  }

  private final List<Test> tests = new ArrayList<>();
  private final Share passedConjuncts = new Share();
  private final int width;
  private int chunks;

  KeyFilter(List<PushedKeys> pushed) {
    int columns = 0;
    for (PushedKeys keys : pushed) {
      tests.add(new Test(keys));
      columns = Math.max(columns, keys.column() + 1);
    }
    width = columns;
  }

  /** The chunk less some of its rows that cannot match. */
  Chunk apply(Chunk chunk) {
    if (tests.isEmpty()) {
      return chunk;
    }
    if (++chunks % CHUNKS_PER_REVIEW == 0) {
      review();
    }
    Narrowed narrowed = new Narrowed(chunk, width);
    for (Test test : tests) {
      test.findStandIn(chunk);
      int rows = narrowed.size();
      if (test.standIn != null) {
        narrowed.decoded[test.column] = new ConstantVector(test.standIn, rows);
      } else if (test.rest == 0 && rows > 0) {
        narrowed.keep(test.column, test.sieve);
        test.passed.count(rows, narrowed.size());
      }
    }
    return narrowed;
  }

  /** Learns how the scan's own conjuncts did on the rows left to them. */
  void observeConjuncts(int rows, int passed) {
    passedConjuncts.count(rows, passed);
  }

  private void review() {
    tests.sort(Comparator.comparingDouble(test -> test.passed.value()));
    double worthwhile = Math.min(UNSELECTIVE, OUTDONE * passedConjuncts.value());
    for (Test test : tests) {
      if (test.rest > 0) {
        test.rest--;
      } else if (test.passed.value() > worthwhile) {
        test.rest = REVIEWS_OF_REST;
      }
    }
  }

  /** Some rows of a chunk, with the columns that were decoded to choose them. */
  private static final class Narrowed implements Chunk {
    private final Chunk chunk;
    private final Vector[] decoded;
    private Selection alive;

    Narrowed(Chunk chunk, int width) {
      this.chunk = chunk;
      decoded = new Vector[width];
      alive = Selection.all(chunk.size());
    }

    void keep(int tested, Sieve sieve) {
      Sieve.Sifted sifted = sift(tested, Selection.all(size()), sieve);
      alive = alive.narrow(sifted.passed());
      for (int column = 0; column < decoded.length; column++) {
        if (column != tested && decoded[column] != null) {
          decoded[column] = decoded[column].select(sifted.passed());
        }
      }
      decoded[tested] = sifted.values();
    }

    @Override
    public int size() {
      return alive.count();
    }

    @Override
    public Vector read(int column, Selection rows) {
      return column < decoded.length && decoded[column] != null
          ? decoded[column].select(rows)
          : chunk.read(column, alive.narrow(rows));
    }

    @Override
    public Sieve.Sifted sift(int column, Selection rows, Sieve sieve) {
      return column < decoded.length && decoded[column] != null
          ? Chunk.super.sift(column, rows, sieve)
          : chunk.sift(column, alive.narrow(rows), sieve);
    }
  }
}
