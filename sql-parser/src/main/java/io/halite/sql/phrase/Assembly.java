package io.halite.sql.phrase;

import com.google.common.collect.ImmutableSet;
import io.halite.engine.expr.Expr.Literal;
import io.halite.sql.AnalyzedQuery;
import io.halite.sql.operator.HaliteRexBuilder;
import io.halite.sql.text.LiftedSql;
import io.halite.sql.validate.Analysis;
import io.halite.table.Names;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rel.type.RelDataTypeFieldImpl;
import org.apache.calcite.rel.type.RelRecordType;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Stacks {@link Phrase}s into the plan of an aggregate query, clause by clause. A step gives false
 * wherever one phrase could change what another means, or the query could be invalid.
 */
final class Assembly {
  private final RelOptCluster cluster = Analysis.newCluster(HaliteRexBuilder.STATELESS);
  private final RelTraitSet traits = cluster.traitSet();
  private final Phrase.Tables tables;
  private final List<String> keyTexts = new ArrayList<>();

  /** The keys, and then the calls' arguments. */
  private final List<RexNode> inputs = new ArrayList<>();

  private final List<AggregateCall> calls = new ArrayList<>();
  private final List<RexNode> outputs = new ArrayList<>();
  private final List<Column> columns = new ArrayList<>();
  private final List<RelFieldCollation> order = new ArrayList<>();
  private RelNode rows;

  Assembly(Phrase.Tables tables) {
    this.tables = tables;
    this.rows = tables.rows();
  }

  void where(Phrase.Expression condition, int firstLiteral) {
    RexNode value = renumbered(condition.value(), 0, firstLiteral);
    rows = new LogicalFilter(cluster, traits, List.of(), rows, value, ImmutableSet.of());
  }

  /** The key is an expression, or the item that an ordinal stands for. */
  boolean groupBy(String text, Phrase key) {
    RexNode value =
        key instanceof Phrase.Item item ? item.value() : ((Phrase.Expression) key).value();
    if ((key instanceof Phrase.Item item && !item.calls().isEmpty()) || inputs.contains(value)) {
      return false;
    }
    keyTexts.add(text);
    inputs.add(value);
    return true;
  }

  boolean select(String text, Phrase.Item item) {
    if (isNameOfAnother(item.column().name(), columns.size())) {
      return false;
    }
    columns.add(item.column());
    if (item.calls().isEmpty()) {
      // Validation goes by spelling, so equal expressions are not enough.
      for (int key = 0; key < keyTexts.size(); key++) {
        if (text.startsWith(keyTexts.get(key)) && item.value().equals(inputs.get(key))) {
          outputs.add(new RexInputRef(key, item.value().getType()));
          return true;
        }
      }
      return false;
    }
    outputs.add(renumbered(item.value(), keyTexts.size() + calls.size(), 0));
    for (Phrase.Call call : item.calls()) {
      List<Integer> arguments = new ArrayList<>();
      for (RexNode argument : call.arguments()) {
        arguments.add(input(argument));
      }
      RexNode filter = call.filter();
      calls.add(call.call().withArgList(arguments).withFilter(filter == null ? -1 : input(filter)));
    }
    return true;
  }

  private int input(RexNode value) {
    inputs.add(value);
    return inputs.size() - 1;
  }

  boolean orderBy(int item, Phrase.Order phrase) {
    for (String name : phrase.names()) {
      if (isNameOfAnother(name, item)) {
        return false;
      }
    }
    for (RelFieldCollation earlier : order) {
      if (earlier.getFieldIndex() == item) {
        return false;
      }
    }
    order.add(phrase.collation().withFieldIndex(item));
    return true;
  }

  private boolean isNameOfAnother(String name, int item) {
    for (int i = 0; i < columns.size(); i++) {
      if (i != item && Names.same(columns.get(i).name(), name)) {
        return true;
      }
    }
    return false;
  }

  AnalyzedQuery finish(Phrase.@Nullable Limit limit, LiftedSql lifted) {
    ImmutableBitSet keys = ImmutableBitSet.range(keyTexts.size());
    RelNode groups =
        new LogicalAggregate(cluster, traits, List.of(), project(rows, inputs), keys, null, calls);
    RelNode rel = project(groups, outputs);
    if (limit != null || !order.isEmpty()) {
      RelCollation collation = RelCollations.of(order);
      rel =
          limit == null
              ? LogicalSort.create(rel, collation, null, null)
              : LogicalSort.create(rel, collation, limit.offset(), limit.fetch());
    }
    List<DataType> types = new ArrayList<>();
    for (Literal literal : lifted.literals()) {
      types.add(literal.type());
    }
    return new AnalyzedQuery(
        rel, List.copyOf(columns), types, tables.names(), List.of(), List.of(), true);
  }

  private RelNode project(RelNode input, List<RexNode> values) {
    List<RelDataTypeField> fields = new ArrayList<>(values.size());
    for (RexNode value : values) {
      fields.add(new RelDataTypeFieldImpl("f" + fields.size(), fields.size(), value.getType()));
    }
    return new LogicalProject(
        cluster, traits, List.of(), input, values, new RelRecordType(fields), Set.of());
  }

  private static RexNode renumbered(RexNode value, int firstField, int firstParameter) {
    if (firstField == 0 && firstParameter == 0) {
      return value;
    }
    return value.accept(
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef field) {
            return firstField == 0
                ? field
                : new RexInputRef(firstField + field.getIndex(), field.getType());
          }

          @Override
          public RexNode visitDynamicParam(RexDynamicParam parameter) {
            return new RexDynamicParam(parameter.getType(), firstParameter + parameter.getIndex());
          }
        });
  }
}
