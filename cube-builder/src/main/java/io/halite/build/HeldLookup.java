package io.halite.build;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Operator;
import io.halite.engine.expr.Expr;
import io.halite.engine.join.HashJoin;
import io.halite.engine.plan.MemorySource;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Plan.JoinKey;
import io.halite.engine.plan.Plan.JoinKind;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Batches;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.KeyCodes;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A lookup in memory, which fact rows stream past. */
final class HeldLookup implements LookupJoin {
  /** What the join adds to each row of a lookup. */
  static final long BYTES_PER_ROW = 32;

  private final Execution execution;

  private final HashJoin join;
  private final int batchSize;
  private final int inputWidth;
  private final boolean inner;

  private final CarriedColumns carriedColumns;
  private final List<Expr> probeKey;

  /** The {@link KeyCodes code} of each lookup row's key. */
  private final long[] codeOfRow;

  /** {@code carried} lists the lookup's columns that are added to each row. */
  HeldLookup(
      Condition condition,
      List<DataType> inputTypes,
      List<DataType> lookupTypes,
      List<Batch> lookup,
      int[] carried,
      Execution execution) {
    this.execution = execution;
    batchSize = execution.batchSize();
    inputWidth = inputTypes.size();
    inner = condition.kind() == JoinKind.INNER;
    probeKey = Lists.map(condition.keys(), JoinKey::probe);
    codeOfRow = new long[Batches.rowCount(lookup)];
    KeyCodes keyCodes = new KeyCodes(Lists.map(condition.keys(), JoinKey::build));
    int done = 0;
    for (Batch batch : lookup) {
      System.arraycopy(keyCodes.of(batch), 0, codeOfRow, done, batch.size());
      done += batch.size();
    }
    List<DataType> types = Arrays.stream(carried).mapToObj(lookupTypes::get).toList();
    carriedColumns =
        new CarriedColumns(types, Lists.map(lookup, batch -> batch.project(carried)), execution);
    List<Integer> outputs = new ArrayList<>(IntStream.rangeClosed(0, inputWidth).boxed().toList());
    outputs.add(inputWidth + 1 + lookupTypes.size());
    Plan.Join plan =
        new Plan.Join(
            condition.kind(),
            withNumbers(inputTypes),
            withNumbers(lookupTypes),
            condition.keys(),
            condition.conjuncts(),
            outputs);
    // The one lookup column that the join yields is there for its codes, which are row numbers.
    long[] zeros = new long[batchSize];
    join =
        HashJoin.of(plan, Lists.map(lookup, batch -> LookupJoin.append(batch, zeros)), execution);
  }

  private static Plan withNumbers(List<DataType> types) {
    return new MemorySource(LookupJoin.withNumbers(types), List.of()).scan();
  }

  CarriedColumns carriedColumns() {
    return carriedColumns;
  }

  @Override
  public Probe newProbe() {
    return new Streaming();
  }

  private final class Streaming extends Probe {
    private final KeyCodes keyCodes = new KeyCodes(probeKey);
    private final Operator operator = join.newProbe();
    private final long[] rowNumbers = IntStream.range(0, batchSize).asLongStream().toArray();
    private final int[] matches = new int[batchSize];
    private final int[] missed = new int[batchSize];

    Streaming() {
      super(() -> new SeenKeys(codeOfRow, execution));
    }

    @Override
    void apply(RoutedRows input, Consumer<RoutedRows> next) {
      int size = input.batch().size();
      boolean oneRoute = input.hasOneRoute();
      boolean matchedInOrder = false;
      try (Cursor<Batch> pairs =
          operator.apply(Cursor.of(LookupJoin.append(input.batch(), rowNumbers)))) {
        for (Batch batch = pairs.next(); batch != null; batch = pairs.next()) {
          if (isEveryRowOnce(batch, size)) {
            matchedInOrder = true;
            if (oneRoute) {
              keysOf(input.routes()[0]).addMatches(lookupRows(batch), size);
            } else {
              SeenKeys.addMatches(lookupRows(batch), input.routes(), size, this);
            }
            next.accept(new RoutedRows(withCarried(batch), input.routes()));
          } else if (batch.size() > 0) {
            next.accept(
                new RoutedRows(withCarried(batch), noteMatches(batch, input.routes(), oneRoute)));
          }
        }
      }
      if (!matchedInOrder) {
        noteMisses(input);
      }
    }

    private void noteMisses(RoutedRows input) {
      int size = input.batch().size();
      int misses = 0;
      for (int row = 0; row < size; row++) {
        if (matches[row] == 0) {
          missed[misses++] = row;
        } else if (matches[row] > 1) {
          keysOf(input.routes()[row]).addSurplusRows(matches[row] - 1L);
        }
      }
      Arrays.fill(matches, 0, size, 0);
      if (misses > 0) {
        input
            .select(Selection.of(missed, misses, size))
            .splitCodes(
                keyCodes,
                (codes, route) -> {
                  keysOf(route).addCodes(codes);
                  keysOf(route).markUnmatched();
                });
      }
    }

    /** An inner join passes on the very row numbers only if each row has exactly one match. */
    private boolean isEveryRowOnce(Batch pairs, int inputSize) {
      return inner
          && pairs.size() == inputSize
          && pairs.column(inputWidth) instanceof LongVector numbers
          && numbers.values() == rowNumbers;
    }

    private int[] lookupRows(Batch pairs) {
      return ((DictionaryVector) pairs.column(inputWidth + 1)).codes();
    }

    /** Returns the pairs' routes. */
    private int[] noteMatches(Batch pairs, int[] inputRoutes, boolean oneRoute) {
      int size = pairs.size();
      long[] inputRows = ((LongVector) pairs.column(inputWidth).flatten()).values();
      int[] lookupRows = lookupRows(pairs);
      int noMatch = codeOfRow.length;
      int[] routes = new int[size];
      if (oneRoute) {
        Arrays.fill(routes, inputRoutes[0]);
        keysOf(inputRoutes[0]).addMatches(lookupRows, size);
      } else {
        for (int i = 0; i < size; i++) {
          routes[i] = inputRoutes[(int) inputRows[i]];
          if (lookupRows[i] != noMatch) {
            keysOf(routes[i]).addMatch(lookupRows[i]);
          }
        }
      }
      for (int i = 0; i < size; i++) {
        matches[(int) inputRows[i]] += lookupRows[i] == noMatch ? 0 : 1;
      }
      return routes;
    }

    private Batch withCarried(Batch pairs) {
      Vector[] columns = Arrays.copyOf(pairs.columns(), inputWidth + carriedColumns.width());
      carriedColumns.fill(lookupRows(pairs), pairs.size(), columns, inputWidth);
      return new Batch(columns, pairs.size());
    }
  }
}
