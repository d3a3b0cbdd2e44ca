package io.halite.sql.type;

import io.halite.type.DataType;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCollation;
import org.apache.calcite.sql.type.BasicSqlType;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeMappingRule;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Makes only types that the engine has. Whatever length or precision Calcite asks for, there is one
 * text type, one binary type and one of each time type, so nothing is ever padded or cut short.
 */
final class HaliteTypeFactory extends SqlTypeFactoryImpl {
  // Calcite prints a digest for each type that it makes, which would dominate validation.
  // There are under two thousand scalar types, so these stay small.
  private final Map<SqlTypeName, RelDataType> plain = new ConcurrentHashMap<>();
  private final Map<Integer, RelDataType> decimals = new ConcurrentHashMap<>();
  private final Map<RelDataType, RelDataType> otherNullability = new ConcurrentHashMap<>();

  HaliteTypeFactory() {
    super(new HaliteTypeSystem());
  }

  @Override
  public Charset getDefaultCharset() {
    return StandardCharsets.UTF_8;
  }

  @Override
  public RelDataType createSqlType(SqlTypeName name) {
    if (name == SqlTypeName.DECIMAL) {
      return createSqlType(name, DataType.MAX_PRECISION, 0);
    }
    return plain.computeIfAbsent(name, asked -> create(standIn(asked)));
  }

  private static SqlTypeName standIn(SqlTypeName name) {
    return switch (name) {
      case CHAR -> SqlTypeName.VARCHAR;
      case BINARY -> SqlTypeName.VARBINARY;
      case FLOAT -> SqlTypeName.DOUBLE;
      case TIMESTAMP_TZ -> SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE;
      default -> name;
    };
  }

  private RelDataType create(SqlTypeName name) {
    if (name == SqlTypeName.VARCHAR) {
      return super.createTypeWithCharsetAndCollation(
          new BasicSqlType(typeSystem, name), getDefaultCharset(), SqlCollation.IMPLICIT);
    }
    int precision = typeSystem.getDefaultPrecision(name);
    return canonize(
        name.allowsPrec() && precision >= 0
            ? new BasicSqlType(typeSystem, name, precision)
            : new BasicSqlType(typeSystem, name));
  }

  @Override
  public RelDataType createSqlType(SqlTypeName name, int precision) {
    return createSqlType(name, precision, 0);
  }

  @Override
  public RelDataType createSqlType(SqlTypeName name, int precision, int scale) {
    if (name != SqlTypeName.DECIMAL) {
      return createSqlType(name);
    }
    int digits = precision < 0 ? DataType.MAX_PRECISION : Math.max(precision, scale);
    int kept = Math.min(digits, DataType.MAX_PRECISION);
    int fraction = Math.max(0, Math.min(scale, kept));
    return decimals.computeIfAbsent(
        kept * 100 + fraction, key -> super.createSqlType(name, kept, fraction));
  }

  @Override
  public RelDataType createTypeWithCharsetAndCollation(
      RelDataType type, Charset charset, SqlCollation collation) {
    return createTypeWithNullability(createSqlType(SqlTypeName.VARCHAR), type.isNullable());
  }

  @Override
  public RelDataType createTypeWithNullability(RelDataType type, boolean nullable) {
    if (type instanceof NestedType nested) {
      return canonize(new NestedType(nested.type, nullable));
    }
    if (!(type instanceof BasicSqlType)) {
      return super.createTypeWithNullability(type, nullable);
    }
    return type.isNullable() == nullable
        ? type
        : otherNullability.computeIfAbsent(
            type, key -> super.createTypeWithNullability(type, nullable));
  }

  @Override
  public RelDataType enforceTypeWithNullability(RelDataType type, boolean nullable) {
    return type instanceof NestedType
        ? createTypeWithNullability(type, nullable)
        : super.enforceTypeWithNullability(type, nullable);
  }

  @Override
  public @Nullable RelDataType leastRestrictive(List<RelDataType> types, SqlTypeMappingRule rule) {
    if (types.stream().anyMatch(NestedType.class::isInstance)) {
      return CommonType.of(types);
    }
    for (RelDataType type : types) {
      if (!CalciteTypes.isScalar(type)) {
        return super.leastRestrictive(types, rule);
      }
    }
    return CommonType.of(types);
  }
}
