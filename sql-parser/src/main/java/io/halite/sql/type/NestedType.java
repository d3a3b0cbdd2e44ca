package io.halite.sql.type;

import io.halite.engine.expr.NestedTypes;
import io.halite.type.DataType;
import java.util.List;
import org.apache.calcite.rel.type.RelDataTypeFamily;
import org.apache.calcite.rel.type.RelDataTypeImpl;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * A list, map or struct, which Calcite sees as one value. It would take a record type for several
 * columns in IN, UNNEST and a star, and would change its members' nullability along with its own.
 */
final class NestedType extends RelDataTypeImpl {
  /** Nested types pass Calcite's test of comparability; Halite's own coercion decides. */
  private enum Family implements RelDataTypeFamily {
    NESTED
  }

  final DataType type;
  private final boolean nullable;

  NestedType(DataType type, boolean nullable) {
    this.type = type;
    this.nullable = nullable;
    computeDigest();
  }

  @Override
  public SqlTypeName getSqlTypeName() {
    return SqlTypeName.OTHER;
  }

  @Override
  public RelDataTypeFamily getFamily() {
    return Family.NESTED;
  }

  @Override
  public boolean isNullable() {
    return nullable;
  }

  @Override
  protected void generateTypeString(StringBuilder text, boolean withDetail) {
    // Calcite tells types apart by this text, in which an untyped member must differ from INTEGER.
    text.append(
        withDetail
            ? NestedTypes.withLeaves(
                type, leaf -> leaf.equals(NestedTypes.UNTYPED) ? DataType.struct(List.of()) : leaf)
            : type);
  }
}
