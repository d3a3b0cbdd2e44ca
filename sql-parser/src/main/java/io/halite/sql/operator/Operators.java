package io.halite.sql.operator;

import io.halite.sql.type.CalciteTypes;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** The operators that the grammar writes. */
public final class Operators {
  public static final TypedOperator AND = connective(SqlStdOperatorTable.AND);
  public static final TypedOperator OR = connective(SqlStdOperatorTable.OR);
  public static final TypedOperator NOT = connective(SqlStdOperatorTable.NOT);

  public static final TypedOperator IS_NULL = nullTest(SqlStdOperatorTable.IS_NULL);
  public static final TypedOperator IS_NOT_NULL = nullTest(SqlStdOperatorTable.IS_NOT_NULL);
  public static final TypedOperator IS_TRUE = truthTest(SqlStdOperatorTable.IS_TRUE);
  public static final TypedOperator IS_NOT_TRUE = truthTest(SqlStdOperatorTable.IS_NOT_TRUE);
  public static final TypedOperator IS_FALSE = truthTest(SqlStdOperatorTable.IS_FALSE);
  public static final TypedOperator IS_NOT_FALSE = truthTest(SqlStdOperatorTable.IS_NOT_FALSE);

  public static final TypedOperator IS_NOT_DISTINCT_FROM =
      distinctTest(SqlStdOperatorTable.IS_NOT_DISTINCT_FROM);

  /** A value, then its candidates. Calcite keeps SqlKind.IN for subqueries, so plans use this. */
  public static final TypedOperator IN = new TypedOperator("IN", Operators::in);

  public static final TypedOperator BETWEEN = new TypedOperator("BETWEEN", Operators::between);
  public static final TypedOperator LIKE = match("LIKE", () -> SqlStdOperatorTable.LIKE);
  public static final TypedOperator ILIKE = match("ILIKE", () -> SqlLibraryOperators.ILIKE);
  public static final TypedOperator SIMILAR_TO =
      match("SIMILAR TO", () -> SqlStdOperatorTable.SIMILAR_TO);

  public static final TypedOperator CONCAT = new TypedOperator("||", Operators::concat);
  public static final TypedOperator PLUS = arithmetic(SqlStdOperatorTable.PLUS);
  public static final TypedOperator MINUS = arithmetic(SqlStdOperatorTable.MINUS);
  public static final TypedOperator MULTIPLY = arithmetic(SqlStdOperatorTable.MULTIPLY);
  public static final TypedOperator DIVIDE = arithmetic(SqlStdOperatorTable.DIVIDE);
  public static final TypedOperator REMAINDER = arithmetic(SqlStdOperatorTable.MOD);
  public static final TypedOperator NEGATIVE = sign("NEGATIVE", true);
  public static final TypedOperator POSITIVE = sign("POSITIVE", false);

  /** Pairs of WHEN and THEN, then the ELSE. */
  public static final TypedOperator CASE = new TypedOperator("CASE", Operators::choose);

  /** The same after a subject that each WHEN is a value of, and that must be computed only once. */
  public static final TypedOperator CASE_OF =
      new TypedOperator("CASE OF", Operators::chooseByValue);

  public static final TypedOperator COALESCE = new TypedOperator("COALESCE", Operators::coalesce);
  public static final TypedOperator NULLIF = new TypedOperator("NULLIF", Operators::nullIf);

  /** Of text or a parameter, and a value of the type that its elements have unless it is a list. */
  public static final TypedOperator AS_LIST_OF =
      new TypedOperator("AS LIST OF", Operators::asListOf);

  /** Of text, as an operand of exact arithmetic: a cast that fails where it would round. */
  public static final TypedOperator EXACT_CAST =
      new TypedOperator("EXACT CAST", (builder, operands) -> operands.get(0));

  /** Of two texts: the first, except that a cast to bytes reads the second. */
  public static final TypedOperator TEXT_OR_BYTES =
      new TypedOperator("TEXT OR BYTES", Operators::textOrBytes);

  private static final Map<SqlKind, TypedOperator> COMPARISONS =
      Map.of(
          SqlKind.IS_DISTINCT_FROM,
          distinctTest(SqlStdOperatorTable.IS_DISTINCT_FROM),
          SqlKind.IS_NOT_DISTINCT_FROM,
          IS_NOT_DISTINCT_FROM,
          SqlKind.EQUALS,
          comparing(SqlStdOperatorTable.EQUALS),
          SqlKind.NOT_EQUALS,
          comparing(SqlStdOperatorTable.NOT_EQUALS),
          SqlKind.LESS_THAN,
          comparing(SqlStdOperatorTable.LESS_THAN),
          SqlKind.LESS_THAN_OR_EQUAL,
          comparing(SqlStdOperatorTable.LESS_THAN_OR_EQUAL),
          SqlKind.GREATER_THAN,
          comparing(SqlStdOperatorTable.GREATER_THAN),
          SqlKind.GREATER_THAN_OR_EQUAL,
          comparing(SqlStdOperatorTable.GREATER_THAN_OR_EQUAL));

  private Operators() {}

  public static TypedOperator comparison(SqlKind kind) {
    return Objects.requireNonNull(COMPARISONS.get(kind));
  }

  public static TypedOperator cast(DataType type) {
    return new TypedOperator(
        "CAST AS " + type,
        (builder, operands) -> builder.coerce(Coercion.castable(operands.get(0), type), type));
  }

  public static TypedOperator tryCast(DataType type) {
    RelDataType nullable = CalciteTypes.toRelType(type);
    return new TypedOperator(
        "TRY_CAST AS " + type,
        (builder, operands) ->
            builder.makeCast(nullable, Coercion.castable(operands.get(0), type), false, true));
  }

  private static RexNode textOrBytes(HaliteRexBuilder builder, List<RexNode> operands) {
    List<RexNode> texts =
        Coercion.require(builder, operands, DataType.VARCHAR, TEXT_OR_BYTES.getName());
    return builder.strict(TEXT_OR_BYTES, DataType.VARCHAR, texts);
  }

  private static TypedOperator connective(SqlOperator operator) {
    return new TypedOperator(
        operator.getName(),
        (builder, operands) -> {
          List<RexNode> flat = new ArrayList<>();
          for (RexNode operand :
              Coercion.require(builder, operands, DataType.BOOLEAN, operator.getName())) {
            if (operands.size() > 1 && operand.isA(operator.getKind())) {
              flat.addAll(((RexCall) operand).getOperands());
            } else {
              flat.add(operand);
            }
          }
          return builder.strict(operator, DataType.BOOLEAN, flat);
        });
  }

  private static RexNode test(
      HaliteRexBuilder builder, SqlOperator operator, List<RexNode> operands) {
    return builder.makeCall(CalciteTypes.toRelType(DataType.BOOLEAN, false), operator, operands);
  }

  private static TypedOperator nullTest(SqlOperator operator) {
    return new TypedOperator(
        operator.getName(), (builder, operands) -> test(builder, operator, operands));
  }

  private static TypedOperator truthTest(SqlOperator operator) {
    String name = operator.getName();
    return new TypedOperator(
        name,
        (builder, operands) ->
            test(builder, operator, Coercion.require(builder, operands, DataType.BOOLEAN, name)));
  }

  private static TypedOperator distinctTest(SqlOperator operator) {
    return new TypedOperator(
        operator.getName(),
        (builder, operands) ->
            test(builder, operator, Coercion.unify(builder, operands, "compare")));
  }

  private static TypedOperator comparing(SqlOperator operator) {
    return new TypedOperator(
        operator.getName(), (builder, operands) -> compare(builder, operator, operands));
  }

  private static RexNode compare(
      HaliteRexBuilder builder, SqlOperator operator, List<RexNode> operands) {
    // A test of equality reads a text column as the number's type, as DuckDB's does.
    return builder.strict(
        operator,
        DataType.BOOLEAN,
        SqlKind.ORDER_COMPARISON.contains(operator.getKind())
            ? Coercion.unifyUnrounded(builder, operands, "compare")
            : Coercion.unify(builder, operands, "compare"));
  }

  private static RexNode in(HaliteRexBuilder builder, List<RexNode> operands) {
    return compare(builder, IN, operands);
  }

  private static RexNode between(HaliteRexBuilder builder, List<RexNode> operands) {
    List<RexNode> cast = Coercion.unifyUnrounded(builder, operands, "compare");
    return builder.strict(BETWEEN, DataType.BOOLEAN, cast);
  }

  // The operator is supplied late because loading SqlLibraryOperators would slow every start.
  private static TypedOperator match(String name, Supplier<SqlOperator> operator) {
    return new TypedOperator(
        name,
        (builder, operands) ->
            builder.strict(
                operator.get(),
                DataType.BOOLEAN,
                Coercion.require(builder, operands, DataType.VARCHAR, name)));
  }

  private static RexNode concat(HaliteRexBuilder builder, List<RexNode> operands) {
    for (RexNode operand : operands) {
      DataType own = Coercion.typeOf(operand);
      if (own != null
          && own.kind() == TypeKind.ARRAY
          && operands.stream().noneMatch(each -> SqlTypeUtil.isCharacter(each.getType()))) {
        List<RexNode> lists = Coercion.unify(builder, operands, "join");
        return builder.strict(
            SqlStdOperatorTable.CONCAT, CalciteTypes.toDataType(lists.get(0).getType()), lists);
      }
    }
    boolean binary =
        DataType.VARBINARY.equals(Coercion.typeOf(operands.get(0)))
            && DataType.VARBINARY.equals(Coercion.typeOf(operands.get(1)));
    DataType type = binary ? DataType.VARBINARY : DataType.VARCHAR;
    return builder.strict(SqlStdOperatorTable.CONCAT, type, Coercion.all(builder, operands, type));
  }

  private static TypedOperator arithmetic(SqlOperator operator) {
    return new TypedOperator(
        operator.getName(),
        (builder, operands) -> ArithmeticRules.binary(builder, operator, operands));
  }

  private static TypedOperator sign(String name, boolean negative) {
    return new TypedOperator(
        name, (builder, operands) -> ArithmeticRules.sign(builder, negative, operands.get(0)));
  }

  private static RexNode choose(HaliteRexBuilder builder, List<RexNode> operands) {
    List<RexNode> conditions = new ArrayList<>();
    List<RexNode> results = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      (i % 2 == 0 && i < operands.size() - 1 ? conditions : results).add(operands.get(i));
    }
    conditions = Coercion.require(builder, conditions, DataType.BOOLEAN, "WHEN");
    results = Coercion.unifyUnrounded(builder, results, "choose between");
    List<RexNode> cast = new ArrayList<>(operands.size());
    boolean nullable = false;
    for (int i = 0; i < results.size(); i++) {
      if (i < conditions.size()) {
        cast.add(conditions.get(i));
      }
      cast.add(results.get(i));
      nullable |= results.get(i).getType().isNullable();
    }
    RelDataType type =
        CalciteTypes.FACTORY.createTypeWithNullability(results.get(0).getType(), nullable);
    return builder.makeCall(type, SqlStdOperatorTable.CASE, cast);
  }

  private static RexNode chooseByValue(HaliteRexBuilder builder, List<RexNode> operands) {
    List<RexNode> compared = new ArrayList<>(operands.subList(0, 1));
    List<RexNode> results = new ArrayList<>();
    for (int i = 1; i < operands.size(); i++) {
      (i % 2 == 1 && i < operands.size() - 1 ? compared : results).add(operands.get(i));
    }
    List<RexNode> cast = Coercion.unify(builder, compared, "compare");
    cast.addAll(Coercion.unifyUnrounded(builder, results, "choose between"));
    RelDataType type = cast.get(cast.size() - 1).getType();
    return builder.makeCall(
        CalciteTypes.FACTORY.createTypeWithNullability(type, true), CASE_OF, cast);
  }

  private static RexNode coalesce(HaliteRexBuilder builder, List<RexNode> operands) {
    List<RexNode> cast = Coercion.unifyUnrounded(builder, operands, "choose between");
    RexNode last = cast.get(cast.size() - 1);
    return cast.size() == 1
        ? last
        : builder.makeCall(last.getType(), SqlStdOperatorTable.COALESCE, cast);
  }

  private static RexNode asListOf(HaliteRexBuilder builder, List<RexNode> operands) {
    DataType given = Coercion.typeOf(operands.get(0));
    DataType element =
        Objects.requireNonNullElse(Coercion.typeOf(operands.get(1)), DataType.VARCHAR);
    return given == null || given.equals(DataType.VARCHAR)
        ? builder.coerce(operands.get(0), DataType.array(element))
        : operands.get(0);
  }

  private static RexNode nullIf(HaliteRexBuilder builder, List<RexNode> operands) {
    DataType common =
        Objects.requireNonNull(
            Coercion.typeOf(Coercion.unify(builder, operands, "compare").get(0)));
    DataType type = Objects.requireNonNullElse(Coercion.typeOf(operands.get(0)), common);
    return builder.makeCall(
        CalciteTypes.toRelType(type),
        NULLIF,
        List.of(builder.coerce(operands.get(0), type), builder.coerce(operands.get(1), common)));
  }
}
