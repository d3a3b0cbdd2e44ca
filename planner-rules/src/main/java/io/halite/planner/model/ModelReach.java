package io.halite.planner.model;

import io.halite.engine.expr.Exprs;
import io.halite.table.Names;
import io.halite.table.TableName;
import io.halite.type.Column;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The columns of a model's tables that its joins, filter, partitions, dimensions and measures read.
 *
 * @param columns folded names by table
 * @param isPlain whether the model has no filter, view or nested column. If it has, those columns
 *     hold rows or fields that it leaves out
 */
public record ModelReach(Map<TableName, Set<String>> columns, boolean isPlain) {
  public static ModelReach of(ResolvedModel model) {
    FlatTable flat = model.flat();
    BitSet more = new BitSet();
    flat.unnests().forEach(unnest -> Exprs.addColumns(unnest.rows().list(), more));
    if (model.partitioning() != null) {
      more.or(Exprs.columns(model.partitioning().expressions()));
    }
    Map<TableName, Set<String>> columns = new HashMap<>();
    boolean nested = false;
    for (FlatTable.Member member : flat.members()) {
      Set<String> names = columns.computeIfAbsent(member.table().name(), name -> new HashSet<>());
      List<Integer> used = model.usedColumns(member);
      for (int i = 0; i < member.width(); i++) {
        if (used.contains(i) || more.get(member.offset() + i)) {
          Column column = member.table().columns().get(i);
          names.add(Names.fold(column.name()));
          nested |= column.type().isNested();
        }
      }
    }
    boolean namesItsTables = columns.keySet().equals(model.model().definition().relations());
    return new ModelReach(columns, flat.filter().isEmpty() && !nested && namesItsTables);
  }
}
