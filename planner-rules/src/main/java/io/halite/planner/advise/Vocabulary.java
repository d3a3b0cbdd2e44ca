package io.halite.planner.advise;

import static java.util.Objects.requireNonNull;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.aggregate.Count;
import io.halite.engine.aggregate.Distinct;
import io.halite.engine.aggregate.IntersectCount;
import io.halite.engine.aggregate.Sum;
import io.halite.engine.expr.Arithmetic;
import io.halite.engine.expr.Cast;
import io.halite.engine.expr.Comparison;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Logic;
import io.halite.engine.expr.NestedFunction;
import io.halite.engine.expr.Simplifier;
import io.halite.error.HaliteException;
import io.halite.model.ModelCompiler;
import io.halite.model.ModelDefinition;
import io.halite.model.ModelDefinition.AggregateIndex;
import io.halite.model.ModelDefinition.Arrangement;
import io.halite.model.ModelDefinition.Index;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Calls;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Output;
import io.halite.planner.logical.Relation;
import io.halite.planner.match.JoinMatch;
import io.halite.planner.match.ModelMatch;
import io.halite.planner.model.FlatTable;
import io.halite.planner.model.ModelResolver;
import io.halite.planner.model.ModelSql;
import io.halite.planner.model.ResolvedModel;
import io.halite.sql.parser.Tokens;
import io.halite.table.Names;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Gathers, as SQL over one model's tables, each dimension and measure that might serve its shapes.
 * It is generous: which of them do serve is for the matcher to say.
 */
final class Vocabulary {
  private final ResolvedModel model;
  private final Site site;
  private final boolean readsData;
  private final ModelResolver resolver;
  private final Map<Integer, String> columnTexts = new HashMap<>();

  // By what they mean over the flat table; empty where no spelling does.
  private final Map<Expr, Optional<String>> dimensions = new LinkedHashMap<>();
  private final Map<AggregateCall, Optional<String>> measures = new LinkedHashMap<>();

  private final Set<String> grains = new LinkedHashSet<>();

  /** With {@code readsData}, what might fail a build is first tried on every row. */
  Vocabulary(ResolvedModel model, Site site, boolean readsData) {
    this.model = model;
    this.site = site;
    this.readsData = readsData;
    resolver = ModelResolver.of(model.model().definition(), site.version);
  }

  void add(Shape shape) {
    ModelMatch match = shape.in(model);
    if (match != null) {
      new Reader(shape, match.joins()).read();
    }
  }

  /** The model with one more index, of all that was gathered. Its ids are otherwise the same. */
  ResolvedModel widened() {
    List<String> all = Lists.concat(texts(dimensions), List.copyOf(grains));
    Index everything =
        new AggregateIndex(all, texts(measures), Arrangement.DEFAULT, /* advised= */ true);
    ModelDefinition own = model.model().definition();
    ModelDefinition wide = own.withIndexes(Lists.concat(own.indexes(), List.of(everything)));
    return ModelResolver.resolve(
        ModelCompiler.compile(wide, resolver, model.model()), site.version);
  }

  /** The sets of dimensions that the model rules out. */
  List<Set<Object>> excluded() {
    return Lists.map(
        model.model().definition().exclude(),
        texts -> Set.copyOf(Lists.map(texts, text -> resolver.dimension(text).key())));
  }

  private static List<String> texts(Map<?, Optional<String>> found) {
    return found.values().stream().flatMap(Optional::stream).toList();
  }

  private String column(int number) {
    return columnTexts.computeIfAbsent(number, this::columnText);
  }

  /** With its table only where the name alone could be another's. */
  private String columnText(int number) {
    List<FlatTable.Member> members = model.flat().members();
    FlatTable.Member owner = Lists.filter(members, member -> member.has(number)).get(0);
    String name = owner.table().columns().get(number - owner.offset()).name();
    List<String> names = new ArrayList<>(model.model().definition().computedColumns().keySet());
    model.flat().unnests().forEach(unnest -> names.add(unnest.alias()));
    for (FlatTable.Member member : members) {
      names.add(member.alias());
      member.table().columns().forEach(column -> names.add(column.name()));
    }
    boolean alone = Lists.filter(names, other -> Names.same(other, name)).size() == 1;
    return (alone ? "" : Tokens.quoteIfNeeded(owner.alias()) + ".") + Tokens.quoteIfNeeded(name);
  }

  private static Optional<String> first(List<String> spellings, Predicate<String> meansIt) {
    for (String text : spellings) {
      try {
        if (meansIt.test(text)) {
          return Optional.of(text);
        }
      } catch (HaliteException notSql) {
        // The next spelling may be.
      }
    }
    return Optional.empty();
  }

  /** A query's filter may spare a division or a cast the rows that a build would not. */
  private boolean succeeds(Expr expression, String sql) {
    boolean risky =
        Exprs.contains(
            expression,
            part ->
                part instanceof Call call
                    && call.function().canFail(call)
                    && !List.of(
                            Arithmetic.ADD,
                            Arithmetic.SUBTRACT,
                            Arithmetic.MULTIPLY,
                            Arithmetic.NEGATE)
                        .contains(call.function()));
    if (!risky || !readsData) {
      return true;
    }
    ModelDefinition definition = model.model().definition();
    String query = "SELECT COUNT(v) FROM (" + new ModelSql(definition).select(sql) + ") AS t (v)";
    return site.attempt(() -> site.count(query, definition.timeZone()), reason -> {});
  }

  /** Reads one shape. */
  private final class Reader {
    private final Shape shape;
    private final JoinMatch joins;

    /**
     * By the id of each of the query's columns that the model has, its number in the flat table.
     */
    private final Map<Integer, Integer> numbers = new HashMap<>();

    Reader(Shape shape, JoinMatch joins) {
      this.shape = shape;
      this.joins = joins;
      map(model.fact(), joins.fact());
      for (int i = 0; i < joins.lookups().size(); i++) {
        Input input = joins.lookups().get(i).input();
        if (input != null) {
          map(model.flat().lookups().get(i).member(), input.relation());
        }
      }
    }

    private void map(FlatTable.Member member, Relation table) {
      for (int i = 0; i < member.width(); i++) {
        numbers.put(table.columns().get(i).index(), member.offset() + i);
      }
    }

    void read() {
      Block block = shape.question.block();
      List<Expr> conditions = new ArrayList<>(block.conjuncts());
      block.inputs().forEach(input -> conditions.addAll(input.on()));
      joins.lookups().forEach(lookup -> conditions.removeAll(lookup.condition()));
      shape.question.keys().forEach(key -> value(key.value()));
      conditions.forEach(this::condition);
      for (AggregateCall call : Output.values(shape.question.calls())) {
        if (!measure(call)) {
          Calls.expressions(call).forEach(this::parts);
        }
      }
    }

    /** Null if it reads a table outside the model, or must not be stored. */
    private @Nullable Expr flat(Expr expression) {
      boolean storable =
          SqlText.isStorable(expression)
              && Exprs.columns(expression).stream().allMatch(numbers::containsKey)
              && (!shape.query.confidential() || SqlText.isImpersonal(expression));
      return storable
          ? Simplifier.simplify(Exprs.remap(expression, id -> requireNonNull(numbers.get(id))))
          : null;
    }

    /** What it compares, since the next query will compare that with something else. */
    private void condition(Expr test) {
      if (!(test instanceof Call call) || !call.type().equals(DataType.BOOLEAN)) {
        value(test);
      } else if (call.function() instanceof Comparison
          && call.arguments().stream().noneMatch(Exprs::isConstant)) {
        value(test);
      } else {
        call.arguments().forEach(this::condition);
      }
    }

    private void value(Expr expression) {
      dimension(expression);
      parts(expression);
    }

    /** The columns and fields that it is computed from. */
    private void parts(Expr expression) {
      if (expression instanceof Call call && call.function() != NestedFunction.FIELD) {
        call.arguments().forEach(this::parts);
      } else {
        dimension(expression);
      }
    }

    private void dimension(Expr expression) {
      Expr flat =
          Exprs.isConstant(expression) || expression.type().isNested() ? null : flat(expression);
      if (flat == null || dimensions.containsKey(flat)) {
        return;
      }
      Optional<String> text =
          first(
                  SqlText.spellings(flat, Vocabulary.this::column),
                  sql -> resolver.dimension(sql).key().equals(flat))
              .filter(sql -> succeeds(flat, sql));
      dimensions.put(flat, text);
      TypeKind kind = flat.type().kind();
      if (text.isPresent()
          && Host.isPlain(flat)
          && (kind == TypeKind.TIMESTAMP || kind == TypeKind.TIMESTAMP_TZ)) {
        grains.add("DATE_TRUNC('day', " + text.get() + ")");
        grains.add("DATE_TRUNC('hour', " + text.get() + ")");
      }
    }

    /**
     * Also offers it without its conditions, with those as dimensions. Returns whether either is
     * stored.
     */
    private boolean measure(AggregateCall call) {
      boolean stored = store(call);
      Expr filter = call.filter();
      if (filter != null) {
        condition(filter);
        return measure(call.withFilter(null)) || stored;
      }
      if (call.function() instanceof IntersectCount) {
        call.arguments().stream().skip(1).forEach(this::condition);
        Expr id = call.arguments().get(0);
        return store(AggregateCall.of(new Distinct(new Count(), List.of(id.type())), List.of(id)));
      }
      if (call.arguments().size() != 1
          || !(call.arguments().get(0) instanceof Call choice)
          || choice.function() != Logic.CASE) {
        return stored;
      }
      boolean branches = true;
      int last = choice.arguments().size() - 1;
      for (int i = 0; i <= last; i++) {
        Expr operand = choice.argument(i);
        if (i % 2 == 0 && i < last) {
          condition(operand);
        } else if (!Exprs.isConstant(operand)) {
          branches &= branch(call.function(), operand);
        }
      }
      return stored || branches;
    }

    /** A branch is often cast to the type of the others, and its own sum serves more queries. */
    private boolean branch(AggregateFunction function, Expr operand) {
      if (function instanceof Sum
          && operand instanceof Call cast
          && cast.function() == Cast.CAST
          && cast.type().isExact()
          && cast.argument(0).type().isExact()) {
        store(AggregateCall.of(new Sum(cast.argument(0).type()), List.of(cast.argument(0))));
      }
      return measure(AggregateCall.of(function, List.of(operand)));
    }

    private boolean store(AggregateCall call) {
      if (Calls.expressions(call).stream().anyMatch(part -> flat(part) == null)) {
        return false;
      }
      AggregateCall flat = Calls.map(call, part -> requireNonNull(flat(part)));
      return measures.computeIfAbsent(flat, this::measureText).isPresent();
    }

    private Optional<String> measureText(AggregateCall flat) {
      AggregateCall stored = flat.withFunction(flat.function().stored());
      return first(
              SqlText.spellings(flat, Vocabulary.this::column),
              sql -> resolver.measure(sql).get(0).key().equals(stored))
          .filter(sql -> Calls.expressions(flat).stream().allMatch(part -> succeeds(part, sql)));
    }
  }
}
