package io.halite.build;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.pipeline.Unnester;
import io.halite.engine.plan.Plan;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.model.ModelDefinition.JoinType;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.FlatTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/** Repeats each fact row, with its route, for the elements of the lists that a model unnests. */
final class FactUnnests {
  /** Stands among the flat table's columns for the one that holds the routes, which is last. */
  private static final int ROUTE = -1;

  private final List<FlatTable.Unnest> unnests;
  private final int batchSize;

  /** The flat table's numbers of the columns that rows have before each UNNEST, and after all. */
  private final List<List<Integer>> columns = new ArrayList<>();

  /** {@code used} are the flat table's columns that are read afterwards. */
  FactUnnests(FlatTable flat, BitSet used, int batchSize) {
    this.unnests = flat.unnests();
    this.batchSize = batchSize;
    BitSet needed = (BitSet) used.clone();
    for (int i = unnests.size(); i >= 0; i--) {
      if (i < unnests.size()) {
        Exprs.addColumns(unnests.get(i).rows().list(), needed);
      }
      int end = i == 0 ? flat.fact().width() : unnests.get(i - 1).rows().position().index() + 1;
      columns.add(0, needed.get(0, end).stream().boxed().toList());
    }
  }

  /** The columns that {@link Steps#apply} takes. */
  List<Integer> factColumns() {
    return columns.get(0);
  }

  /** One thread's operators. */
  final class Steps {
    private final List<Unnester> operators = new ArrayList<>();

    Steps() {
      for (int i = 0; i < unnests.size(); i++) {
        FlatTable.Unnest unnest = unnests.get(i);
        List<Integer> input = Lists.concat(columns.get(i), List.of(ROUTE));
        List<Integer> all =
            Lists.concat(input, Lists.map(unnest.rows().columns(), Expr.ColumnRef::index));
        Plan.Expansion expansion =
            new Plan.Expansion(
                unnest.type() == JoinType.LEFT ? Plan.JoinKind.LEFT : Plan.JoinKind.INNER,
                Exprs.remap(unnest.rows().list(), input::indexOf),
                List.of());
        List<Integer> outputs =
            Lists.map(Lists.concat(columns.get(i + 1), List.of(ROUTE)), all::indexOf);
        operators.add(new Unnester(expansion, input.size(), outputs, batchSize));
      }
    }

    void apply(RoutedRows facts, Consumer<RoutedRows> next) {
      if (operators.isEmpty()) {
        next.accept(facts);
        return;
      }
      Batch rows = facts.batch();
      long[] routes = new long[rows.size()];
      Arrays.setAll(routes, row -> facts.routes()[row]);
      Vector[] vectors = Arrays.copyOf(rows.columns(), rows.columns().length + 1);
      vectors[vectors.length - 1] = new LongVector(routes, null, routes.length);
      expand(0, new Batch(vectors, rows.size()), next);
    }

    private void expand(int step, Batch rows, Consumer<RoutedRows> next) {
      if (step == operators.size()) {
        int last = rows.columns().length - 1;
        long[] values = ((LongVector) rows.column(last)).values();
        int[] routes = new int[rows.size()];
        Arrays.setAll(routes, row -> (int) values[row]);
        next.accept(
            new RoutedRows(new Batch(Arrays.copyOf(rows.columns(), last), rows.size()), routes));
        return;
      }
      try (Cursor<Batch> batches = operators.get(step).apply(Cursor.of(rows))) {
        for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
          if (batch.size() > 0) {
            expand(step + 1, batch, next);
          }
        }
      }
    }
  }
}
