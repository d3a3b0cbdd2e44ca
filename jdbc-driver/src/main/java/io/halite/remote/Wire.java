package io.halite.remote;

import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.expr.TextForms;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.table.TableName;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the driver and the server say to each other, as lists of boxed values.
 *
 * <p>A request is the version, an operation, the connection's id and the arguments. A reply is a
 * series of frames, each a kind, a length and that many bytes: one of values, then any batches,
 * then the end or an error.
 */
public final class Wire {
  public static final String PATH = "/jdbc";
  public static final String CONTENT_TYPE = "application/vnd.halite.jdbc";
  public static final int DEFAULT_PORT = 8765;

  /** It goes up with any change here, in {@code ValueCodec} or in {@code BatchCodec}. */
  public static final long VERSION = 2;

  public enum Operation {
    OPEN,
    CLOSE,
    PING,
    EXECUTE,
    DESCRIBE,
    SET_SCHEMA,
    SCHEMAS,
    RELATIONS,
    COLUMNS,
    INDEXES
  }

  public enum Frame {
    VALUES,
    BATCH,
    END,
    ERROR
  }

  private Wire() {}

  public static List<@Nullable Object> list(@Nullable Object... values) {
    return Arrays.asList(values);
  }

  /** Reads each member of a list. */
  public static <T extends @Nullable Object> List<T> each(
      @Nullable Object list, Function<@Nullable Object, T> reader) {
    List<T> read = new ArrayList<>();
    members(list).forEach(member -> read.add(reader.apply(member)));
    return read;
  }

  public static List<?> members(@Nullable Object value) {
    return expect(value, List.class);
  }

  public static String text(@Nullable Object value) {
    return expect(value, String.class);
  }

  public static long number(@Nullable Object value) {
    return expect(value, Long.class);
  }

  private static <T> T expect(@Nullable Object value, Class<T> type) {
    if (value == null || !type.isInstance(value)) {
      throw malformed();
    }
    return type.cast(value);
  }

  public static HaliteException malformed() {
    return ErrorCode.PROTOCOL_VIOLATION.error("A message of Halite's driver is malformed");
  }

  public static HaliteException error(String sqlState, String message) {
    return Arrays.stream(ErrorCode.values())
        .filter(code -> code.sqlState().equals(sqlState))
        .findFirst()
        .orElse(ErrorCode.INTERNAL_ERROR)
        .error(message);
  }

  public static List<?> ofName(TableName name) {
    return List.of(name.schema(), name.name());
  }

  public static TableName toName(@Nullable Object value) {
    List<?> parts = members(value);
    return new TableName(text(parts.get(0)), text(parts.get(1)));
  }

  public static List<?> ofColumns(List<Column> columns) {
    return columns.stream().map(column -> List.of(column.name(), ofType(column.type()))).toList();
  }

  public static List<Column> toColumns(@Nullable Object value) {
    return each(
        value, pair -> new Column(text(members(pair).get(0)), toType(members(pair).get(1))));
  }

  public static List<?> ofType(DataType type) {
    return List.of(
        type.kind().name(),
        (long) type.precision(),
        (long) type.scale(),
        ofColumns(type.members()));
  }

  /** Through the types' own factories, so that a peer cannot make one that SQL could not. */
  public static DataType toType(@Nullable Object value) {
    List<?> parts = members(value);
    List<Column> members = toColumns(parts.get(3));
    return switch (TypeKind.valueOf(text(parts.get(0)))) {
      case BOOLEAN -> DataType.BOOLEAN;
      case TINYINT -> DataType.TINYINT;
      case SMALLINT -> DataType.SMALLINT;
      case INTEGER -> DataType.INTEGER;
      case BIGINT -> DataType.BIGINT;
      case FLOAT -> DataType.FLOAT;
      case DOUBLE -> DataType.DOUBLE;
      case DECIMAL -> DataType.decimal((int) number(parts.get(1)), (int) number(parts.get(2)));
      case VARCHAR -> DataType.VARCHAR;
      case VARBINARY -> DataType.VARBINARY;
      case DATE -> DataType.DATE;
      case TIME -> DataType.TIME;
      case TIMESTAMP -> DataType.TIMESTAMP;
      case TIMESTAMP_TZ -> DataType.TIMESTAMP_TZ;
      case INTERVAL -> DataType.INTERVAL;
      case ARRAY -> DataType.array(members.get(0).type());
      case STRUCT -> DataType.struct(members);
      case MAP -> {
        List<Column> entry = members.get(0).type().members();
        yield DataType.map(entry.get(0).type(), entry.get(1).type());
      }
    };
  }

  /** A parameter's scalars go as text, so that the server checks them as it checks a CAST. */
  static List<?> ofParameters(List<@Nullable Literal> parameters) {
    return parameters.stream().map(each -> each == null ? null : ofLiteral(each)).toList();
  }

  private static List<?> ofLiteral(Literal literal) {
    return list(ofType(literal.type()), convert(literal.value(), literal.type(), true));
  }

  public static List<@Nullable Literal> toParameters(@Nullable Object value) {
    return Wire.<@Nullable Literal>each(
        value, each -> each == null ? null : toLiteral(members(each)));
  }

  private static Literal toLiteral(List<?> pair) {
    DataType type = toType(pair.get(0));
    return new Literal(convert(pair.get(1), type, false), type);
  }

  private static @Nullable Object convert(@Nullable Object value, DataType type, boolean toText) {
    if (value == null) {
      return null;
    } else if (!type.isNested()) {
      return toText ? TextForms.format(value, type) : TextForms.parse(text(value), type);
    }
    List<?> members = members(value);
    if (!type.isRepeated() && members.size() != type.members().size()) {
      throw malformed();
    }
    List<@Nullable Object> converted = new ArrayList<>();
    for (int i = 0; i < members.size(); i++) {
      DataType member = type.members().get(type.isRepeated() ? 0 : i).type();
      converted.add(convert(members.get(i), member, toText));
    }
    return converted;
  }
}
