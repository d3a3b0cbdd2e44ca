package io.halite.sql.validate;

import io.halite.sql.type.CalciteTypes;
import io.halite.table.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;

/** Gives a subquery's second "id" a name of its own, so that a star can select both. */
final class DistinctNames {
  private DistinctNames() {}

  /** A new name is never that of another column, even a later one. */
  static List<String> of(List<String> names) {
    Set<String> taken = new HashSet<>();
    names.forEach(name -> taken.add(Names.fold(name)));
    if (taken.size() == names.size()) {
      return names;
    }
    Set<String> seen = new HashSet<>();
    List<String> distinct = new ArrayList<>();
    for (String name : names) {
      distinct.add(seen.add(Names.fold(name)) ? name : Names.unique(name, taken));
    }
    return distinct;
  }

  /** The row's types under these names, made distinct. */
  static RelDataType row(List<String> names, RelDataType row) {
    List<String> distinct = of(names);
    return distinct.equals(row.getFieldNames())
        ? row
        : CalciteTypes.FACTORY.createStructType(RelOptUtil.getFieldTypeList(row), distinct);
  }
}
