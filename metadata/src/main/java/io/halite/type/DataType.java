package io.halite.type;

import static java.util.stream.Collectors.joining;

import io.halite.error.ErrorCode;
import java.io.Serializable;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A SQL type. Every type allows NULL.
 *
 * @param precision the most digits of a DECIMAL or an integer, otherwise 0
 * @param scale a DECIMAL's digits after the point, otherwise 0
 * @param members a STRUCT's fields, an ARRAY's one element, or a MAP's one entry
 */
public record DataType(TypeKind kind, int precision, int scale, List<Column> members)
    implements Serializable {
  public static final int MAX_PRECISION = 38;

  /** How many ARRAYs, MAPs and STRUCTs may lie inside one another in a file. */
  public static final int MAX_DEPTH = 64;

  /** Any number of this many digits fits in a long. */
  public static final int MAX_LONG_PRECISION = 18;

  public static final DataType BOOLEAN = simple(TypeKind.BOOLEAN, 0);
  public static final DataType TINYINT = simple(TypeKind.TINYINT, 3);
  public static final DataType SMALLINT = simple(TypeKind.SMALLINT, 5);
  public static final DataType INTEGER = simple(TypeKind.INTEGER, 10);
  public static final DataType BIGINT = simple(TypeKind.BIGINT, 19);
  public static final DataType FLOAT = simple(TypeKind.FLOAT, 0);
  public static final DataType DOUBLE = simple(TypeKind.DOUBLE, 0);
  public static final DataType VARCHAR = simple(TypeKind.VARCHAR, 0);
  public static final DataType VARBINARY = simple(TypeKind.VARBINARY, 0);
  public static final DataType DATE = simple(TypeKind.DATE, 0);
  public static final DataType TIME = simple(TypeKind.TIME, 0);
  public static final DataType TIMESTAMP = simple(TypeKind.TIMESTAMP, 0);
  public static final DataType TIMESTAMP_TZ = simple(TypeKind.TIMESTAMP_TZ, 0);
  public static final DataType INTERVAL = simple(TypeKind.INTERVAL, 0);

  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_][\\w$]*");

  public DataType {
    members = List.copyOf(members);
  }

  // A record's own two go through method handles, which are slow until they are fully compiled.
  @Override
  public boolean equals(Object other) {
    return this == other
        || (other instanceof DataType type
            && kind == type.kind
            && precision == type.precision
            && scale == type.scale
            && members.equals(type.members));
  }

  @Override
  public int hashCode() {
    return ((kind.ordinal() * 31 + precision) * 31 + scale) * 31 + members.size();
  }

  private static DataType simple(TypeKind kind, int precision) {
    return new DataType(kind, precision, 0, List.of());
  }

  public static DataType decimal(int precision, int scale) {
    if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "DECIMAL("
              + precision
              + ","
              + scale
              + ") needs 1 to 38 digits, with a scale from 0 to that many");
    }
    return new DataType(TypeKind.DECIMAL, precision, scale, List.of());
  }

  public static DataType array(DataType element) {
    return new DataType(TypeKind.ARRAY, 0, 0, List.of(new Column("element", element)));
  }

  public static DataType struct(List<Column> fields) {
    return new DataType(TypeKind.STRUCT, 0, 0, fields);
  }

  /** A map is held as an array of its entries. */
  public static DataType map(DataType key, DataType value) {
    DataType entry = struct(List.of(new Column("key", key), new Column("value", value)));
    return new DataType(TypeKind.MAP, 0, 0, List.of(new Column("entry", entry)));
  }

  /** An ARRAY's element, or a MAP's entry: a STRUCT of {@code key} and {@code value}. */
  public DataType element() {
    return members.get(0).type();
  }

  /** Of a MAP. */
  public DataType key() {
    return element().members.get(0).type();
  }

  /** Of a MAP. */
  public DataType value() {
    return element().members.get(1).type();
  }

  /** An ARRAY or a MAP. */
  public boolean isRepeated() {
    return kind == TypeKind.ARRAY || kind == TypeKind.MAP;
  }

  /** An ARRAY, a MAP or a STRUCT. */
  public boolean isNested() {
    return isRepeated() || kind == TypeKind.STRUCT;
  }

  public boolean isInteger() {
    return precision > 0 && kind != TypeKind.DECIMAL;
  }

  /** An integer or a DECIMAL. */
  public boolean isExact() {
    return precision > 0;
  }

  public boolean isFloating() {
    return kind.representation() == TypeKind.Representation.DOUBLE;
  }

  /** A DECIMAL whose values may not fit in a long. */
  public boolean isWide() {
    return kind == TypeKind.DECIMAL && precision > MAX_LONG_PRECISION;
  }

  private static String spelled(String field) {
    return PLAIN_NAME.matcher(field).matches() ? field : Column.quote(field);
  }

  /** The type as SQL spells it. */
  @Override
  public String toString() {
    return switch (kind) {
      case DECIMAL -> "DECIMAL(" + precision + "," + scale + ")";
      case TIMESTAMP_TZ -> "TIMESTAMP WITH TIME ZONE";

      case ARRAY -> element() + " ARRAY";
      case MAP -> "MAP<" + key() + ", " + value() + ">";
      case STRUCT ->
          members.stream()
              .map(field -> spelled(field.name()) + " " + field.type())
              .collect(joining(", ", "ROW(", ")"));
      case BOOLEAN,
          TINYINT,
          SMALLINT,
          INTEGER,
          BIGINT,
          FLOAT,
          DOUBLE,
          VARCHAR,
          VARBINARY,
          DATE,
          TIME,
          TIMESTAMP,
          INTERVAL ->
          kind.name();
    };
  }
}
