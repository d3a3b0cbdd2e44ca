package io.halite.planner.model;

import io.halite.catalog.CatalogVersion;
import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.aggregate.BitmapIntersection;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.model.ModelDefinition;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Calls;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Output;
import io.halite.planner.logical.Relation;
import io.halite.planner.logical.Select;
import io.halite.planner.translate.RelTranslator;
import io.halite.sql.parser.SqlExpressions;
import io.halite.sql.parser.Trees;
import io.halite.sql.text.SourceText;
import io.halite.sql.validate.QueryAnalyzer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlNode;

/**
 * Understands each piece of a model by planning a query that holds it. So a model's expressions
 * come out exactly as the same text in a user's query does, which is what matching compares.
 */
final class ModelQueries {

  private static final Pattern FUNCTION_NAME = Pattern.compile("^[^(]+");

  private final ModelDefinition definition;
  private final CatalogVersion version;
  private final QueryAnalyzer analyzer;
  private final ModelSql text;
  private final Map<String, Select> planned = new HashMap<>();

  ModelQueries(ModelDefinition definition, CatalogVersion version) {
    this.definition = definition;
    this.version = version;
    this.analyzer = new QueryAnalyzer(new CatalogTables(version));
    this.text = new ModelSql(definition);
  }

  /** Adds one join at a time, so that an error names the join that it is in. */
  FlatTable flatTable() {
    FlatTableReader reader = new FlatTableReader(version);
    extend(reader, "fact", definition.factAlias(), text.from(0, 0));
    int unnests = definition.unnests().size();
    for (int i = 0; i < unnests; i++) {
      String alias = definition.unnests().get(i).alias();
      extend(reader, "UNNEST as " + alias, alias, text.from(i + 1, 0));
    }
    for (int i = 0; i < definition.joins().size(); i++) {
      String alias = definition.joins().get(i).alias();
      extend(reader, "join of " + alias, alias, text.from(unnests, i + 1));
    }
    return HaliteException.within(
        "filter", () -> reader.finish(plan("SELECT 1" + text.from() + text.where()).block()));
  }

  private void extend(FlatTableReader reader, String place, String alias, String from) {
    HaliteException.within(place, () -> reader.extend(alias, plan("SELECT 1" + from).block()));
  }

  /** An expression over the flat table. */
  Expr scalar(String sql) {
    Select select = plan("SELECT " + text.expand(sql) + text.from());
    if (!isFlat(select.block())) {
      throw ErrorCode.INVALID_DEFINITION.error(
          sql + " must have one value for each row: no aggregate, window or random function");
    }
    return requireStorable(select.fields().get(0));
  }

  /**
   * What {@link #scalar} gives for each, from one query where that can be. Planning a query for
   * each would be a tenth of the time that a process takes to its first answer.
   *
   * @param one resolves an element alone, and says which it was if it fails
   */
  <T> List<Expr> scalars(List<T> elements, Function<T, String> sql, Function<T, Expr> one) {
    List<Expr> together = together(Lists.map(elements, sql));
    return together.isEmpty() ? Lists.map(elements, one) : together;
  }

  /** What {@link #scalar} gives for each; nothing if any is at fault, or they are too many. */
  List<Expr> together(List<String> texts) {
    if (texts.isEmpty()) {
      return List.of();
    }
    try {
      List<String> items = Lists.map(texts, text::expand);
      Select select = plan("SELECT " + String.join("\n, ", items) + text.from());
      return isFlat(select.block()) && select.fields().size() == texts.size()
          ? Lists.map(select.fields(), ModelQueries::requireStorable)
          : List.of();
    } catch (HaliteException ofSomeText) {
      return List.of();
    }
  }

  /** The aggregates over the flat table that a measure needs; at least one. */
  List<AggregateCall> aggregates(String sql) {
    List<Input> inputs = plan("SELECT " + text.expand(sql) + text.from()).block().inputs();
    if (!(inputs.get(0).relation() instanceof Relation.Group group)
        || group.calls().isEmpty()
        || !isFlat(group.block())) {
      throw ErrorCode.INVALID_DEFINITION.error(
          sql + " must be an aggregate, such as SUM(…), with no window or random function");
    }
    group
        .calls()
        .forEach(call -> Calls.expressions(call.value()).forEach(ModelQueries::requireStorable));
    return Output.values(group.calls()).stream()
        .map(call -> storedForm(call, sql))
        .distinct()
        .toList();
  }

  private static AggregateCall storedForm(AggregateCall call, String sql) {
    AggregateFunction stored = call.function().stored();
    if (stored instanceof BitmapIntersection) {
      throw ErrorCode.INVALID_DEFINITION.error(
          sql
              + " is not stored as it is: store COUNT(DISTINCT) of its id, and group by its"
              + " dimension");
    }
    return call.withFunction(stored);
  }

  /** A text for each aggregate that a measure needs: SUM(x) and COUNT(x) for AVG(x). */
  List<String> storedParts(String sql) {
    List<String> parts = new ArrayList<>();
    for (SqlNode node : Trees.find(SqlExpressions.parse(sql), Trees::isAggregate)) {
      String call = new SourceText(sql).slice(node.getParserPosition());
      if (aggregates(call).size() == 1) {
        parts.add(call);
      } else {
        parts.add(FUNCTION_NAME.matcher(call).replaceFirst("SUM"));
        parts.add(FUNCTION_NAME.matcher(call).replaceFirst("COUNT"));
      }
    }
    return parts;
  }

  private static boolean isFlat(Block block) {
    return block.inputs().stream()
        .allMatch(
            input ->
                input.relation() instanceof Relation.Table
                    || input.relation() instanceof Relation.Unnest);
  }

  static Expr requireStorable(Expr expression) {
    if (!Exprs.isDeterministic(expression)
        || Exprs.contains(expression, part -> part instanceof Expr.Parameter)) {
      throw ErrorCode.INVALID_DEFINITION.error(
          "a model cannot use the current time or a random value, which would change after the"
              + " build, nor the user or an attribute of the connection");
    }
    return expression;
  }

  private Select plan(String query) {
    try {
      return planned.computeIfAbsent(
          query,
          sql -> new RelTranslator(definition.timeZone()).translate(analyzer.analyze(sql).rel()));
    } catch (HaliteException e) {
      throw SourceText.withoutPlace(e);
    }
  }
}
