package io.halite.sql.validate;

import io.halite.engine.expr.Expr;
import io.halite.error.ErrorCode;
import io.halite.sql.AnalyzedQuery;
import io.halite.sql.operator.HaliteRexBuilder;
import io.halite.sql.operator.TypedOperator;
import io.halite.sql.parser.Nodes;
import io.halite.sql.text.LiftedSql;
import io.halite.sql.text.SourceText;
import io.halite.sql.type.CalciteTypes;
import io.halite.table.Names;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * The user's parameters, then the lifted literals, then the connection's attributes. Each becomes a
 * call with no operand and a fixed type, so Calcite neither sees a value nor infers another type.
 */
final class Parameters {
  private final List<@Nullable DataType> given = new ArrayList<>();
  private final int userCount;
  private final LiftedSql lifted;
  private final SourceText source;
  private final Map<Integer, Integer> liftedByStart = new HashMap<>();
  private final BitSet replaced = new BitSet();
  private final List<String> attributes;
  private final int firstAttribute;
  private final IdentityHashMap<RexNode, Integer> untyped = new IdentityHashMap<>();
  private final Map<Integer, DataType> inferred = new HashMap<>();

  Parameters(int count, List<? extends @Nullable DataType> types, LiftedSql lifted) {
    this(count, types, lifted, new ArrayList<>(0), count + lifted.literals().size());
  }

  private Parameters(
      int count,
      List<? extends @Nullable DataType> types,
      LiftedSql lifted,
      List<String> attributes,
      int firstAttribute) {
    this.attributes = attributes;
    this.firstAttribute = firstAttribute;
    if (types.size() != count) {
      throw ErrorCode.UNDEFINED_PARAMETER.error(
          "the query has " + count + " parameters, but " + types.size() + " values were given");
    }
    this.userCount = count;
    this.lifted = lifted;
    this.source = new SourceText(lifted.sql());
    given.addAll(types);
    for (Expr.Literal literal : lifted.literals()) {
      int index = given.size() - count;
      liftedByStart.put(lifted.spans()[2 * index], index);
      given.add(literal.type());
    }
  }

  static Parameters none() {
    return new Parameters(0, List.of(), LiftedSql.NONE);
  }

  /** For a view or row filter inside the statement, which shares only its attributes. */
  Parameters nested() {
    return new Parameters(0, List.of(), LiftedSql.NONE, attributes, firstAttribute);
  }

  /** The parameter that takes a node's place, or null if it stays. */
  @Nullable SqlNode replacement(SqlNode node) {
    SqlParserPos position = node.getParserPosition();
    if (node instanceof SqlDynamicParam parameter) {
      return parameter(parameter.getIndex(), position);
    }
    String attribute = attributeRead(node);
    if (attribute != null) {
      return attribute(attribute, position);
    }
    if (liftedByStart.isEmpty() || position.getLineNum() == 0 || !isLiteral(node)) {
      return null;
    }
    Integer index = liftedByStart.get(source.start(position));
    if (index == null || lifted.spans()[2 * index + 1] != source.end(position)) {
      return null;
    }
    replaced.set(index);
    return parameter(userCount + index, position);
  }

  private static @Nullable String attributeRead(SqlNode node) {
    if (!(node instanceof SqlCall call
        && call.getOperator() instanceof SqlUnresolvedFunction function)) {
      return null;
    }
    String name = Names.fold(function.getName());
    if (name.equals("connection_attribute")) {
      if (call.operandCount() == 1
          && call.operand(0) instanceof SqlCharStringLiteral text
          && !text.getValueAs(String.class).isEmpty()) {
        return Names.fold(text.getValueAs(String.class));
      }
      throw SourceText.error(
          ErrorCode.UNDEFINED_FUNCTION,
          call.getParserPosition(),
          "CONNECTION_ATTRIBUTE takes one name, in single quotes");
    }
    return call.operandCount() == 0 && (name.equals("current_user") || name.equals("session_user"))
        ? AnalyzedQuery.USER
        : null;
  }

  private SqlNode attribute(String name, SqlParserPos position) {
    if (!attributes.contains(name)) {
      attributes.add(name);
    }
    int index = firstAttribute + attributes.indexOf(name);
    return Nodes.call(
        new TypedOperator(
            "?" + index,
            (builder, operands) ->
                new RexDynamicParam(CalciteTypes.toRelType(DataType.VARCHAR), index)),
        position);
  }

  List<String> attributes() {
    return List.copyOf(attributes);
  }

  /** A literal, or the cast that the parser makes of DATE '…'. */
  private static boolean isLiteral(SqlNode node) {
    return node instanceof SqlLiteral
        || (node instanceof SqlCall cast
            && cast.operandCount() == 1
            && cast.getOperator() instanceof TypedOperator
            && cast.operand(0) instanceof SqlLiteral);
  }

  /** A LIMIT or OFFSET. Bound to NULL, it is as if it were absent. */
  @Nullable SqlNode rowCount(SqlDynamicParam parameter) {
    DataType type = given.get(parameter.getIndex());
    if (type == null) {
      inferred.put(parameter.getIndex(), DataType.BIGINT);
      return null;
    }
    if (!type.isExact() || type.scale() > 0) {
      throw SourceText.error(
          ErrorCode.TYPE_MISMATCH,
          parameter.getParserPosition(),
          "LIMIT and OFFSET need a whole number, not " + type);
    }
    return parameter(parameter.getIndex(), parameter.getParserPosition());
  }

  private SqlNode parameter(int index, SqlParserPos position) {
    return Nodes.call(
        new TypedOperator("?" + index, (builder, operands) -> convert(builder, index)), position);
  }

  private RexNode convert(HaliteRexBuilder builder, int index) {
    DataType type = given.get(index);
    if (type != null) {
      return new RexDynamicParam(CalciteTypes.toRelType(type), index);
    }
    RexNode value = builder.makeNullLiteral(CalciteTypes.FACTORY.createSqlType(SqlTypeName.NULL));
    untyped.put(value, index);
    return value;
  }

  /** Notes the type that a NULL was given, in case it stands for a parameter. */
  void infer(RexNode value, RelDataType type) {
    Integer index = untyped.get(value);
    if (index != null) {
      inferred.putIfAbsent(index, CalciteTypes.toDataType(type));
    }
  }

  List<DataType> types() {
    List<DataType> types = new ArrayList<>(given.size());
    for (DataType type : given) {
      types.add(
          Objects.requireNonNullElseGet(
              type, () -> inferred.getOrDefault(types.size(), DataType.VARCHAR)));
    }
    return List.copyOf(types);
  }

  boolean allLifted() {
    return replaced.cardinality() == lifted.literals().size()
        && (lifted.literals().isEmpty() || lifted.parameterCount() == userCount);
  }
}
