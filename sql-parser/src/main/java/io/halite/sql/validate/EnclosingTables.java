package io.halite.sql.validate;

import static java.util.Objects.requireNonNull;

import io.halite.engine.expr.NestedTypes;
import io.halite.sql.parser.Trees;
import io.halite.sql.type.CalciteTypes;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.validate.DelegatingScope;
import org.apache.calcite.sql.validate.JoinScope;
import org.apache.calcite.sql.validate.ListScope;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/** Settles the names in a subquery that Calcite would seek wrongly among the tables around it. */
final class EnclosingTables {
  private final HaliteValidator validator;
  private final SqlNameMatcher matcher;

  /** The tables of the query's FROM, and then those of each enclosing query's. */
  private final List<ListScope> levels = new ArrayList<>(2);

  EnclosingTables(SqlValidatorScope innermost) {
    validator = (HaliteValidator) innermost.getValidator();
    matcher = validator.getCatalogReader().nameMatcher();
    for (SqlValidatorScope each = innermost;
        each instanceof DelegatingScope nested;
        each = nested.getParent()) {
      if (each instanceof ListScope tables) {
        levels.add(tables);
      }
    }
  }

  private @Nullable RelDataTypeField column(ListScope tables, String name) {
    for (SqlValidatorNamespace table : tables.getChildren()) {
      RelDataTypeField field = matcher.field(table.getRowType(), name);
      if (field != null) {
        return field;
      }
    }
    return null;
  }

  private boolean hasTable(ListScope tables, String name) {
    SqlValidatorScope.ResolvedImpl found = new SqlValidatorScope.ResolvedImpl();
    tables.resolve(List.of(name), matcher, false, found);
    return found.count() == 1 && tables.getChildren().contains(found.only().namespace);
  }

  /** Whether a struct that has the field hides an enclosing query's table of the same name. */
  boolean startsWithNearerStruct(List<String> parts) {
    for (int i = 0; i < levels.size() - 1; i++) {
      ListScope tables = levels.get(i);
      if (hasTable(tables, parts.get(0))) {
        return false;
      }
      RelDataTypeField column = column(tables, parts.get(0));
      if (column != null) {
        DataType type = CalciteTypes.toDataType(column.getType());
        return type.kind() == TypeKind.STRUCT && NestedTypes.indexOf(type, parts.get(1)) >= 0;
      }
    }
    return false;
  }

  /** The value of an enclosing query's column that only {@link SharedColumns} can tell apart. */
  @Nullable SqlNode sharedColumn(SqlIdentifier name) {
    if (levels.size() < 2) {
      return null;
    }
    int level = 0;
    while (level < levels.size() && column(levels.get(level), name.getSimple()) == null) {
      level++;
    }
    if (level == 0 || level == levels.size()) {
      return null;
    }
    SqlValidatorScope query = levels.get(level);
    while (query instanceof JoinScope join) {
      query = requireNonNull(join.getUsingScope());
    }
    SharedColumns shared = validator.sharedColumns(query.getNode());
    SqlNode value = shared == null ? null : shared.value(name, levels.get(level));
    List<ListScope> nearer = levels.subList(0, level);
    return value == null || Trees.columns(value).stream().anyMatch(own -> isHidden(own, nearer))
        ? null
        : value;
  }

  private boolean isHidden(SqlNode qualified, List<ListScope> nearer) {
    return nearer.stream()
        .anyMatch(tables -> hasTable(tables, ((SqlIdentifier) qualified).names.get(0)));
  }
}
