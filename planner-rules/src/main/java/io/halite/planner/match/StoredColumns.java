package io.halite.planner.match;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.expr.Comparison;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Simplifier;
import io.halite.model.Dimension;
import io.halite.model.Measure;
import io.halite.planner.logical.Calls;
import io.halite.planner.logical.ColumnIds;
import io.halite.planner.logical.Input;
import io.halite.planner.model.FlatTable;
import io.halite.planner.model.ResolvedModel;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A model's dimensions and measures as one aggregate block would write them. Each has a column id
 * in that query, which is its slot in the model plus a fixed offset.
 */
public final class StoredColumns {
  private final ResolvedModel model;
  private final int firstId;
  private final ColumnMapping mapping = new ColumnMapping();

  /** From a lookup's key to the column that it is joined to, where every layout has them equal. */
  private final Map<Integer, Expr> equalInLayouts = new HashMap<>();

  /** Those of inner joins. A row that a left join keeps, and no layout has, has a NULL key. */
  private final Map<Integer, Expr> equalInQuery = new HashMap<>();

  private final Map<Expr, List<ColumnRef>> dimensions = new HashMap<>();
  private final Map<AggregateCall, ColumnRef> measures = new HashMap<>();
  private final List<TimeDimension> timeDimensions = new ArrayList<>();

  StoredColumns(ResolvedModel model, JoinMatch joins, ColumnIds ids) {
    this.model = model;
    this.firstId = ids.reserve(model.slotCount());
    mapping.put(model.fact(), joins.fact());
    for (int i = 0; i < joins.unnests().size(); i++) {
      mapping.put(model.flat().unnests().get(i), joins.unnests().get(i).relation());
    }
    for (int i = 0; i < joins.lookups().size(); i++) {
      map(model.flat().lookups().get(i), joins.lookups().get(i));
    }
    for (Dimension dimension : model.model().dimensions()) {
      Expr inQuery = mapping.toQuery(model.dimension(dimension.id()));
      if (inQuery != null) {
        ColumnRef column = column(model.dimensionSlot(dimension.id()));
        dimensions.computeIfAbsent(inQuery, absent -> new ArrayList<>()).add(column);
        Optional.ofNullable(TimeDimension.of(inQuery, column)).ifPresent(timeDimensions::add);
      }
    }
    for (Measure measure : model.model().measures()) {
      AggregateCall call = model.measure(measure.id());
      if (mapping.toQuery(Calls.expressions(call)) != null) {
        measures.put(
            Calls.map(call, part -> Objects.requireNonNull(mapping.toQuery(part))),
            column(model.measureSlot(measure.id())));
      }
    }
  }

  private void map(FlatTable.Lookup lookup, JoinMatch.Lookup use) {
    Input input = use.input();
    if (input != null) {
      mapping.put(lookup.member(), input.relation());
    }
    if (use.keysAreEqual()) {
      foreignKeys(lookup).forEach((key, foreignKey) -> equate(key, foreignKey, input));
    }
  }

  /** For each of a lookup's keys, the first column that its join sets equal to it. */
  private static Map<ColumnRef, ColumnRef> foreignKeys(FlatTable.Lookup lookup) {
    Map<ColumnRef, ColumnRef> byKey = new LinkedHashMap<>();
    for (Expr conjunct : lookup.on()) {
      // Floating keys are left out: 0.0 equals -0.0, yet the two can be told apart.
      if (conjunct instanceof Expr.Call call
          && call.function() == Comparison.EQUAL
          && call.argument(0) instanceof ColumnRef left
          && call.argument(1) instanceof ColumnRef right
          && !left.type().isFloating()) {
        boolean leftIsKey = lookup.member().has(left.index());
        if (leftIsKey != lookup.member().has(right.index())) {
          byKey.putIfAbsent(leftIsKey ? left : right, leftIsKey ? right : left);
        }
      }
    }
    return byKey;
  }

  private void equate(ColumnRef key, ColumnRef foreignKey, @Nullable Input join) {
    if (mapping.toQuery(foreignKey) instanceof ColumnRef same) {
      if (join != null && mapping.toQuery(key) instanceof ColumnRef own) {
        equalInLayouts.put(own.index(), same);
        if (join.isInner()) {
          equalInQuery.put(own.index(), same);
        }
      }
      mapping.put(key, same);
    }
  }

  /** The id that the query gives the dimension or measure in a slot. */
  public ColumnRef column(int slot) {
    return new ColumnRef(firstId + slot, model.slotType(slot));
  }

  public int slot(ColumnRef column) {
    return column.index() - firstId;
  }

  public boolean isDimension(int slot) {
    return model.measureId(slot) < 0;
  }

  /** The slots among some column ids. */
  public BitSet slots(BitSet columns) {
    return columns.get(firstId, firstId + model.slotCount());
  }

  /** The expression with each lookup's key written as its foreign key, as stored columns are. */
  public Expr asStored(Expr expression) {
    return withForeignKeys(expression, equalInLayouts);
  }

  /** The same as far as it holds for all the query's rows, and so can rule some of them out. */
  public Expr canonical(Expr expression) {
    return withForeignKeys(expression, equalInQuery);
  }

  private static Expr withForeignKeys(Expr expression, Map<Integer, Expr> equalKeys) {
    if (!Exprs.contains(
        expression,
        part -> part instanceof ColumnRef column && equalKeys.containsKey(column.index()))) {
      return expression;
    }
    return Simplifier.simplify(
        Exprs.replace(
            expression,
            part -> part instanceof ColumnRef column ? equalKeys.get(column.index()) : null));
  }

  /** The dimensions that are exactly this expression of the query. */
  public List<ColumnRef> dimensions(Expr expression) {
    return dimensions.getOrDefault(asStored(expression), List.of());
  }

  /** The query's columns that some dimension reads. */
  BitSet dimensionInputs() {
    return Exprs.columns(dimensions.keySet());
  }

  /** Whether a dimension is a test of some column that a filter reads. */
  public boolean hasConditionOn(Expr filter) {
    BitSet columns = Exprs.columns(asStored(filter));
    return dimensions.keySet().stream()
        .anyMatch(
            dimension ->
                dimension instanceof Expr.Call
                    && dimension.type().equals(DataType.BOOLEAN)
                    && Exprs.columns(dimension).intersects(columns));
  }

  public List<TimeDimension> timeDimensions() {
    return timeDimensions;
  }

  /** The column that holds the state of exactly this call of the query. */
  public @Nullable ColumnRef measure(AggregateCall call) {
    return measures.get(Calls.map(call, this::asStored));
  }

  /** The names of the dictionaries that the stored measures in some expressions refer to. */
  public List<String> dictionaries(List<Expr> expressions) {
    return slots(Exprs.columns(expressions)).stream()
        .map(model::measureId)
        .filter(id -> id >= 0 && model.measure(id).function().dictionaryType() != null)
        .mapToObj(model::dictionaryName)
        .distinct()
        .toList();
  }

  /** Expressions of the model in the query's columns; null if they read one that it lacks. */
  @Nullable List<Expr> toQuery(List<Expr> flat) {
    return mapping.toQuery(flat);
  }
}
