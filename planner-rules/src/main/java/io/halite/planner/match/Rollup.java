package io.halite.planner.match;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.expr.Expr;
import java.util.List;

/**
 * A call over a layout's rows that gives the state of one of the query's calls, or of its stored
 * form.
 *
 * @param call reads stored measures, and expressions of the query that must turn out to be
 *     dimensions
 * @param skipped arithmetic that the query does on each row and this call does not. It serves only
 *     runs whose bounds prove that none of it would have failed
 */
public record Rollup(AggregateCall call, List<Expr.Call> skipped) {}
