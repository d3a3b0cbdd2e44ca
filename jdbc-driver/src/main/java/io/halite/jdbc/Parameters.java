package io.halite.jdbc;

import static java.util.Objects.requireNonNull;

import com.google.common.io.CharStreams;
import io.halite.engine.expr.CommonTypes;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.expr.JavaValues;
import io.halite.engine.expr.NestedFunction;
import io.halite.engine.expr.NestedTypes;
import io.halite.engine.expr.TextForms;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.error.NearMiss;
import io.halite.type.DataType;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Java values as typed SQL values. A null stands for a NULL whose place decides its type. */
public final class Parameters {
  private Parameters() {}

  public static List<@Nullable Literal> of(@Nullable Object[] values) {
    List<@Nullable Literal> literals = new ArrayList<>(values.length);
    for (Object value : values) {
      literals.add(literal(value));
    }
    return literals;
  }

  static @Nullable Literal literal(@Nullable Object value) {
    if (value == null) {
      return null;
    } else if (value instanceof JdbcArray array) {
      return new Literal(array.values(), array.type());
    } else if (value instanceof JdbcStruct struct) {
      return new Literal(struct.values(), struct.type());
    }
    if (value instanceof Map<?, ?> map) {
      return map(map);
    }
    Object plain = plain(value);
    if (plain instanceof Object[] elements) {
      List<@Nullable Literal> literals = of(elements);
      return literal(array(commonType(literals), literals, ZoneOffset.UTC));
    }
    return JavaValues.literal(plain);
  }

  /** As a literal in SQL is, a number of more than 38 digits is a DOUBLE. */
  private static Number number(BigDecimal number) {
    BigDecimal digits = number.stripTrailingZeros();
    long whole = Math.max(0, (long) digits.precision() - digits.scale());
    if (whole + Math.max(0, digits.scale()) <= DataType.MAX_PRECISION) {
      return number;
    }
    return (Double)
        TextForms.parse(number.round(MathContext.DECIMAL128).toString(), DataType.DOUBLE);
  }

  /** A Timestamp is an instant where one is asked for. */
  private static @Nullable Literal literal(@Nullable Object value, @Nullable DataType target) {
    return literal(
        value instanceof Timestamp stamp && DataType.TIMESTAMP_TZ.equals(target)
            ? stamp.toInstant()
            : value);
  }

  /** The value in the type of a JDBC code, or in its own where the code leaves that open. */
  static @Nullable Literal literal(@Nullable Object value, int code, ZoneId zone) {
    DataType target = JdbcTypes.of(code);
    Literal own = literal(value, target);
    if (own != null && (code == Types.DECIMAL || code == Types.NUMERIC)) {
      return JavaValues.literal(value instanceof BigDecimal ? value : toDecimal(own));
    }
    return own == null || target == null ? own : new Literal(cast(own, target, zone), target);
  }

  static Literal decimal(Object value, int scale) {
    if (scale < 0 || scale > DataType.MAX_PRECISION) {
      throw ErrorCode.INVALID_ARGUMENT.error("A scale must be from 0 to 38, not " + scale);
    }
    DataType type = DataType.decimal(DataType.MAX_PRECISION, scale);
    return new Literal(
        value instanceof BigDecimal number
            ? JavaValues.fromBigDecimal(number, type)
            : cast(literal(value), type, ZoneOffset.UTC),
        type);
  }

  static JdbcArray array(String typeName, Object[] elements, ZoneId zone) {
    boolean decimal = typeName.equalsIgnoreCase("DECIMAL") || typeName.equalsIgnoreCase("NUMERIC");
    DataType named = decimal ? null : named(typeName);
    List<@Nullable Literal> literals = new ArrayList<>();
    for (Object element : elements) {
      literals.add(literal(element, named));
    }
    return array(named == null ? commonType(literals) : named, literals, zone);
  }

  private static JdbcArray array(DataType element, List<@Nullable Literal> literals, ZoneId zone) {
    List<@Nullable Object> values = new ArrayList<>();
    literals.forEach(literal -> values.add(cast(literal, element, zone)));
    return new JdbcArray(values, DataType.array(element), zone);
  }

  private static Literal map(Map<?, ?> map) {
    List<Expr> lists =
        Stream.of(map.keySet(), map.values())
            .<Expr>map(part -> requireNonNull(literal(part.toArray())))
            .toList();
    Expr entries = NestedFunction.MAP_FROM_ARRAYS.call(lists);
    return new Literal(Evaluators.evaluate(entries), entries.type());
  }

  static JdbcStruct struct(Object[] attributes, ZoneId zone) {
    List<@Nullable Object> values = new ArrayList<>();
    List<DataType> types = new ArrayList<>();
    for (Literal literal : of(attributes)) {
      values.add(literal == null ? null : literal.value());
      types.add(literal == null ? NestedTypes.UNTYPED : literal.type());
    }
    return new JdbcStruct(values, NestedTypes.tuple(types), zone);
  }

  /** In a class that the engine knows, or as an array of elements. */
  private static Object plain(Object value) {
    try {
      if (value instanceof Timestamp stamp) {
        return LegacyTimes.local(stamp, null);
      } else if (value instanceof Date date) {
        return LegacyTimes.local(date, null).toLocalDate();
      } else if (value instanceof Time time) {
        return LegacyTimes.local(time, null).toLocalTime();
      } else if (value instanceof java.util.Date date) {
        return LegacyTimes.instant(date);
      } else if (value instanceof BigDecimal decimal) {
        return number(decimal);
      } else if (value instanceof BigInteger whole) {
        return number(new BigDecimal(whole));
      } else if (value instanceof UUID || value instanceof URL || value instanceof CharSequence) {
        return value.toString();
      } else if (value instanceof List<?> list) {
        return list.toArray();
      } else if (value instanceof Array array) {
        return array.getArray();
      } else if (value instanceof InputStream bytes) {
        return bytes.readAllBytes();
      } else if (value instanceof Reader text) {
        return CharStreams.toString(text);
      } else if (value instanceof SQLXML xml) {
        return xml.getString();
      } else if (value instanceof Blob blob) {
        return blob.length() == 0 ? new byte[0] : blob.getBytes(1, Math.toIntExact(blob.length()));
      } else if (value instanceof Clob clob) {
        return clob.length() == 0 ? "" : clob.getSubString(1, Math.toIntExact(clob.length()));
      }
      return value;
    } catch (SQLException | IOException failure) {
      throw unreadable(failure);
    }
  }

  static HaliteException unreadable(Exception failure) {
    return ErrorCode.INVALID_ARGUMENT.error(
        "The value cannot be read: " + failure.getMessage(), failure);
  }

  private static @Nullable Object cast(@Nullable Literal literal, DataType type, ZoneId zone) {
    return literal == null || literal.value() == null
        ? null
        : Cells.cast(literal.value(), literal.type(), type, zone);
  }

  private static BigDecimal toDecimal(Literal literal) {
    Object value = Objects.requireNonNull(literal.value());
    return Cells.convert(value, literal.type(), BigDecimal.class, ZoneOffset.UTC);
  }

  private static DataType commonType(List<@Nullable Literal> literals) {
    DataType common = null;
    for (Literal literal : literals) {
      if (literal != null) {
        common = common == null ? literal.type() : CommonTypes.of(common, literal.type());
      }
    }
    return common == null ? DataType.VARCHAR : common;
  }

  private static DataType named(String typeName) {
    List<String> names = JdbcTypes.SCALARS.stream().map(JdbcTypes::name).toList();
    return JdbcTypes.SCALARS.stream()
        .filter(type -> JdbcTypes.name(type).equalsIgnoreCase(typeName))
        .findFirst()
        .orElseThrow(
            () ->
                ErrorCode.UNDEFINED_OBJECT.error(
                    "getTypeInfo lists no type \""
                        + typeName
                        + "\""
                        + NearMiss.hint(typeName, names)));
  }
}
