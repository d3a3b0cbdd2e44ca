package io.halite.engine.expr;

import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.kernel.TupleSetKernel;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Whether some values equal one of a list of tuples, field by field. The arguments are {@code
 * width} runs of one length and one type each: a value, then that field of every tuple.
 */
public record TupleIn(int width) implements ScalarFunction {
  /** The test, with the IN list that it implies for each field, by which files can be pruned. */
  public static Expr of(int width, List<Expr> arguments) {
    TupleIn function = new TupleIn(width);
    Call call =
        new Call(
            function,
            arguments.stream().map(IntervalFunction::comparable).toList(),
            DataType.BOOLEAN);
    List<Expr> tests = new ArrayList<>(List.of(call));
    for (int field = 0; field < width; field++) {
      List<Expr> run = function.run(call, field);
      if (run.stream().allMatch(Repeats::isRepeatable)) {
        tests.add(new Call(Comparison.IN, run, DataType.BOOLEAN));
      }
    }
    return Exprs.and(tests);
  }

  private List<Expr> run(Call call, int field) {
    int length = call.arguments().size() / width;
    return call.arguments().subList(field * length, (field + 1) * length);
  }

  @Override
  public String name() {
    return "TUPLE_IN_" + width;
  }

  /** Tuples of constants are hashed, and any other is compared on its own. */
  @Override
  public Evaluator compile(Call call) {
    List<Expr> values = new ArrayList<>();
    List<List<Object>> fields = new ArrayList<>();
    for (int field = 0; field < width; field++) {
      List<Expr> run = run(call, field);
      values.add(run.get(0));
      fields.add(run.stream().skip(1).map(Exprs::valueOf).filter(Objects::nonNull).toList());
      if (fields.get(field).size() < run.size() - 1) {
        return Evaluators.compile(
            Repeats.expand(
                call.arguments(), arguments -> oneByOne(new Call(this, arguments, call.type()))));
      }
    }
    List<DataType> types = values.stream().map(Expr::type).toList();
    return Evaluators.of(values, false, call.type(), new TupleSetKernel(types, fields));
  }

  private Expr oneByOne(Call call) {
    int length = call.arguments().size() / width;
    List<Expr> values = new ArrayList<>();
    List<List<Expr>> hashed = new ArrayList<>();
    for (int field = 0; field < width; field++) {
      values.add(call.argument(field * length));
      hashed.add(new ArrayList<>(List.of(values.get(field))));
    }
    List<Expr> alternatives = new ArrayList<>();
    for (int tuple = 1; tuple < length; tuple++) {
      boolean isConstant = true;
      for (int field = 0; field < width; field++) {
        isConstant &= Exprs.valueOf(call.argument(field * length + tuple)) != null;
      }
      List<Expr> equalities = new ArrayList<>();
      for (int field = 0; field < width; field++) {
        Expr candidate = call.argument(field * length + tuple);
        if (isConstant) {
          hashed.get(field).add(candidate);
        } else {
          equalities.add(Exprs.equal(values.get(field), candidate));
        }
      }
      if (!isConstant) {
        alternatives.add(Exprs.and(equalities));
      }
    }

    if (alternatives.size() < length - 1) {
      alternatives.add(
          0, new Call(this, hashed.stream().flatMap(List::stream).toList(), call.type()));
    }
    return Exprs.or(alternatives);
  }

  @Override
  public boolean canFail(Call call) {
    return false;
  }

  @Override
  public boolean isStrict() {
    return false;
  }
}
