package io.halite.server.postgres;

import io.halite.engine.expr.CommonTypes;
import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.expr.value.Decimals;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.pgcatalog.PgType;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that a client has parsed, with the types of its parameters. */
final class Prepared {
  static final String CHANGED_COLUMNS = "cached plan must not change result type";

  /** The type of a literal that has none yet, which some clients send in place of 0. */
  private static final int UNKNOWN_OID = 705;

  private final @Nullable ClientSql statement;

  /** Null where the client has left it open, until it is inferred. */
  private final List<PgType.@Nullable Use> types = new ArrayList<>();

  /** What the client was last told of the result, and may have kept. */
  private @Nullable List<Column> told;

  private boolean isAnalyzed;

  /**
   * @param statement null if the text has none
   */
  Prepared(@Nullable ClientSql statement, List<Integer> oids) {
    this.statement = statement;
    for (int oid : oids) {
      PgType.Use type = PgType.Use.find(oid);
      if (type == null && oid != 0 && oid != UNKNOWN_OID) {
        throw ErrorCode.NOT_SUPPORTED.error(
            "Parameter $"
                + (types.size() + 1)
                + " has the type "
                + oid
                + ", which Halite does not have");
      }
      types.add(type);
    }
    for (int parameter : uses()) {
      while (types.size() <= parameter) {
        types.add(null);
      }
    }
  }

  @Nullable ClientSql statement() {
    return statement;
  }

  /** Roughly. */
  long bytes() {
    return (long) Long.BYTES * types.size() + (statement == null ? 0 : statement.source().length());
  }

  private List<Integer> uses() {
    return statement == null ? List.of() : statement.parameters();
  }

  boolean hasOpenTypes() {
    return types.contains(null);
  }

  /**
   * From the types that the places of its {@code ?} imply. Text says the least, so any other wins.
   */
  void infer(List<DataType> implied) {
    isAnalyzed = true;
    for (int i = 0; i < implied.size(); i++) {
      if (types.get(uses().get(i)) == null && !implied.get(i).equals(DataType.VARCHAR)) {
        types.set(uses().get(i), PgType.Use.of(implied.get(i)));
      }
    }
  }

  /** Whether it is known to make sense with its parameters' types. */
  boolean isAnalyzed() {
    return isAnalyzed;
  }

  /** A NUMERIC parameter has the digits of its value, and so has whatever is computed from it. */
  boolean scalesVary() {
    return types.stream().anyMatch(type -> type != null && type.base() == PgType.NUMERIC);
  }

  List<PgType.Use> types() {
    return types.stream()
        .map(type -> type == null ? PgType.Use.of(DataType.VARCHAR) : type)
        .toList();
  }

  /** For describing it, which reads the type of each value that is not NULL and nothing more. */
  List<@Nullable Literal> placeholders() {
    List<@Nullable Literal> values = new ArrayList<>();
    for (int parameter : uses()) {
      PgType.Use type = types.get(parameter);
      values.add(type == null ? null : new Literal("", type.dataType()));
    }
    return values;
  }

  /** Reads a Bind message's values, and gives one for each {@code ?}. */
  List<@Nullable Literal> bind(Message message, ZoneId zone) {
    Formats formats = Formats.read(message);
    int count = message.count();
    if (count != types.size()) {
      throw Message.violation(
          "The statement has " + types.size() + " parameters, but " + count + " values were given");
    }
    formats.check(count);
    List<@Nullable Literal> given = new ArrayList<>(count);
    for (PgType.Use type : types()) {
      byte[] bytes = message.value();
      try {
        given.add(
            bytes == null ? null : literal(bytes, formats.isBinary(given.size()), type, zone));
      } catch (HaliteException unreadable) {
        throw unreadable.at("parameter $" + (given.size() + 1));
      }
    }
    List<@Nullable Literal> values = new ArrayList<>();
    uses().forEach(parameter -> values.add(given.get(parameter)));
    return values;
  }

  private static Literal literal(byte[] bytes, boolean binary, PgType.Use type, ZoneId zone) {
    Object value =
        binary ? BinaryValues.read(bytes, type) : TextValues.read(Message.utf8(bytes), type, zone);
    if (type.base() != PgType.NUMERIC) {
      return new Literal(value, type.dataType());
    }
    List<?> numbers = type.isArray() ? (List<?>) value : List.of(value);
    DataType decimal = Decimals.holding(numbers);
    List<@Nullable Object> unscaled = new ArrayList<>();
    numbers.forEach(
        number -> unscaled.add(number == null ? null : Decimals.fit((BigDecimal) number, decimal)));
    return type.isArray()
        ? new Literal(unscaled, DataType.array(decimal))
        : new Literal(unscaled.get(0), decimal);
  }

  void tell(List<Column> columns) {
    told = columns;
  }

  /**
   * The columns that the client expects of a run that it has not had described.
   *
   * @param hasNull whether a parameter is NULL, which has no type and so can narrow a column's
   */
  List<Column> expected(List<Column> actual, boolean hasNull) {
    if (told == null || told.isEmpty()) {
      return told == null ? actual : told;
    }
    if (!fits(actual, told, hasNull)) {
      throw ErrorCode.NOT_SUPPORTED.error(CHANGED_COLUMNS);
    }
    return told;
  }

  /** Whether a run's rows can be sent to a client that expects these columns. */
  boolean fits(List<Column> actual, List<Column> expected, boolean hasNull) {
    boolean fits = expected.size() == actual.size();
    for (int i = 0; fits && i < actual.size(); i++) {
      DataType from = actual.get(i).type();
      DataType to = expected.get(i).type();
      // The client would show a value under the name, and round it to the scale, that it was told.
      fits =
          actual.get(i).name().equals(expected.get(i).name())
              && (lookAlike(from, to)
                  ? scalesVary() || hasNull || PgType.modifier(from) == PgType.modifier(to)
                  : hasNull && isSafeCast(from, to));
    }
    return fits;
  }

  /** A column of nothing but the NULL is an INTEGER. */
  private static boolean isSafeCast(DataType from, DataType to) {
    return from.equals(DataType.INTEGER)
        || (CommonTypes.isNumber(from) && (to.isFloating() || (from.isInteger() && to.isExact())));
  }

  static boolean lookAlike(DataType left, DataType right) {
    return PgType.Use.of(left).equals(PgType.Use.of(right));
  }
}
