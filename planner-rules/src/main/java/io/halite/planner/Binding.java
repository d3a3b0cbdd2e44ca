package io.halite.planner;

import io.halite.catalog.CatalogVersion;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.expr.Expr.Parameter;
import io.halite.engine.expr.Simplifier;
import io.halite.error.ErrorCode;
import io.halite.planner.lower.Lowering;
import io.halite.planner.lower.Scans;
import io.halite.planner.route.CubeStates;
import io.halite.planner.route.Router;
import io.halite.type.DataType;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/** One run of a prepared query: the version and files that it sees, and its parameters by index. */
record Binding(
    PreparedQuery query,
    CatalogVersion version,
    CubeStates states,
    Scans scans,
    List<Literal> parameters,
    long nowMicros)
    implements IntFunction<Literal> {
  @Override
  public Literal apply(int index) {
    if (index == Parameter.NOW) {
      return new Literal(nowMicros, DataType.TIMESTAMP_TZ);
    }
    if (index >= parameters.size()) {
      throw ErrorCode.UNDEFINED_PARAMETER.error("Parameter " + (index + 1) + " has no value");
    }
    return parameters.get(index);
  }

  Router newRouter() {
    return new Router(query.matches, version, states, scans);
  }

  /** Routes and lowers the query with the values in place. */
  BoundQuery plan() {
    return plan(newRouter(), expr -> Simplifier.bind(expr, this));
  }

  BoundQuery plan(Router router, UnaryOperator<Expr> binder) {
    return new BoundQuery(
        Lowering.lower(query.select, scans, router, binder), scans, router.routes());
  }

  /** The same run on the same files, with nothing noted of what it reads. */
  Binding again() {
    return new Binding(query, version, states, scans.again(), parameters, nowMicros);
  }
}
