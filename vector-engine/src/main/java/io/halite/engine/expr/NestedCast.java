package io.halite.engine.expr;

import io.halite.engine.expr.kernel.NestedKernel;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.ListVector;
import io.halite.engine.vector.StructVector;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;

/**
 * A cast between nested types, which converts the vector of each member as a whole.
 *
 * @param members the new members, over a column for each of the old ones
 */
public record NestedCast(List<Expr> members) implements ScalarFunction {
  /** The value in another type of its kind. {@code cast} converts one member. */
  public static Expr of(Expr value, DataType type, BiFunction<Expr, DataType, Expr> cast) {
    DataType from = value.type();
    int[] sources = NestedTypes.sources(from, type);
    if (sources == null) {
      throw ErrorCode.TYPE_MISMATCH.error("cannot cast " + from + " to " + type);
    }
    List<Expr> members = new ArrayList<>();
    for (int source : sources) {
      DataType wanted = type.members().get(members.size()).type();
      members.add(
          source < 0
              ? Exprs.nullOf(wanted)
              : cast.apply(Exprs.column(source, from.members().get(source).type()), wanted));
    }
    return from.equals(type) ? value : Exprs.call(new NestedCast(members), type, value);
  }

  @Override
  public String name() {
    return "CAST" + members.stream().map(ExprPrinter::canonical).toList();
  }

  @Override
  public Evaluator compile(Expr.Call call) {
    DataType from = call.argument(0).type();
    List<Evaluator> casts = members.stream().map(Evaluators::compile).toList();
    NestedKernel kernel =
        (arguments, size) -> {
          if (from.isRepeated()) {
            ListVector lists = ListVector.of(from, arguments[0]);
            Batch elements = new Batch(new Vector[] {lists.elements()}, lists.offsets()[size]);
            return lists.withElements(casts.get(0).evaluate(elements));
          }
          StructVector structs = StructVector.of(from, arguments[0]);
          Batch old = new Batch(structs.fields(), size);
          Vector[] fields = new Vector[casts.size()];
          Arrays.setAll(fields, field -> casts.get(field).evaluate(old));
          return new StructVector(fields, structs.nulls(), size);
        };
    return Evaluators.of(call, kernel);
  }

  @Override
  public boolean canFail(Expr.Call call) {
    return members.stream().anyMatch(Exprs::canFail);
  }
}
