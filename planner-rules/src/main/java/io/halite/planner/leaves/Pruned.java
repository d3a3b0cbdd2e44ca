package io.halite.planner.leaves;

import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.plan.Plan;
import io.halite.engine.sort.SortKey;
import io.halite.planner.logical.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A rewritten plan, and where it has what was asked of the old one. */
record Pruned(Plan plan, Supply supply) {
  int width() {
    return plan.types().size();
  }

  int position(int oldColumn) {
    return supply.column(Path.of(oldColumn)).index();
  }

  List<SortKey> keys(List<SortKey> keys) {
    return Lists.map(
        keys, key -> new SortKey(position(key.column()), key.descending(), key.nullsFirst()));
  }

  static Pruned unchanged(Plan plan) {
    return new Pruned(plan, Supply.unchanged(plan.types()));
  }

  /**
   * An operator whose outputs are some of its columns, with those that now hold what is used.
   *
   * @param outputs the old operator's, among its old columns
   */
  static Pruned picking(
      Uses uses, List<Integer> outputs, Supply supply, Function<List<Integer>, Plan> operator) {
    List<Integer> picked = new ArrayList<>();
    Map<Path, ColumnRef> columns = new HashMap<>();
    for (Path path : uses.shapes().keySet()) {
      Path holder = supply.holder(path.at(outputs.get(path.column())));
      ColumnRef column = supply.column(holder);
      if (!picked.contains(column.index())) {
        picked.add(column.index());
      }
      columns.put(
          holder.at(path.column()), new ColumnRef(picked.indexOf(column.index()), column.type()));
    }
    return new Pruned(operator.apply(picked), new Supply(columns));
  }

  /** A plan that has a column for each use. */
  static Pruned inOrder(Plan plan, Uses uses) {
    List<ColumnRef> all = columns(plan);
    Map<Path, ColumnRef> columns = new HashMap<>();
    uses.shapes().keySet().forEach(path -> columns.put(path, all.get(columns.size())));
    return new Pruned(plan, new Supply(columns));
  }

  static List<ColumnRef> columns(Plan plan) {
    List<ColumnRef> columns = new ArrayList<>();
    plan.types().forEach(type -> columns.add(new ColumnRef(columns.size(), type)));
    return columns;
  }
}
