package io.halite.planner.route;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Calls;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Output;
import io.halite.planner.logical.Relation;
import io.halite.planner.lower.Routing.Part;
import io.halite.planner.lower.Scans;
import io.halite.planner.route.Route.Choice;
import io.halite.storage.file.SourceFile;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Turns a choice into blocks: one for each layout that it reads, and for each scan of the source.
 *
 * @param joined locates a table that is joined to those, unless that must wait for its filters
 */
record Parts(Question question, Scans scans, Function<Relation.Table, Relation> joined) {
  /** At least one. */
  List<Part> of(Choice choice) {
    List<Part> parts = new ArrayList<>();
    for (Route.LayoutRead read : choice.reads()) {
      Part part = read.part();
      parts.add(new Part(located(part.block(), joined), part.keys(), part.calls()));
    }
    for (Route.SourceRead read : choice.remainder()) {
      parts.add(over(withFiles(choice, read.files()).where(read.conjuncts()), question));
    }
    if (!parts.isEmpty()) {
      return SharedStates.align(parts, question, choice.match(), scans);
    }
    // No fact row is wanted, yet a subquery may fail, as it would with no index.
    boolean onlyTables =
        question.block().inputs().stream()
            .allMatch(input -> input.relation() instanceof Relation.Table);
    return List.of(onlyTables ? overNoRows() : over(withFiles(choice, List.of()), question));
  }

  static Part over(Block block, Question question) {
    return new Part(block, Output.values(question.keys()), Output.values(question.calls()));
  }

  /** The query's own joins, over these of the fact table's files. */
  private Block withFiles(Choice choice, List<SourceFile> files) {
    Relation.Table fact = choice.match().joins().fact();
    return located(
        question.block(),
        table ->
            table.equals(fact)
                ? scans.locate(table, choice.match().model().fact().table(), files)
                : joined.apply(table));
  }

  private static Block located(Block block, Function<Relation.Table, Relation> locate) {
    List<Input> inputs =
        Lists.map(
            block.inputs(),
            input ->
                input.relation() instanceof Relation.Table table
                    ? new Input(input.kind(), locate.apply(table), input.on())
                    : input);
    return new Block(inputs, block.conjuncts());
  }

  private Part overNoRows() {
    UnaryOperator<Expr> blank = expression -> Exprs.nullOf(expression.type());
    return new Part(
        Block.ONE_ROW.where(List.of(Exprs.FALSE)),
        Lists.map(question.keys(), key -> blank.apply(key.value())),
        Lists.map(question.calls(), call -> Calls.map(call.value(), blank)));
  }
}
