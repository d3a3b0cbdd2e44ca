package io.halite.sql.operator;

import io.halite.error.ErrorCode;
import io.halite.sql.type.CommonType;
import io.halite.type.DataType;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.jspecify.annotations.Nullable;

/** Operators that carry through Calcite what it has no node for. A later step takes each out. */
public final class Markers {
  /** Around the condition of a join that Calcite takes for an inner or left one. */
  public static final TypedOperator SEMI = join("SEMI JOIN");

  public static final TypedOperator ANTI = join("ANTI JOIN");
  public static final TypedOperator ASOF = join("ASOF JOIN");

  /** Of a start, a stop and a step, as the only item of a query that has a row for each value. */
  public static final TypedOperator GENERATE_SERIES = series("GENERATE_SERIES");

  /** The same without the stop itself. */
  public static final TypedOperator RANGE = series("RANGE");

  /** See {@link UnnestPart}. */
  static final TypedOperator UNNEST = misplaced("UNNEST");

  /** Of a struct, as a select item that stands for all its fields. */
  public static final TypedOperator FIELDS = misplaced(".*");

  /** Of a star, the list of columns to leave out, and the list of items that replace others. */
  public static final TypedOperator STAR = misplaced("* with EXCLUDE or REPLACE");

  /** Of some columns: their names as their table spells them, joined by underscores. */
  public static final TypedOperator COLUMN_NAMES =
      new TypedOperator("COLUMN NAMES", (builder, operands) -> builder.makeLiteral(""));

  /** Around the count of a FETCH that also keeps the rows that tie with its last. */
  public static final TypedOperator WITH_TIES =
      new TypedOperator(
          "WITH TIES",
          (builder, operands) ->
              builder.strict(
                  misplaced("WITH TIES"),
                  DataType.BIGINT,
                  Coercion.all(builder, operands, DataType.BIGINT)));

  /** Of the keys, in the place of QUALIFY. */
  public static final TypedOperator DISTINCT_ON = misplaced("DISTINCT ON");

  /** Of a number, a key of a grouped query, and a subquery that reads the key by that number. */
  public static final TypedOperator GIVEN_KEY = misplaced("GIVEN KEY");

  /** Of that number, in the subquery. No correlation variable has it. */
  public static final TypedOperator OUTER_KEY = misplaced("OUTER KEY");

  private Markers() {}

  /** Whether a select item stands for many rows. */
  public static boolean makesRows(RexNode item) {
    return is(item, UNNEST) || is(item, GENERATE_SERIES) || is(item, RANGE);
  }

  public static boolean is(RexNode node, SqlOperator marker) {
    return node instanceof RexCall call && call.getOperator().equals(marker);
  }

  public static boolean is(@Nullable SqlNode node, SqlOperator marker) {
    return node instanceof SqlCall call && call.getOperator().equals(marker);
  }

  private static TypedOperator join(String name) {
    SqlOperator marker = misplaced(name);
    return new TypedOperator(
        name,
        (builder, operands) ->
            builder.strict(
                marker,
                DataType.BOOLEAN,
                Coercion.require(builder, operands, DataType.BOOLEAN, "ON")));
  }

  private static TypedOperator series(String name) {
    SqlOperator marker = misplaced(name);
    return new TypedOperator(
        name,
        (builder, operands) -> {
          DataType step =
              Objects.requireNonNullElse(Coercion.typeOf(operands.get(2)), DataType.BIGINT);
          boolean inTime = step.equals(DataType.INTERVAL) || step.equals(DataType.VARCHAR);
          DataType ends =
              Coercion.commonType(
                  List.of(operands.get(0).getType(), operands.get(1).getType()), "count between");
          DataType type =
              !inTime
                  ? DataType.BIGINT
                  : ends.equals(DataType.TIMESTAMP_TZ) ? ends : DataType.TIMESTAMP;
          boolean fits =
              inTime
                  ? CommonType.isOnTimeLine(ends) || ends.equals(DataType.VARCHAR)
                  : ends.isExact() && ends.scale() == 0 && step.isInteger();
          if (!fits) {
            throw ErrorCode.UNDEFINED_FUNCTION.error(
                name + " takes integers, or two dates or timestamps and an interval");
          }
          List<RexNode> cast = Coercion.all(builder, operands.subList(0, 2), type);
          cast.add(builder.coerce(operands.get(2), inTime ? DataType.INTERVAL : DataType.BIGINT));
          return builder.strict(marker, type, cast);
        });
  }

  private static TypedOperator misplaced(String name) {
    return new TypedOperator(
        name,
        (builder, operands) -> {
          throw ErrorCode.NOT_SUPPORTED.error(name + " is not supported here");
        });
  }
}
