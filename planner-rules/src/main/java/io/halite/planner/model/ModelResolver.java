package io.halite.planner.model;

import io.halite.catalog.CatalogVersion;
import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Simplifier;
import io.halite.engine.expr.TimeFunction;
import io.halite.engine.expr.value.TimeFormat;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.model.DataModel;
import io.halite.model.ExpressionResolver;
import io.halite.model.ExpressionResolver.Resolved;
import io.halite.model.ModelCompiler;
import io.halite.model.ModelDefinition;
import io.halite.planner.logical.Lists;
import io.halite.table.Names;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives a model's SQL its meaning under one version of the tables and views. */
public final class ModelResolver implements ExpressionResolver {
  private final ModelDefinition definition;
  private final ModelQueries queries;
  private final FlatTable flat;

  /** An edit compiles a definition several times, and planning each text is most of that. */
  private final Map<String, Resolved> knownDimensions = new HashMap<>();

  private final Map<String, List<Resolved>> knownMeasures = new HashMap<>();

  private ModelResolver(ModelDefinition definition, CatalogVersion version) {
    this.definition = definition;
    this.queries = new ModelQueries(definition, version);
    this.flat = queries.flatTable();
  }

  /** For the expressions over a definition's tables. One thread may use it. */
  public static ModelResolver of(ModelDefinition definition, CatalogVersion version) {
    return inModel(definition, () -> new ModelResolver(definition, version));
  }

  /** Checks a definition in full, and makes it the successor of any model of its name. */
  public static DataModel compile(ModelDefinition definition, CatalogVersion version) {
    ModelResolver resolver = of(definition, version);
    inModel(definition, resolver::partitioning);
    resolver.learnDimensions();
    definition
        .computedColumns()
        .keySet()
        .forEach(
            name ->
                HaliteException.within(
                    "model " + Names.quote(definition.name()) + ": computed column " + name,
                    () -> resolver.dimension(Names.quote(name))));
    return ModelCompiler.compile(
        definition, resolver, version.model(definition.name()).orElse(null));
  }

  public static ResolvedModel resolve(DataModel model, CatalogVersion version) {
    return inModel(
        model.definition(),
        () -> {
          ModelResolver resolver = new ModelResolver(model.definition(), version);
          Map<Integer, Expr> dimensions = new HashMap<>();
          List<Expr> values =
              resolver.queries.scalars(
                  model.dimensions(),
                  dimension -> dimension.sql(),
                  dimension ->
                      HaliteException.within(
                          dimension.name(), () -> resolver.queries.scalar(dimension.sql())));
          for (int i = 0; i < values.size(); i++) {
            dimensions.put(model.dimensions().get(i).id(), values.get(i));
          }
          Map<Integer, AggregateCall> measures = new HashMap<>();
          model
              .measures()
              .forEach(
                  measure ->
                      measures.put(
                          measure.id(),
                          HaliteException.within(
                              measure.name(),
                              () -> resolver.queries.aggregates(measure.sql()).get(0))));
          return new ResolvedModel(
              model, resolver.flat, resolver.partitioning(), dimensions, measures);
        });
  }

  @Override
  public Resolved dimension(String sql) {
    return knownDimensions.computeIfAbsent(sql, this::resolveDimension);
  }

  /** Resolves those of the groups and the aggregate indexes at once. Errors are left for later. */
  private void learnDimensions() {
    Set<String> texts = new LinkedHashSet<>();
    definition.computedColumns().keySet().forEach(name -> texts.add(Names.quote(name)));
    definition.aggregationGroups().forEach(group -> texts.addAll(group.includes()));
    for (ModelDefinition.Index index : definition.indexes()) {
      if (index instanceof ModelDefinition.AggregateIndex aggregate) {
        texts.addAll(aggregate.dimensions());
      }
    }
    Iterator<String> next = texts.iterator();
    for (Expr dimension : queries.together(List.copyOf(texts))) {
      String sql = next.next();
      knownDimensions.put(sql, new Resolved(dimension, sql, dimension.type()));
    }
  }

  private Resolved resolveDimension(String sql) {
    Expr dimension = queries.scalar(sql);
    return new Resolved(dimension, sql, dimension.type());
  }

  @Override
  public List<Resolved> measure(String sql) {
    return knownMeasures.computeIfAbsent(sql, this::resolveMeasure);
  }

  private List<Resolved> resolveMeasure(String sql) {
    List<AggregateCall> calls = queries.aggregates(sql);
    List<String> texts = calls.size() == 1 ? List.of(sql) : queries.storedParts(sql);
    return Lists.map(
        texts,
        text -> {
          AggregateCall call = queries.aggregates(text).get(0);
          return new Resolved(call, text, call.function().stateType());
        });
  }

  private ResolvedModel.@Nullable Partitioning partitioning() {
    ModelDefinition.Partition partition = definition.partition();
    if (partition == null) {
      return null;
    }
    return HaliteException.within(
        "partition",
        () -> {
          Expr value = ofFactRow(partition.column(), "use TRY_CAST, or a column with a format");
          return new ResolvedModel.Partitioning(
              value,
              Simplifier.simplify(time(value, partition)),
              Lists.map(partition.thenBy(), this::secondLevel));
        });
  }

  /** Rows find their segment before any join or filter. */
  private Expr ofFactRow(String sql, String remedyForFailure) {
    Expr value = queries.scalar(sql);
    if (Exprs.columns(value).length() > flat.fact().width()) {
      throw ErrorCode.INVALID_DEFINITION.error(
          sql
              + " must be a column of the fact table, "
              + flat.fact().table().name()
              + ", or computed from its columns");
    }
    if (Exprs.canFail(value)) {
      throw ErrorCode.INVALID_DEFINITION.error(sql + " can fail on some rows; " + remedyForFailure);
    }
    return value;
  }

  private Expr secondLevel(String sql) {
    Expr value = ofFactRow(sql, "use TRY_CAST");
    DataType type = value.type();
    if (!type.isExact()
        && !EnumSet.of(TypeKind.VARCHAR, TypeKind.BOOLEAN, TypeKind.DATE).contains(type.kind())) {
      throw ErrorCode.INVALID_DEFINITION.error(
          sql + " is " + type + ": then_by takes text, integers, decimals, booleans and dates");
    }
    return value;
  }

  private Expr time(Expr value, ModelDefinition.Partition partition) {
    TypeKind kind = value.type().kind();
    String format = partition.format();
    boolean isTime =
        kind == TypeKind.DATE || kind == TypeKind.TIMESTAMP || kind == TypeKind.TIMESTAMP_TZ;
    if (isTime && format == null) {
      return kind == TypeKind.TIMESTAMP_TZ
          ? TimeFunction.toLocal(value, definition.timeZone())
          : Exprs.cast(value, DataType.TIMESTAMP);
    }
    if (format != null && (value.type().isInteger() || kind == TypeKind.VARCHAR)) {
      Expr time = TimeFunction.parseOrNull(value, format);
      TimeFormat.forReading(format, TimeFormat.Dialect.JAVA);
      return time;
    }
    String remedy =
        isTime
            ? "it takes no format"
            : "it must be a date or a timestamp, or an integer or text with a format such as"
                + " yyyyMMdd";
    throw ErrorCode.INVALID_DEFINITION.error(
        partition.column() + " is " + value.type() + ": " + remedy);
  }

  private static <T extends @Nullable Object> T inModel(
      ModelDefinition definition, Supplier<T> step) {
    return HaliteException.within("model " + Names.quote(definition.name()), step);
  }
}
