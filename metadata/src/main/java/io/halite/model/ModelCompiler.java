package io.halite.model;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.model.IndexPlanBuilder.Origin;
import io.halite.model.ModelDefinition.AggregateIndex;
import io.halite.model.ModelDefinition.Arrangement;
import io.halite.model.ModelDefinition.TableIndex;
import io.halite.table.Names;
import io.halite.type.DataType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a definition into a model, or refuses it with the place and the reason. */
public final class ModelCompiler {
  public static final int MAX_GROUP_INDEXES = 4_096;
  public static final int MAX_PLAN_INDEXES = 40_960;

  /** Counting stops here, so that a refusal is quick however many groups there are. */
  private static final int MAX_COUNTED_INDEXES = 2 * MAX_PLAN_INDEXES;

  private static final String REMEDY =
      "; set a lower dim_cap, or add mandatory dimensions, hierarchies or joints"
          + " (in GROUP BY: plain items, ROLLUP or tuples)";

  private final ModelDefinition definition;
  private final ModelColumns columns;
  private final IndexPlanBuilder plan = new IndexPlanBuilder();

  /** The dimensions of the second partition level, which lead every layout. */
  private final List<Integer> secondLevel;

  /** What asks for the layouts that are being added. */
  private Origin origin = Origin.GENERATED;

  /** An arrangement, as dimension ids. */
  private record Order(List<Integer> sortBy, List<Integer> shardBy, List<Integer> partitionBy) {
    static final Order DEFAULT = new Order(List.of(), List.of(), List.of());
  }

  private ModelCompiler(ModelDefinition definition, ModelColumns columns) {
    this.definition = definition;
    this.columns = columns;
    ModelDefinition.Partition partition = definition.partition();
    secondLevel = partition == null ? List.of() : columns.dimensionIds(partition.thenBy());
  }

  /**
   * Compiles a definition.
   *
   * @param previous the model that this one replaces, whose ids it keeps where nothing changed
   */
  public static DataModel compile(
      ModelDefinition definition, ExpressionResolver resolver, @Nullable DataModel previous) {
    try {
      ModelColumns columns = new ModelColumns(definition, resolver, previous);
      IndexPlanBuilder plan = new ModelCompiler(definition, columns).generate();
      return previous == null
          ? columns.toModel(UUID.randomUUID().toString(), plan.build(IndexPlan.EMPTY))
          : columns.toModel(previous.id(), plan.build(previous.indexPlan()));
    } catch (HaliteException e) {
      throw e.at("model " + Names.quote(definition.name()));
    }
  }

  /** The plan of a compiled model again, which knows what asked for each layout. */
  static IndexPlanBuilder replay(DataModel model, ExpressionResolver resolver) {
    ModelDefinition definition = model.definition();
    return new ModelCompiler(definition, new ModelColumns(definition, resolver, model)).generate();
  }

  /**
   * From the last group back to the first, a dimension that a group lacks goes before its nearest
   * follower that the group has.
   */
  static List<Integer> mergedOrder(List<List<Integer>> groups) {
    List<Integer> merged = List.of();
    for (int g = groups.size() - 1; g >= 0; g--) {
      List<Integer> order = new ArrayList<>(groups.get(g));
      List<Integer> lacking = new ArrayList<>();
      for (Integer dimension : merged) {
        int position = order.indexOf(dimension);
        if (position < 0) {
          lacking.add(dimension);
        } else {
          order.addAll(position, lacking);
          lacking.clear();
        }
      }
      order.addAll(lacking);
      merged = order;
    }
    return merged;
  }

  private IndexPlanBuilder generate() {
    List<List<Integer>> groups = new ArrayList<>();
    for (AggregationGroup group : definition.aggregationGroups()) {
      groups.add(addGroup(group, "aggregation_groups[" + groups.size() + "]"));
      if (plan.size() > MAX_COUNTED_INDEXES) {
        throw tooMany("the model has at least", BigInteger.valueOf(plan.size()), MAX_PLAN_INDEXES);
      }
    }
    Set<Integer> all = new LinkedHashSet<>(mergedOrder(groups));
    boolean aggregates = plan.size() > 0;
    List<Integer> advised = new ArrayList<>();
    for (int i = 0; i < definition.indexes().size(); i++) {
      if (definition.indexes().get(i).advised()) {
        advised.add(i);
      } else {
        all.addAll(addEntry(i));
        aggregates |= definition.indexes().get(i) instanceof AggregateIndex;
      }
    }
    origin =
        new Origin(
            -1, definition.advised() && !definition.baseIndex() && definition.measures().isEmpty());
    // With no dimension at all, this is the grand total.
    if (definition.baseIndex()
        || (plan.size() == 0 && (advised.isEmpty() || !definition.advised()))
        || (!aggregates && !definition.measures().isEmpty())) {
      add(List.copyOf(all), columns.measureIds(null, "measures"), Order.DEFAULT);
    }
    // They come last, so that a person's base index is the same with and without them.
    advised.forEach(this::addEntry);
    if (plan.size() > MAX_PLAN_INDEXES) {
      throw tooMany("the model has", BigInteger.valueOf(plan.size()), MAX_PLAN_INDEXES);
    }
    exclude(List.copyOf(all));
    return plan;
  }

  /** Returns the dimensions of an aggregate index. */
  private List<Integer> addEntry(int position) {
    ModelDefinition.Index index = definition.indexes().get(position);
    origin = new Origin(position, index.advised());
    String place = "indexes[" + position + "]";
    if (index instanceof AggregateIndex aggregate) {
      return addIndex(aggregate, place);
    }
    addTableIndex((TableIndex) index, place);
    return List.of();
  }

  private List<Integer> addGroup(AggregationGroup group, String place) {
    List<Integer> includes = columns.dimensionIds(group.includes());
    if (includes.isEmpty()) {
      throw ErrorCode.INVALID_DEFINITION.error("a group needs a dimension").at(place + ".includes");
    }
    Integer cap = group.dimCap() == null ? definition.dimCap() : group.dimCap();
    Cuboids cuboids =
        new Cuboids(
            includes.size(),
            positions(group.mandatory(), place + ".mandatory", includes),
            allPositions(group.hierarchies(), place + ".hierarchies", includes),
            allPositions(group.joints(), place + ".joints", includes),
            Objects.requireNonNullElse(cap, Integer.MAX_VALUE),
            MAX_GROUP_INDEXES);
    BigInteger count = cuboids.count();
    if (count.compareTo(BigInteger.valueOf(MAX_GROUP_INDEXES)) > 0) {
      String subject = cuboids.isExact() ? "the group generates" : "the group generates at least";
      throw tooMany(subject, count, MAX_GROUP_INDEXES).at(place);
    }
    List<Integer> measures = columns.measureIds(group.measures(), place + ".measures");
    Order order = order(group.arrangement(), place, includes, "the group's includes");
    for (BitSet cuboid : cuboids.list()) {
      add(cuboid.stream().mapToObj(includes::get).toList(), measures, order);
    }
    return includes;
  }

  private List<Integer> addIndex(AggregateIndex index, String place) {
    List<Integer> dimensions = columns.dimensionIds(index.dimensions());
    add(
        dimensions,
        columns.measureIds(index.measures(), place + ".measures"),
        order(index.arrangement(), place, dimensions, "the index's dimensions"));
    return dimensions;
  }

  private void addTableIndex(TableIndex index, String place) {
    if (index.columns().isEmpty()) {
      throw ErrorCode.INVALID_DEFINITION
          .error("a table index needs a column")
          .at(place + ".columns");
    }
    for (int i = 0; i < index.columns().size(); i++) {
      String text = index.columns().get(i);
      DataType type = columns.typeOf(text);
      if (type.isNested()) {
        throw ErrorCode.INVALID_DEFINITION
            .error(
                Names.quote(text)
                    + " is "
                    + type
                    + ", and a table index holds plain values; list its fields")
            .at(place + ".columns[" + i + "]");
      }
    }
    List<Integer> listed = columns.dimensionIds(index.columns());
    List<Integer> all = union(listed, secondLevel);
    String scope = "the index's columns";
    Order order = order(index.arrangement(), place, all, scope);
    List<Integer> partitionBy = union(secondLevel, order.partitionBy());
    List<Integer> sortBy = order.sortBy();
    if (sortBy.isEmpty()) {
      sortBy =
          order.shardBy().isEmpty()
              ? listed.stream().filter(id -> !partitionBy.contains(id)).limit(1).toList()
              : order.shardBy();
    }
    List<Integer> bloom = columns.dimensionIds(index.bloom(), place + ".bloom", all, scope);
    plan.add(
        new LayoutEntity(
            IndexPlanBuilder.NO_ID,
            all,
            order.shardBy(),
            partitionBy,
            union(partitionBy, sortBy),
            bloom.stream().sorted().toList()),
        List.of(),
        origin);
  }

  private static List<Integer> union(List<Integer> first, List<Integer> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().toList();
  }

  private void add(List<Integer> dimensions, List<Integer> measures, Order order) {
    Set<Integer> sorted = new LinkedHashSet<>(secondLevel);
    sorted.addAll(ifPresent(order.partitionBy(), dimensions));
    List<Integer> partitionBy = List.copyOf(sorted);
    sorted.addAll(ifPresent(order.sortBy(), dimensions));
    sorted.addAll(dimensions);
    List<Integer> shardBy = ifPresent(order.shardBy(), dimensions);
    plan.add(
        new LayoutEntity(IndexPlanBuilder.NO_ID, List.copyOf(sorted), shardBy, partitionBy),
        measures,
        origin);
  }

  private void exclude(List<Integer> all) {
    Set<Set<Integer>> excluded = new HashSet<>();
    for (int i = 0; i < definition.exclude().size(); i++) {
      List<String> texts = definition.exclude().get(i);
      String place = "exclude[" + i + "]";
      Set<Integer> dimensions = new HashSet<>(secondLevel);
      dimensions.addAll(columns.dimensionIds(texts, place, all, "any group or index"));
      excluded.add(dimensions);
    }
    plan.remove(excluded);
    if (plan.size() == 0) {
      throw ErrorCode.INVALID_DEFINITION.error("it leaves the model with no index").at("exclude");
    }
  }

  private Order order(Arrangement written, String place, List<Integer> among, String scope) {
    return new Order(
        columns.dimensionIds(written.sortBy(), place + ".sort_by", among, scope),
        columns.dimensionIds(written.shardBy(), place + ".shard_by", among, scope),
        columns.dimensionIds(written.partitionBy(), place + ".partition_by", among, scope));
  }

  private List<List<Integer>> allPositions(
      List<List<String>> rules, String place, List<Integer> includes) {
    List<List<Integer>> all = new ArrayList<>();
    for (List<String> rule : rules) {
      all.add(positions(rule, place + "[" + all.size() + "]", includes));
    }
    return all;
  }

  private List<Integer> positions(List<String> texts, String place, List<Integer> includes) {
    return columns.dimensionIds(texts, place, includes, "the group's includes").stream()
        .map(includes::indexOf)
        .toList();
  }

  private static List<Integer> ifPresent(List<Integer> wanted, List<Integer> dimensions) {
    return dimensions.containsAll(wanted) ? wanted : List.of();
  }

  private static HaliteException tooMany(String subject, BigInteger count, int limit) {
    return ErrorCode.LIMIT_EXCEEDED.error(
        String.format(
            Locale.ROOT, "%s %,d indexes, and the limit is %,d%s", subject, count, limit, REMEDY));
  }
}
