package io.halite.sql.parser;

import com.google.common.collect.ImmutableMap;
import io.halite.engine.expr.NestedTypes;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.error.NearMiss;
import io.halite.sql.function.HaliteOperators;
import io.halite.sql.operator.Operators;
import io.halite.sql.parser.generated.Token;
import io.halite.sql.text.SourceText;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The names of types. */
public final class TypeNames {
  /** FLOAT(p) counts bits, and a float has this many. */
  private static final int FLOAT_BITS = 24;

  private static final Map<String, DataType> TYPES = types();

  private TypeNames() {}

  private static Map<String, DataType> types() {
    ImmutableMap.Builder<String, DataType> types = ImmutableMap.builder();
    add(types, DataType.BOOLEAN, "BOOLEAN", "BOOL", "LOGICAL");
    add(types, DataType.TINYINT, "TINYINT", "INT1");
    add(types, DataType.SMALLINT, "SMALLINT", "INT2", "SHORT");
    add(types, DataType.INTEGER, "INTEGER", "INT", "INT4", "SIGNED");
    add(types, DataType.BIGINT, "BIGINT", "INT8", "LONG");
    add(types, DataType.decimal(DataType.MAX_PRECISION, 0), "HUGEINT");
    add(types, DataType.FLOAT, "FLOAT", "REAL", "FLOAT4");
    add(types, DataType.DOUBLE, "DOUBLE", "DOUBLE PRECISION", "FLOAT8");
    add(types, DataType.decimal(18, 3), "DECIMAL", "NUMERIC", "DEC");
    add(types, DataType.VARCHAR, "VARCHAR", "TEXT", "STRING", "CHAR", "CHARACTER", "BPCHAR");
    add(types, DataType.VARCHAR, "CHARACTER VARYING", "CHAR VARYING", "NVARCHAR", "NCHAR");
    add(types, DataType.VARBINARY, "VARBINARY", "BINARY", "BLOB", "BYTEA");
    add(types, DataType.DATE, "DATE");
    add(types, DataType.TIME, "TIME");
    add(types, DataType.INTERVAL, "INTERVAL");
    add(types, DataType.TIMESTAMP, "TIMESTAMP", "DATETIME", "TIMESTAMP_NTZ");
    add(types, DataType.TIMESTAMP_TZ, "TIMESTAMPTZ", "TIMESTAMP_LTZ");
    // The types of PostgreSQL's catalog.
    add(types, DataType.BIGINT, "OID");
    add(types, DataType.VARCHAR, "NAME", "REGCLASS", "REGNAMESPACE", "REGPROC", "REGTYPE");
    return types.buildOrThrow();
  }

  private static void add(
      ImmutableMap.Builder<String, DataType> types, DataType type, String... names) {
    for (String name : names) {
      types.put(name, type);
    }
  }

  public static boolean isKnown(String name) {
    return TYPES.containsKey(name.toUpperCase(Locale.ROOT));
  }

  /** A cast to the type whose text starts at a token. */
  public static SqlNode cast(
      SqlNode value,
      SqlOperator cast,
      DataType type,
      List<Integer> roundings,
      Token first,
      SqlParserPos position) {
    Token name = first.image.equalsIgnoreCase(PostgresForms.CATALOG) ? first.next.next : first;
    SqlNode reference =
        PostgresForms.reference(value, type, name.image.replace("\"", ""), position);
    if (reference != null) {
      return reference;
    }
    boolean isUnsized =
        first.image.equalsIgnoreCase(PostgresForms.CATALOG)
            && !name.next.image.equals("(")
            && cast.equals(Operators.cast(type));
    SqlNode unsized = isUnsized ? UnsizedCasts.of(value, type, name.image, position) : null;
    return unsized != null ? unsized : rounded(Nodes.call(cast, position, value), roundings);
  }

  /** As in DuckDB, TIMESTAMP(0) rounds to seconds, and TIMESTAMP(1) to (3) to milliseconds. */
  public static int rounding(DataType type, List<Integer> sizes) {
    if (!type.equals(DataType.TIMESTAMP) || sizes.isEmpty() || sizes.get(0) > 3) {
      return 1;
    }
    return sizes.get(0) == 0 ? 1_000_000 : 1000;
  }

  /** {@code roundings} has the {@link #rounding} of each scalar in the cast's type. */
  public static SqlNode rounded(SqlNode cast, List<Integer> roundings) {
    if (Collections.max(roundings) == 1) {
      return cast;
    }
    List<SqlNode> operands = new ArrayList<>(List.of(cast));
    for (int unit : roundings) {
      operands.add(SqlLiteral.createExactNumeric(Integer.toString(unit), SqlParserPos.ZERO));
    }
    return Nodes.function(
        HaliteOperators.OPERATOR + "round_times",
        cast.getParserPosition(),
        operands.toArray(SqlNode[]::new));
  }

  /** The type that a word such as MAP makes of the members in its brackets. */
  public static DataType nested(String word, List<Column> members, SqlParserPos position) {
    String upper = word.toUpperCase(Locale.ROOT);
    try {
      if (upper.equals("STRUCT") || upper.equals("ROW")) {
        return shallow(NestedTypes.struct(members));
      }
      if (members.size() != (upper.equals("MAP") ? 2 : 1)) {
        throw ErrorCode.SYNTAX_ERROR.error(
            upper
                + " takes "
                + (upper.equals("MAP") ? "the types of its keys and values" : "one type"));
      }
      DataType first = members.get(0).type();
      return shallow(
          members.size() == 1 ? DataType.array(first) : DataType.map(first, members.get(1).type()));
    } catch (HaliteException e) {
      throw e.at(SourceText.place(position));
    }
  }

  private static DataType shallow(DataType type) {
    if (depth(type) > DataType.MAX_DEPTH) {
      throw Limits.exceeded("levels of lists, maps and structs", DataType.MAX_DEPTH);
    }
    return type;
  }

  private static int depth(DataType type) {
    int deepest = 0;
    for (Column member : (type.kind() == TypeKind.MAP ? type.element() : type).members()) {
      deepest = Math.max(deepest, 1 + depth(member.type()));
    }
    return deepest;
  }

  /** Sizes matter only to DECIMAL and FLOAT. JDBC's prefix SQL_ is allowed. */
  public static DataType resolve(String name, List<Integer> sizes, SqlParserPos position) {
    String upper = name.toUpperCase(Locale.ROOT);
    DataType type = TYPES.get(upper.startsWith("SQL_") ? upper.substring(4) : upper);
    if (type == null) {
      throw SourceText.error(
          ErrorCode.UNDEFINED_OBJECT,
          position,
          "there is no type \"" + name + "\"" + NearMiss.hint(name, TYPES.keySet()));
    }
    if (sizes.isEmpty()) {
      return type;
    }
    if (type.kind() == TypeKind.DECIMAL) {
      try {
        return DataType.decimal(sizes.get(0), sizes.size() > 1 ? sizes.get(1) : 0);
      } catch (HaliteException e) {
        throw e.at(SourceText.place(position));
      }
    }
    return type.kind() == TypeKind.FLOAT && sizes.get(0) > FLOAT_BITS ? DataType.DOUBLE : type;
  }
}
