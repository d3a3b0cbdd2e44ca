package io.halite.build;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Evaluator;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.plan.Source;
import io.halite.engine.plan.Split;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.planner.leaves.UsedLeaves;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.FlatTable;
import io.halite.planner.model.ResolvedModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Reads only those leaves of the fact table's nested columns that a build uses. The rest is NULL.
 */
final class FactLeaves {
  private final FlatTable.Member fact;
  private final List<Integer> columns;
  private final List<Source.Member> members = new ArrayList<>();

  /** {@code columns} are the fact table's that are read, in order. */
  FactLeaves(ResolvedModel model, List<Expr> inputs, List<Integer> columns) {
    this.fact = model.fact();
    this.columns = columns;
    UsedLeaves used = new UsedLeaves();
    model.flat().unnests().forEach(unnest -> used.add(unnest.rows()));
    model.flat().lookups().forEach(lookup -> used.add(lookup.on()));
    used.add(model.flat().filter()).add(inputs);
    if (model.partitioning() != null) {
      used.add(model.partitioning().expressions());
    }
    columns.forEach(
        column ->
            members.add(new Source.Member(column, List.of(), used.shape(fact.column(column)))));
  }

  /** Splits whose columns have the table's numbers and types. */
  List<Split> splits(Source files, Execution execution) {
    boolean spares =
        members.stream()
            .anyMatch(member -> !member.type().equals(fact.column(member.column()).type()));
    Source narrow = spares ? files.narrow(members) : null;
    if (narrow == null) {
      return files.splits(columns, Map.of(), execution);
    }
    return Lists.map(
        narrow.splits(Lists.map(columns, columns::indexOf), Map.of(), execution), Widened::new);
  }

  private final class Widened implements Split {
    private final Split narrow;

    Widened(Split narrow) {
      this.narrow = narrow;
    }

    @Override
    public long estimatedRows() {
      return narrow.estimatedRows();
    }

    @Override
    public Cursor<Chunk> open() {
      List<Evaluator> casts =
          Lists.map(
              members,
              member ->
                  Evaluators.compile(
                      UsedLeaves.widen(
                          new ColumnRef(0, member.type()), fact.column(member.column()).type())));
      return Cursor.map(narrow.open(), chunk -> new WidenedChunk(chunk, columns, casts));
    }
  }

  private record WidenedChunk(Chunk narrow, List<Integer> columns, List<Evaluator> casts)
      implements Chunk {
    @Override
    public int size() {
      return narrow.size();
    }

    @Override
    public Vector read(int column, Selection rows) {
      int member = columns.indexOf(column);
      return casts
          .get(member)
          .evaluate(new Batch(new Vector[] {narrow.read(member, rows)}, rows.count()));
    }
  }
}
