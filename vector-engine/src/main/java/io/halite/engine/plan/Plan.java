package io.halite.engine.plan;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.sort.SortKey;
import io.halite.type.DataType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** A tree of operators with no parameter left in it. Expressions refer to an operator's input. */
public sealed interface Plan extends Serializable {
  List<DataType> types();

  List<Plan> inputs();

  /** An operator with one input. */
  sealed interface Unary extends Plan {
    Plan input();

    @Override
    default List<Plan> inputs() {
      return List.of(input());
    }

    @Override
    default List<DataType> types() {
      return input().types();
    }

    /** The same operator over other rows of the same types. */
    default Plan withInput(Plan input) {
      if (this instanceof Filter filter) {
        return new Filter(input, filter.conjuncts());
      }
      if (this instanceof Unnest unnest) {
        return new Unnest(input, unnest.expansion(), unnest.outputs());
      }
      if (this instanceof Project project) {
        return new Project(input, project.expressions());
      }
      if (this instanceof Aggregate aggregate) {
        return new Aggregate(input, aggregate.keys(), aggregate.calls(), aggregate.partial());
      }
      if (this instanceof Window window) {
        return new Window(input, window.partitionBy(), window.orderBy(), window.calls());
      }
      if (this instanceof Sort sort) {
        return new Sort(input, sort.keys(), sort.limit());
      }
      return this instanceof Limit limit
          ? new Limit(input, limit.offset(), limit.count())
          : new Shared(input);
    }
  }

  /** Some columns of the rows that pass the conjuncts. Both use the source's column numbers. */
  record Scan(Source source, List<Integer> columns, List<Expr> conjuncts) implements Plan {
    @Override
    public List<DataType> types() {
      List<DataType> all = source.types();
      List<DataType> types = new ArrayList<>(columns.size());
      for (int column : columns) {
        types.add(all.get(column));
      }
      return types;
    }

    @Override
    public List<Plan> inputs() {
      return List.of();
    }
  }

  /**
   * The rows on which every conjunct is true. Here, in a scan and in a join, a conjunct's error
   * counts only on a row that no other conjunct rejects, so their order never shows.
   */
  record Filter(Plan input, List<Expr> conjuncts) implements Unary {}

  /** One output column per expression. */
  record Project(Plan input, List<Expr> expressions) implements Unary {
    @Override
    public List<DataType> types() {
      return Exprs.types(expressions);
    }
  }

  /** Which rows a join yields. LEFT keeps the unmatched probe rows, and RIGHT the build rows. */
  enum JoinKind {
    INNER,
    LEFT,
    RIGHT,
    FULL,
    /** Each probe row that has a match, once. */
    SEMI,
    /** Each probe row that has none. */
    ANTI,
    /** Each build row that has a match, once. */
    RIGHT_SEMI,
    /** Each build row that has none. */
    RIGHT_ANTI;

    /** The kind that gives the same rows when the sides change places. */
    public JoinKind mirrored() {
      return switch (this) {
        case INNER, FULL -> this;
        case LEFT -> RIGHT;
        case RIGHT -> LEFT;
        case SEMI -> RIGHT_SEMI;
        case RIGHT_SEMI -> SEMI;
        case ANTI -> RIGHT_ANTI;
        case RIGHT_ANTI -> ANTI;
      };
    }
  }

  /**
   * An expression over each side, of one type.
   *
   * @param nullsEqual IS NOT DISTINCT FROM
   * @param lenient a pair on which the key fails matches, so that a later filter decides the error
   */
  record JoinKey(Expr probe, Expr build, boolean nullsEqual, boolean lenient)
      implements Serializable {
    public JoinKey(Expr probe, Expr build, boolean nullsEqual) {
      this(probe, build, nullsEqual, false);
    }

    public JoinKey mirrored() {
      return new JoinKey(/* probe= */ build, /* build= */ probe, nullsEqual, lenient);
    }

    public boolean canFail() {
      return Exprs.canFail(probe) || Exprs.canFail(build);
    }
  }

  /**
   * Holds {@code build} in a hash table and streams {@code probe} past it; with no keys, every pair
   * is tried. {@code conjuncts}, the rest of the condition, and {@code outputs} number the probe
   * side's columns first and the build side's after them.
   */
  record Join(
      JoinKind kind,
      Plan probe,
      Plan build,
      List<JoinKey> keys,
      List<Expr> conjuncts,
      List<Integer> outputs)
      implements Plan {
    @Override
    public List<DataType> types() {
      List<DataType> both = new ArrayList<>(probe.types());
      both.addAll(build.types());
      return outputs.stream().map(both::get).toList();
    }

    @Override
    public List<Plan> inputs() {
      return List.of(probe, build);
    }

    public Join withInputs(Plan otherProbe, Plan otherBuild) {
      return new Join(kind, otherProbe, otherBuild, keys, conjuncts, outputs);
    }
  }

  /**
   * How each row is paired with the elements of a list of its own.
   *
   * @param kind INNER, LEFT, SEMI or ANTI, as in a join of the row to those elements
   * @param conjuncts which elements count; over the row's columns, the element and its position
   */
  record Expansion(JoinKind kind, Expr list, List<Expr> conjuncts) implements Serializable {
    /** Of an element, and of its position, which counts from 1. */
    public List<DataType> types() {
      return List.of(list.type().element(), DataType.BIGINT);
    }
  }

  /** {@code outputs} number the input's columns, then the element, then its position. */
  record Unnest(Plan input, Expansion expansion, List<Integer> outputs) implements Unary {
    @Override
    public List<DataType> types() {
      List<DataType> all = new ArrayList<>(input.types());
      all.addAll(expansion.types());
      return outputs.stream().map(all::get).toList();
    }
  }

  /**
   * The keys and then the calls, a row per group, and one row even from no input if there are no
   * keys. If {@code partial}, each call yields its state, for a later call to merge, and a group
   * may have several rows.
   */
  record Aggregate(Plan input, List<Expr> keys, List<AggregateCall> calls, boolean partial)
      implements Unary {
    @Override
    public List<DataType> types() {
      List<DataType> types = Exprs.types(keys);
      for (AggregateCall call : calls) {
        types.add(partial ? call.function().stateType() : call.function().resultType());
      }
      return types;
    }
  }

  /** The input's columns and then the calls, in no promised order of rows. */
  record Window(
      Plan input, List<Integer> partitionBy, List<SortKey> orderBy, List<WindowCall> calls)
      implements Unary {
    @Override
    public List<DataType> types() {
      List<DataType> types = new ArrayList<>(input.types());
      calls.forEach(call -> types.add(call.type()));
      return types;
    }
  }

  /** The first {@code limit} rows in the order of the keys; {@code Long.MAX_VALUE} for all. */
  record Sort(Plan input, List<SortKey> keys, long limit) implements Unary {}

  /** At most {@code count} rows after the first {@code offset}, in the input's order. */
  record Limit(Plan input, long offset, long count) implements Unary {}

  /** The rows of every input, all of the same types. */
  record Union(List<Plan> inputs) implements Plan {
    @Override
    public List<DataType> types() {
      return inputs.get(0).types();
    }
  }

  /** The input's rows, computed once however many operators of the plan hold this same object. */
  record Shared(Plan input) implements Unary {}
}
