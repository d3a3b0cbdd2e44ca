package io.halite.planner.translate;

import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.IntervalFunction;
import io.halite.engine.plan.MemorySource;
import io.halite.error.ErrorCode;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.ColumnIds;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.References;
import io.halite.planner.logical.Relation;
import io.halite.planner.logical.Select;
import io.halite.sql.CopiedRows;
import io.halite.sql.FilteredTable;
import io.halite.sql.LentRows;
import io.halite.sql.Origin;
import io.halite.sql.RecursiveRel;
import io.halite.sql.TableLookup;
import io.halite.sql.operator.Markers;
import io.halite.sql.type.CalciteTypes;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Translates one query. Projections are inlined, and filters and joins gather into one block. */
public final class RelTranslator {
  /** Gets each aggregate with its input flattened, and gives the aggregate's rows. */
  public interface AggregateRules {
    Select apply(Aggregate aggregate, Select input, AggregateTranslator translator);
  }

  public static final AggregateRules NO_RULES =
      (aggregate, input, translator) -> translator.translate(aggregate, input).rows();

  private ZoneId zone;
  private final AggregateRules rules;
  private final ColumnIds ids = new ColumnIds();
  private final RowFilters rowFilters;
  private final NamedSelects namedSelects = new NamedSelects(ids);
  private final SubqueryValues subqueryValues = new SubqueryValues();
  private final Map<CorrelationId, List<Expr>> outerRows = new HashMap<>();
  private final Map<Integer, BitSet> correlatedRecursions = new HashMap<>();

  public RelTranslator(ZoneId zone) {
    this(zone, NO_RULES, /* fenced= */ false);
  }

  /** For {@code fenced}, see {@link RowFilters}. */
  public RelTranslator(ZoneId zone, AggregateRules rules, boolean fenced) {
    rowFilters = new RowFilters(ids, fenced);
    this.zone = zone;
    this.rules = rules;
  }

  ZoneId zone() {
    return zone;
  }

  public ColumnIds ids() {
    return ids;
  }

  public RowFilters rowFilters() {
    return rowFilters;
  }

  SubqueryValues subqueryValues() {
    return subqueryValues;
  }

  List<Expr> outerRow(CorrelationId variable) {
    return Objects.requireNonNull(outerRows.get(variable), variable::toString);
  }

  public Select translate(RelNode rel) {
    if (rel instanceof TableScan scan) {
      return table(scan);
    }
    if (rel instanceof FilteredTable filtered) {
      return filtered(filtered);
    }
    if (rel instanceof LentRows view) {
      return rowFilters.guardView(translate(view.getInput()));
    }
    if (rel instanceof CopiedRows rows) {
      return copied(rows.origin(), rows.getInput());
    }
    if (rel instanceof Project project) {
      RexNode first = project.getProjects().isEmpty() ? null : project.getProjects().get(0);
      if (first instanceof RexCall call
          && (Markers.is(call, Markers.GENERATE_SERIES) || Markers.is(call, Markers.RANGE))) {
        return series(call);
      }
      Select elements = Unnests.translate(this, project);
      return elements != null
          ? elements
          : scope(project, translate(project.getInput())).project(project.getProjects());
    }
    if (rel instanceof Filter filter) {
      return settled(scope(filter, translate(filter.getInput())).filter(filter.getCondition()));
    }
    if (rel instanceof Join join) {
      return settled(new Joins(this).translate(join));
    }
    if (rel instanceof Aggregate aggregate) {
      return rules.apply(aggregate, translate(aggregate.getInput()), new AggregateTranslator(this));
    }
    if (rel instanceof Sort sort) {
      return sort(sort);
    }
    if (rel instanceof SetOp operation) {
      return new SetOperations(ids)
          .translate(operation, Lists.map(operation.getInputs(), this::translate));
    }
    if (rel instanceof Values values) {
      return values(values);
    }
    if (rel instanceof Correlate correlate) {
      return settled(new Joins(this).lateral(correlate));
    }
    if (rel instanceof RecursiveRel recursive) {
      return recursion(recursive);
    }
    if (rel instanceof RecursiveRel.Previous previous) {
      return Select.of(
          new Relation.Previous(
              previous.recursion(),
              columns(rel),
              correlatedRecursions.getOrDefault(previous.recursion(), new BitSet())));
    }
    throw ErrorCode.NOT_SUPPORTED.error(
        rel.getRelTypeName().replace("Logical", "") + " is not supported in a query");
  }

  private Select copied(Origin origin, RelNode rows) {
    if (origin instanceof Origin.NamedSelect named) {
      return namedSelects.use(named, () -> translate(rows));
    }
    // Copies of a subquery share its value, and not its rows.
    return origin instanceof Origin.GroupedRows grouped
        ? namedSelects.grouped(grouped, () -> translate(rows))
        : translate(rows);
  }

  /**
   * A {@link Domain} copies a block's joins, and a random condition would pair other rows there.
   */
  private Select settled(Select rows) {
    for (Input input : rows.block().inputs()) {
      for (Expr condition : input.on()) {
        if (!Exprs.isDeterministic(condition)) {
          return Select.of(rows.materialize(ids));
        }
      }
    }
    return rows;
  }

  /** A scope over the row, which the operator's subqueries may refer to. */
  Scope scope(RelNode operator, Select row) {
    bind(operator.getVariablesSet(), row.fields());
    return new Scope(this, row);
  }

  void bind(Set<CorrelationId> variables, List<Expr> row) {
    variables.forEach(variable -> outerRows.put(variable, row));
  }

  private Select table(TableScan scan) {
    TableLookup.Table table = scan.getTable().unwrapOrThrow(TableLookup.Table.class);
    List<ColumnRef> columns = Lists.map(table.columns(), column -> ids.next(column.type()));
    return Select.of(
        new Relation.Table(table.name(), columns, Lists.map(table.columns(), Column::name)));
  }

  /** In UTC, or a user could move a filter's bounds by setting a time zone. */
  private Select filtered(FilteredTable table) {
    ZoneId users = zone;
    zone = ZoneOffset.UTC;
    Select rows = rowFilters.guard(() -> translateApart(table.getInput()));
    zone = users;
    return rows;
  }

  private Select translateApart(RelNode rel) {
    return namedSelects.apart(() -> translate(rel));
  }

  private Select recursion(RecursiveRel rel) {
    Select seed = translate(rel.getLeft());
    Select step = translateApart(rel.getRight());
    BitSet outer = References.outer(seed);
    outer.or(References.outer(step));
    if (!outer.isEmpty()) {
      // Only now is it known what the rows of the round before depend on.
      correlatedRecursions.put(rel.previous().recursion(), outer);
      step = translateApart(rel.getRight());
      correlatedRecursions.remove(rel.previous().recursion());
    }
    return Select.of(
        new Relation.Recursion(rel.previous().recursion(), seed, step, rel.all(), columns(rel)));
  }

  private List<ColumnRef> columns(RelNode rel) {
    return Lists.map(CalciteTypes.toColumns(rel.getRowType()), column -> ids.next(column.type()));
  }

  private Select series(RexCall call) {
    Scope scope = new Scope(this, new Select(Block.ONE_ROW, List.of()));
    List<Expr> ends = Lists.map(call.getOperands(), scope::translate);
    if (!Exprs.columns(ends).isEmpty()) {
      throw ErrorCode.NOT_SUPPORTED.error(
          "a column or subquery in the arguments of "
              + call.getOperator().getName()
              + " is not supported");
    }
    boolean withStop = Markers.is(call, Markers.GENERATE_SERIES);
    return Select.of(
        new Relation.Series(
            ids.next(ends.get(0).type()), ends.get(0), ends.get(1), withStop, ends.get(2), zone));
  }

  /** The fields stay above the sort, so a LIMIT spares computing them for the other rows. */
  private Select sort(Sort sort) {
    Select input = translate(sort.getInput());
    List<Relation.OrderKey> keys = new ArrayList<>();
    for (RelFieldCollation key : sort.getCollation().getFieldCollations()) {
      keys.add(
          new Relation.OrderKey(
              IntervalFunction.comparable(input.fields().get(key.getFieldIndex())),
              key.direction.isDescending(),
              key.nullDirection == RelFieldCollation.NullDirection.FIRST));
    }
    Expr offset = constant(sort.offset);
    Relation top =
        sort.fetch instanceof RexCall count && Markers.is(count, Markers.WITH_TIES)
            ? Ties.top(
                input.block(),
                keys,
                offset,
                Objects.requireNonNull(constant(count.getOperands().get(0))),
                ids)
            : new Relation.Top(input.block(), keys, offset, constant(sort.fetch));
    return new Select(Block.of(top), input.fields());
  }

  private @Nullable Expr constant(@Nullable RexNode rex) {
    return rex == null
        ? null
        : new Scope(this, new Select(Block.ONE_ROW, List.of())).translate(rex);
  }

  private Select values(Values values) {
    List<Column> columns = CalciteTypes.toColumns(values.getRowType());
    List<DataType> types = Lists.map(columns, Column::type);
    Scope scope = new Scope(this, new Select(Block.ONE_ROW, List.of()));
    List<List<Expr>> rows = new ArrayList<>();
    for (List<RexLiteral> tuple : values.getTuples()) {
      List<Expr> row = new ArrayList<>();
      tuple.forEach(
          literal -> row.add(scope.cast(scope.translate(literal), types.get(row.size()))));
      rows.add(row);
    }
    if (rows.size() == 1) {
      return new Select(Block.ONE_ROW, rows.get(0));
    }
    MemorySource source =
        MemorySource.ofRows(types, Lists.map(rows, row -> Lists.map(row, Evaluators::evaluate)));
    return Select.of(
        Relation.Rows.of(
            source,
            Lists.map(types, ids::next),
            Lists.map(columns, Column::name),
            "VALUES",
            rows.size()));
  }
}
