package io.halite.pgcatalog;

import io.halite.table.Names;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The types of PostgreSQL that Halite gives or takes, under their own numbers. */
public enum PgType {
  BOOL(16, 1000, "boolean", 1, 'B', DataType.BOOLEAN),
  BYTEA(17, 1001, "bytea", -1, 'U', DataType.VARBINARY),
  CHAR(18, 1002, "\"char\"", 1, 'Z', DataType.VARCHAR),
  NAME(19, 1003, "name", 64, 'S', DataType.VARCHAR),
  INT8(20, 1016, "bigint", 8, 'N', DataType.BIGINT),
  INT2(21, 1005, "smallint", 2, 'N', DataType.SMALLINT),
  INT4(23, 1007, "integer", 4, 'N', DataType.INTEGER),
  TEXT(25, 1009, "text", -1, 'S', DataType.VARCHAR),
  OID(26, 1028, "oid", 4, 'N', DataType.BIGINT),
  JSON(114, 199, "json", -1, 'U', DataType.VARCHAR),
  FLOAT4(700, 1021, "real", 4, 'N', DataType.FLOAT),
  FLOAT8(701, 1022, "double precision", 8, 'N', DataType.DOUBLE),
  BPCHAR(1042, 1014, "character", -1, 'S', DataType.VARCHAR),
  VARCHAR(1043, 1015, "character varying", -1, 'S', DataType.VARCHAR),
  DATE(1082, 1182, "date", 4, 'D', DataType.DATE),
  TIME(1083, 1183, "time without time zone", 8, 'D', DataType.TIME),
  TIMESTAMP(1114, 1115, "timestamp without time zone", 8, 'D', DataType.TIMESTAMP),
  TIMESTAMPTZ(1184, 1185, "timestamp with time zone", 8, 'D', DataType.TIMESTAMP_TZ),
  INTERVAL(1186, 1187, "interval", 16, 'T', DataType.INTERVAL),
  NUMERIC(1700, 1231, "numeric", -1, 'N', DataType.decimal(DataType.MAX_PRECISION, 0)),
  UUID(2950, 2951, "uuid", 16, 'U', DataType.VARCHAR);

  /** A modifier counts the four bytes of a value's length. */
  private static final int MODIFIER_BASE = 4;

  /** One of the types, or an array of it. */
  public record Use(PgType base, boolean isArray) {
    /** A struct, a map, or a list of anything nested is JSON. */
    public static Use of(DataType type) {
      boolean isArray = type.kind() == TypeKind.ARRAY && !type.element().isNested();
      return new Use(scalar(isArray ? type.element() : type), isArray);
    }

    public static @Nullable Use find(long oid) {
      for (PgType type : values()) {
        if (type.oid == oid || type.arrayOid == oid) {
          return new Use(type, type.arrayOid == oid);
        }
      }
      return null;
    }

    static List<Use> all() {
      return Stream.of(values())
          .flatMap(type -> Stream.of(new Use(type, false), new Use(type, true)))
          .toList();
    }

    public int oid() {
      return isArray ? base.arrayOid : base.oid;
    }

    /** In bytes, or -1 if it varies. */
    public int length() {
      return isArray ? -1 : base.length;
    }

    /** The type that holds its values. A NUMERIC's digits depend on the value. */
    public DataType dataType() {
      return isArray ? DataType.array(base.dataType) : base.dataType;
    }

    String typeName() {
      return (isArray ? "_" : "") + Names.fold(base.name());
    }

    char category() {
      return isArray ? 'A' : base.category;
    }

    /** As SQL spells it. */
    public String format(long modifier) {
      long digits = modifier - MODIFIER_BASE;
      boolean sized = base == NUMERIC && digits >= 0;
      return base.spelling
          + (sized ? "(" + (digits >> Short.SIZE) + "," + (digits & 0xFFFF) + ")" : "")
          + (isArray ? "[]" : "");
    }
  }

  private final int oid;
  private final int arrayOid;
  private final String spelling;
  private final int length;
  private final char category;

  @SuppressWarnings("ImmutableEnumChecker") // A DataType copies its list.
  private final DataType dataType;

  PgType(int oid, int arrayOid, String spelling, int length, char category, DataType dataType) {
    this.oid = oid;
    this.arrayOid = arrayOid;
    this.spelling = spelling;
    this.length = length;
    this.category = category;
    this.dataType = dataType;
  }

  public int oid() {
    return oid;
  }

  int arrayOid() {
    return arrayOid;
  }

  public DataType dataType() {
    return dataType;
  }

  /** A DECIMAL's precision and scale in one number, and -1 for any other type. */
  public static int modifier(DataType type) {
    DataType scalar = type.kind() == TypeKind.ARRAY ? type.element() : type;
    return scalar.kind() == TypeKind.DECIMAL
        ? (scalar.precision() << Short.SIZE) + scalar.scale() + MODIFIER_BASE
        : -1;
  }

  private static PgType scalar(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> BOOL;
      case TINYINT, SMALLINT -> INT2;
      case INTEGER -> INT4;
      case BIGINT -> INT8;
      case FLOAT -> FLOAT4;
      case DOUBLE -> FLOAT8;
      case DECIMAL -> NUMERIC;
      case VARCHAR -> TEXT;
      case VARBINARY -> BYTEA;
      case DATE -> DATE;
      case TIME -> TIME;
      case TIMESTAMP -> TIMESTAMP;
      case TIMESTAMP_TZ -> TIMESTAMPTZ;
      case INTERVAL -> INTERVAL;
      case ARRAY, MAP, STRUCT -> JSON;
    };
  }
}
