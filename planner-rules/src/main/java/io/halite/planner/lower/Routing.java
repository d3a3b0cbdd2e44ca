package io.halite.planner.lower;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.expr.Expr;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Relation;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Decides where a block's rows come from. */
public interface Routing {
  /**
   * One share of an aggregate's input. Its keys and calls stand for the aggregate's, in order, and
   * the calls of all parts yield states that merge.
   */
  record Part(Block block, List<Expr> keys, List<AggregateCall> calls) {}

  /** At least one part. {@code bind} puts this run's values in place of parameters. */
  List<Part> route(Relation.Group group, UnaryOperator<Expr> bind);

  /** A block's rows from a table index, and how to write the demand's expressions over them. */
  record Detail(Block block, UnaryOperator<Expr> rewrite) {}

  /** Whether any of the query's tables has one. */
  boolean hasTableIndexes();

  /** The same rows with just the demand's columns, from a table index; null if none suits. */
  @Nullable Block routeColumns(Block block, Demand demand, UnaryOperator<Expr> bind);

  /** Null unless a table index suits, and one stores an expression of the demand's. */
  @Nullable Detail routeExpressions(Block block, Demand demand, UnaryOperator<Expr> bind);

  /** Fails unless the table's files hold all of its rows that pass the conjuncts. */
  void checkScan(Relation.Table table, List<Expr> conjuncts);
}
