package io.halite.engine.aggregate;

import io.halite.engine.expr.Evaluator;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.ExprPrinter;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Operand;
import io.halite.engine.expr.RowFilter;
import io.halite.engine.expr.ScalarFunction;
import io.halite.engine.expr.kernel.NestedKernels;
import io.halite.engine.expr.kernel.Selections;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.ListVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import java.util.List;
import java.util.stream.Stream;

/**
 * An aggregate of the elements of each row's list that pass some conjuncts. Its arguments are the
 * list's length, then {@code lists} lists of that length, then values of the row. The call and the
 * conjuncts have a column for each: the element's position, those lists' elements, and the values.
 */
public record WithinRecord(AggregateCall aggregate, List<Expr> conjuncts, int lists)
    implements ScalarFunction {
  /** A fingerprint must tell any two apart, so this holds all that is evaluated. */
  @Override
  public String name() {
    return title()
        + lists
        + "/"
        + conjuncts.size()
        + evaluated().map(ExprPrinter::canonical).toList()
        + aggregate.arguments().size();
  }

  @Override
  public String title() {
    return aggregate.function().name() + "_WITHIN";
  }

  private Stream<Expr> evaluated() {
    return Stream.of(
            conjuncts.stream(),
            aggregate.arguments().stream(),
            Stream.ofNullable(aggregate.filter()))
        .flatMap(parts -> parts);
  }

  @Override
  public Evaluator compile(Expr.Call call) {
    List<Evaluator> arguments = call.arguments().stream().map(Evaluators::compile).toList();
    List<Operand> operands = aggregate.arguments().stream().map(Operand::new).toList();
    RowFilter where = new RowFilter(conjuncts);
    Operand filter = aggregate.filter() == null ? null : new Operand(aggregate.filter());
    return input -> {
      Vector lengths = arguments.get(0).evaluate(input);
      int[] offsets = new int[input.size() + 1];
      for (int row = 0; row < input.size(); row++) {
        offsets[row + 1] =
            Math.addExact(
                offsets[row], lengths.get(row) instanceof Long length ? length.intValue() : 0);
      }
      int count = offsets[input.size()];
      int[] owners = NestedKernels.owners(offsets, 0, 0, count);
      Vector[] columns = new Vector[arguments.size()];
      columns[0] = NestedKernels.positions(offsets, owners, 0);
      for (int i = 1; i < columns.length; i++) {
        Vector values = arguments.get(i).evaluate(input);
        columns[i] =
            i <= lists
                ? ListVector.of(call.argument(i).type(), values).elements()
                : values.gather(owners, count);
      }
      Batch elements = new Batch(columns, count);
      Selection passing =
          conjuncts.isEmpty() || count == 0 ? Selection.all(count) : where.select(elements);
      Selection kept =
          filter == null
              ? passing
              : passing.narrow(
                  Selections.whereTrue(filter.evaluate(filter.narrow(elements, passing))));
      Accumulator groups = aggregate.function().newAccumulator();
      groups.ensureGroups(input.size());
      if (kept.count() > 0) {
        Vector[] values =
            operands.stream()
                .map(operand -> operand.evaluate(operand.narrow(elements, kept)))
                .toArray(Vector[]::new);
        groups.add(values, kept.pick(owners), kept.count());
      }
      return groups.results(0, input.size());
    };
  }

  @Override
  public boolean canFail(Expr.Call call) {
    return ListAggregate.canOverflow(aggregate.function()) || evaluated().anyMatch(Exprs::canFail);
  }

  @Override
  public boolean isStrict() {
    return false;
  }
}
