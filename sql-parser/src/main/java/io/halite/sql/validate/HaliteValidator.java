package io.halite.sql.validate;

import static java.util.Objects.requireNonNull;
import static org.apache.calcite.util.Static.RESOURCE;

import io.halite.error.ErrorCode;
import io.halite.sql.function.HaliteOperators;
import io.halite.sql.operator.Markers;
import io.halite.sql.operator.Operators;
import io.halite.sql.parser.FromItems;
import io.halite.sql.parser.Nodes;
import io.halite.sql.parser.Trees;
import io.halite.sql.text.SourceText;
import io.halite.sql.type.CalciteTypes;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.AggregatingScope;
import org.apache.calcite.sql.validate.AliasNamespace;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlAbstractConformance;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.sql.validate.implicit.TypeCoercionImpl;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Calcite's validator, leaving aliases and ordinals to {@link SelectAliases}. */
final class HaliteValidator extends SqlValidatorImpl {
  private static final SqlValidator.Config CONFIG =
      SqlValidator.Config.DEFAULT
          .withIdentifierExpansion(true)
          .withDefaultNullCollation(NullCollation.LAST)
          .withConformance(new Conformance())
          .withTypeCoercionFactory(FewerCasts::new);

  private final IdentityHashMap<SqlSelect, SharedColumns> sharedColumns = new IdentityHashMap<>(2);

  HaliteValidator(Schemas schemas) {
    super(HaliteOperators.INSTANCE, schemas, CalciteTypes.FACTORY, CONFIG);
  }

  /** The parser has made calls of CURRENT_DATE and its kind, so every name left is a column. */
  @Override
  public @Nullable SqlCall makeNullaryCall(SqlIdentifier name) {
    return null;
  }

  /** Calcite counts what it takes to be never NULL as COUNT(*), and is wrong about NTH_VALUE. */
  @Override
  public RelDataType deriveType(SqlValidatorScope scope, SqlNode node) {
    if (SubqueryComparisons.is(node)) {
      RelDataType test = SubqueryComparisons.check((SqlCall) node, scope);
      setValidatedNodeType(node, test);
      return test;
    }
    RelDataType type = super.deriveType(scope, node);
    if (node.getKind() == SqlKind.OVER) {
      type = typeFactory.createTypeWithNullability(type, true);
      setValidatedNodeType(node, type);
    }
    return type;
  }

  /** Parameters come with their types, and an operator gives one to a NULL when it is converted. */
  @Override
  protected void inferUnknownTypes(RelDataType inferred, SqlValidatorScope scope, SqlNode node) {}

  @Override
  protected void validateSelect(SqlSelect select, RelDataType target) {
    if (SharedColumns.isNeeded(select.getFrom())) {
      SharedColumns shared = new SharedColumns(this, select);
      sharedColumns.put(select, shared);
      shared.rewrite();
    }
    super.validateSelect(select, target);
  }

  /** The columns that a SELECT's joins share, or null if there are none. */
  @Nullable SharedColumns sharedColumns(SqlNode select) {
    return sharedColumns.get(select);
  }

  @Override
  protected void registerNamespace(
      @Nullable SqlValidatorScope scope,
      @Nullable String alias,
      SqlValidatorNamespace table,
      boolean nullable) {
    SqlValidatorNamespace own =
        table instanceof AliasNamespace
                && table.getNode() instanceof SqlCall as
                && as.operandCount() > 2
            ? new RenamedColumns(this, as, requireNonNull(table.getEnclosingNode()))
            : table;
    super.registerNamespace(scope, alias, own, nullable);
  }

  /** Calcite calls this for each column that a star stands for. */
  @Override
  protected void addToSelectList(
      List<SqlNode> list,
      Set<String> aliases,
      List<Map.Entry<String, RelDataType>> fields,
      SqlNode item,
      SelectScope scope,
      boolean includeSystemVars) {
    if (!HiddenColumns.isHidden(scope, item)) {
      // Calcite would call a second "id" "id0", which may be another column's name.
      super.addToSelectList(list, new HashSet<>(), fields, item, scope, includeSystemVars);
    }
  }

  @Override
  protected RelDataType validateSelectList(
      SqlNodeList items, SqlSelect select, RelDataType target) {
    RelDataType row = super.validateSelectList(items, select, target);
    return DistinctNames.row(row.getFieldNames(), row);
  }

  /** By now the scopes are set up, so a join's kind can move into its condition. */
  @Override
  protected void validateJoin(SqlJoin join, SqlValidatorScope scope) {
    SqlOperator marker =
        switch (join.getJoinType()) {
          case LEFT_SEMI_JOIN -> Markers.SEMI;
          case LEFT_ANTI_JOIN -> Markers.ANTI;
          default -> join instanceof NearestJoin ? Markers.ASOF : null;
        };
    SqlNode condition = join.getCondition();
    if (condition != null && join.getConditionType() == JoinConditionType.ON) {
      condition = new FieldPaths(getJoinScope(join)).resolve(condition);
      join.setOperand(SharedColumns.CONDITION, condition);
    }
    SqlParserPos position = join.getParserPosition();
    if (FromItems.filters(join.getJoinType())) {
      join.setOperand(SharedColumns.TYPE, JoinType.INNER.symbol(position));
    }
    if (marker != null && condition != null && !Markers.is(condition, marker)) {
      join.setOperand(SharedColumns.CONDITION, Nodes.call(marker, position, condition));
    }
    super.validateJoin(join, scope);
  }

  /** A recursion has the names and types of its seed, but any round may bring a NULL. */
  @Override
  public void validateWithItem(SqlWithItem item) {
    if (item instanceof WithItems.Recursive recursive) {
      int stepColumns = getValidatedNodeType(item.query).getFieldCount();
      RelDataType row = getValidatedNodeType(recursive.seed);
      if (stepColumns != row.getFieldCount()) {
        throw SourceText.error(
            ErrorCode.SYNTAX_ERROR,
            item.getParserPosition(),
            "the queries of the UNION differ in their count of columns");
      }
      retype(item, row);
      return;
    }
    if (item.columnList != null) {
      item.columnList = RenamedColumns.complete(item.columnList, getValidatedNodeType(item.query));
    }
    super.validateWithItem(item);
    if (item instanceof WithItems.Seed) {
      retype(item, CalciteTypes.toRowType(CalciteTypes.toColumns(getValidatedNodeType(item))));
    }
  }

  private void retype(SqlWithItem item, RelDataType row) {
    SqlValidatorNamespace namespace = requireNonNull(getNamespace(item));
    // Validating it later would undo the change.
    validateNamespace(namespace, unknownType);
    namespace.setType(row);
    setValidatedNodeType(item, row);
  }

  /** This is the first step after FROM, and so the first at which columns are known. */
  @Override
  protected void validateWhereClause(SqlSelect select) {
    NamedColumns.expand(select, this);
    SharedColumns shared = sharedColumns.get(select);
    FieldPaths paths = new FieldPaths(requireNonNull(getRawSelectScope(select)));
    paths.resolveIn(select);
    Stars.expand(
        select,
        paths,
        shared,
        star ->
            expandStar(SqlNodeList.of(star), select, false).stream()
                .map(SqlUtil::stripAs)
                .toList());
    new SelectAliases(this, select).resolve();
    if (shared != null) {
      shared.resolveNames();
    }
    OuterColumn.replaceIn(select, requireNonNull(getRawSelectScope(select)));
    SqlNode where = select.getWhere();
    if (where != null) {
      select.setWhere(condition(where));
    }
    super.validateWhereClause(select);
  }

  /** Calcite's own would refuse a window function even inside a subquery. */
  @Override
  protected void validateHavingClause(SqlSelect select) {
    if (select.getHaving() == null) {
      return;
    }
    SqlNode having = expand(condition(select.getHaving()), getWhereScope(select));
    select.setHaving(having);
    if (!Trees.find(having, node -> node.getKind() == SqlKind.OVER).isEmpty()) {
      throw newValidationError(having, RESOURCE.windowInHavingNotAllowed());
    }
    AggregatingScope scope = (AggregatingScope) getSelectScope(select);
    scope.checkAggregateExpr(having, true);
    having.validate(this, scope);
    if (!SqlTypeUtil.inBooleanFamily(deriveType(scope, having))) {
      throw newValidationError(having, RESOURCE.havingMustBeBoolean());
    }
  }

  @Override
  protected void validateQualifyClause(SqlSelect select) {
    SqlNode qualify = select.getQualify();
    if (qualify != null) {
      // Once columns are qualified, Calcite cannot take one for an alias.
      select.setQualify(expand(qualify, getWhereScope(select)));
    }
    super.validateQualifyClause(select);
  }

  /** Calcite's own leaves a SELECT alone, but takes the names in any other subquery for columns. */
  @Override
  public SqlNode expandOrderExpr(SqlSelect select, SqlNode key) {
    boolean hasOtherQuery =
        Trees.find(key, node -> node.isA(SqlKind.QUERY)).stream()
            .anyMatch(query -> !(query instanceof SqlSelect));
    return hasOtherQuery ? expand(key, getWhereScope(select)) : super.expandOrderExpr(select, key);
  }

  /** A bare NULL or parameter is a BOOLEAN here. */
  private static SqlNode condition(SqlNode node) {
    boolean bare =
        node instanceof SqlLiteral || (node instanceof SqlCall call && call.operandCount() == 0);
    return bare ? Nodes.call(Operators.IS_TRUE, node.getParserPosition(), node) : node;
  }

  /** Casts each value to its column's type, which Calcite would leave to the reader of the rows. */
  @Override
  protected void validateValues(SqlCall values, RelDataType target, SqlValidatorScope scope) {
    super.validateValues(values, target, scope);
    List<RelDataType> rows =
        values.getOperandList().stream().map(row -> deriveType(scope, row)).toList();
    List<RelDataTypeField> columns =
        requireNonNull(typeFactory.leastRestrictive(rows)).getFieldList();
    for (SqlNode node : values.getOperandList()) {
      SqlCall row = (SqlCall) node;
      for (int i = 0; i < row.operandCount(); i++) {
        SqlNode value = row.operand(i);
        RelDataType type = columns.get(i).getType();
        if (!SqlUtil.isNullLiteral(value, false)
            && !SqlTypeUtil.equalSansNullability(typeFactory, deriveType(scope, value), type)) {
          DataType wanted = CalciteTypes.toDataType(type);
          row.setOperand(i, Nodes.call(Operators.cast(wanted), value.getParserPosition(), value));
        }
      }
    }
  }

  /** The names of a validated query's columns. A column with no alias keeps its own spelling. */
  List<String> columnNames(SqlNode query) {
    if (query instanceof SqlWith with) {
      return columnNames(with.body);
    }
    if (query.isA(SqlKind.SET_QUERY)) {
      return columnNames(((SqlCall) query).operand(0));
    }
    List<String> names = new ArrayList<>(getValidatedNodeType(query).getFieldNames());
    if (query instanceof SqlSelect select) {
      SelectScope scope = requireNonNull(getRawSelectScope(select));
      List<SqlNode> items = requireNonNull(scope.getExpandedSelectList());
      for (int i = 0; i < names.size(); i++) {
        SqlNode item = items.get(i);
        if (Nodes.alias(item) == null && SqlUtil.stripAs(item) instanceof SqlIdentifier column) {
          names.set(i, Util.last(column.names));
        } else if (item.getKind() == SqlKind.AS) {
          names.set(i, SqlValidatorUtil.alias(item));
        }
      }
    }
    names.replaceAll(name -> name.startsWith("EXPR$") ? "col" + name.substring(5) : name);
    return names;
  }

  /** Calcite's implicit casts, less those that go wrong. */
  private static final class FewerCasts extends TypeCoercionImpl {
    FewerCasts(RelDataTypeFactory factory, SqlValidator validator) {
      super(factory, validator);
    }

    /** The converter casts the inputs of a set operation. Calcite would lose a WITH's new type. */
    @Override
    public boolean rowTypeCoercion(
        @Nullable SqlValidatorScope scope, SqlNode query, int column, RelDataType target) {
      return false;
    }

    /** Calcite would sum text, by casting it to a DECIMAL of its own choosing. */
    @Override
    public boolean builtinFunctionCoercion(
        SqlCallBinding binding, List<RelDataType> types, List<SqlTypeFamily> expected) {
      return types.stream().noneMatch(SqlTypeUtil::isCharacter)
          && super.builtinFunctionCoercion(binding, types, expected);
    }
  }

  private static final class Conformance extends SqlAbstractConformance {
    @Override
    public boolean isSortByAlias() {
      return false;
    }

    @Override
    public boolean isSortByOrdinal() {
      return false;
    }

    @Override
    public boolean allowNiladicParentheses() {
      return true;
    }
  }
}
