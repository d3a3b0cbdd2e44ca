package io.halite.cli.kylin;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.math.IntMath;
import io.halite.error.ErrorCode;
import io.halite.model.Cuboids;
import io.halite.model.ModelCompiler;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An index plan's {@code rule_based_index}, in Kylin's ids.
 *
 * @param hasBase whether the rules also give the index of all their dimensions
 */
record Rules(JsonNode json, List<Group> groups, Shape base, boolean hasBase) {
  private static final String BASE_IS_VALID = "kylin.cube.aggrgroup.is-base-cuboid-always-valid";

  /** A layout's dimensions and measures, in the order of its columns. */
  record Shape(List<Integer> dimensions, List<Integer> measures) {}

  /** An aggregation group, with its dimensions in the order that its layouts have them. */
  record Group(
      List<Integer> includes,
      List<Integer> measures,
      List<Integer> mandatory,
      List<List<Integer>> hierarchies,
      List<List<Integer>> joints,
      @Nullable Integer cap) {

    List<Shape> shapes() {
      Cuboids cuboids =
          new Cuboids(
              includes.size(),
              positions(mandatory),
              hierarchies.stream().map(this::positions).toList(),
              joints.stream().map(this::positions).toList(),
              cap == null ? Integer.MAX_VALUE : cap,
              ModelCompiler.MAX_GROUP_INDEXES);
      if (cuboids.count().compareTo(BigInteger.valueOf(ModelCompiler.MAX_GROUP_INDEXES)) > 0) {
        throw ErrorCode.LIMIT_EXCEEDED.error(
            "it gives more than " + ModelCompiler.MAX_GROUP_INDEXES + " indexes");
      }
      return cuboids.list().stream()
          .map(set -> new Shape(set.stream().mapToObj(includes::get).toList(), measures))
          .toList();
    }

    private List<Integer> positions(List<Integer> ids) {
      return ids.stream().map(includes::indexOf).toList();
    }
  }

  /** Where a layout stands in Kylin's order. Those with equal places cannot be told apart. */
  private record Place(int bucket, int group, int bucketInGroup) {
    static final Comparator<Place> ORDER =
        Comparator.comparingInt(Place::bucket)
            .thenComparingInt(Place::group)
            .thenComparingInt(Place::bucketInGroup);
  }

  static Rules of(JsonNode plan) {
    JsonNode json = plan.path("rule_based_index");
    Shape base = new Shape(Json.ids(json.path("dimensions")), Json.ids(json.path("measures")));
    List<Group> groups =
        Json.list(json, "aggregation_groups").stream()
            .map(each -> group(each, json, base))
            .toList();
    boolean hasBase =
        !base.dimensions.isEmpty()
            && plan.path("override_properties").path(BASE_IS_VALID).asBoolean(true)
            && (isFirstScheduler(json) || json.path("base_layout_enabled").asBoolean(true));
    return new Rules(json, groups, base, hasBase);
  }

  /** Whether it is a setting that the import follows, or one of Kylin's own records. */
  static boolean knows(String property) {
    return property.equals(BASE_IS_VALID) || property.equals("kylin.index.rule-scheduler-data");
  }

  private static boolean isFirstScheduler(JsonNode json) {
    return json.path("scheduler_version").asInt(1) == 1;
  }

  private static Group group(JsonNode group, JsonNode rules, Shape base) {
    List<Integer> includes = Json.ids(group.path("includes")).stream().distinct().toList();
    List<Integer> measures = Json.ids(group.path("measures"));
    JsonNode rule = group.path("select_rule");
    int own = rule.path("dim_cap").asInt();
    int cap = own == 0 ? rules.path("global_dim_cap").asInt() : own;
    return new Group(
        isFirstScheduler(rules) ? among(base.dimensions, includes) : includes,
        measures.isEmpty() ? base.measures : among(base.measures, measures),
        among(Json.ids(rule.path("mandatory_dims")), includes),
        sets(rule, "hierarchy_dims", includes),
        sets(rule, "joint_dims", includes),
        cap > 0 ? cap : null);
  }

  private static List<List<Integer>> sets(JsonNode rule, String key, List<Integer> includes) {
    return Json.list(rule, key).stream()
        .map(set -> among(Json.ids(set), includes))
        .filter(set -> !set.isEmpty())
        .toList();
  }

  private static List<Integer> among(List<Integer> ids, List<Integer> allowed) {
    return ids.stream().filter(allowed::contains).toList();
  }

  /** The ids of the layouts that the user deleted, or that Kylin's planner pruned. */
  Set<Long> removedIds() {
    Set<Long> removed = new HashSet<>(longs("layout_id_mapping"));
    List<Long> kept = new ArrayList<>(longs("layout_id_mapping"));
    if (json.path("layout_cost_based_pruned_list").isArray()) {
      kept.retainAll(new HashSet<>(longs("layout_cost_based_pruned_list")));
    }
    kept.removeAll(new HashSet<>(longs("layout_black_list")));
    kept.forEach(removed::remove);
    return removed;
  }

  /**
   * The layouts that are certain to have one of these ids. Kylin stores the ids alone, in the order
   * in which a hash set of the layouts would give them, so that order is worked out again.
   */
  Set<Shape> shapesWith(Set<Long> wanted) {
    Map<Shape, Place> places = places();
    List<Long> ids = longs("layout_id_mapping");
    Set<Shape> found = new HashSet<>();
    if (places.size() != ids.size()) {
      return found;
    }
    Map<Place, List<Shape>> ordered = new TreeMap<>(Place.ORDER);
    places.forEach(
        (shape, place) -> ordered.computeIfAbsent(place, key -> new ArrayList<>()).add(shape));
    int position = 0;
    for (List<Shape> alike : ordered.values()) {
      if (wanted.containsAll(ids.subList(position, position + alike.size()))) {
        found.addAll(alike);
      }
      position += alike.size();
    }
    return found;
  }

  private Map<Shape, Place> places() {
    boolean first = isFirstScheduler(json);
    Map<Shape, Place> places = new LinkedHashMap<>();
    // The second scheduler numbers the base even where a setting then drops it.
    if (first ? hasBase : json.path("base_layout_enabled").asBoolean(true)) {
      places.put(base, new Place(0, -1, 0));
    }
    for (int group = 0; group < groups.size(); group++) {
      List<Shape> shapes = groups.get(group).shapes();
      for (Shape shape : shapes) {
        places.putIfAbsent(
            shape, new Place(0, group, bucket(maskHash(shape), 4 * shapes.size() / 3)));
      }
    }
    int capacity = 4 * places.size() / 3 + 1;
    places.replaceAll(
        (shape, place) ->
            first
                ? new Place(bucket(maskHash(shape), capacity), 0, 0)
                : new Place(bucket(listHash(shape), capacity), place.group, place.bucketInGroup));
    return places;
  }

  private int maskHash(Shape shape) {
    BigInteger mask = BigInteger.ZERO;
    for (int dimension : shape.dimensions) {
      mask = mask.setBit(base.dimensions.size() - 1 - base.dimensions.indexOf(dimension));
    }
    return mask.hashCode();
  }

  /** As Lombok hashes two fields. */
  private static int listHash(Shape shape) {
    return (59 + shape.dimensions.hashCode()) * 59 + shape.measures.hashCode();
  }

  /** As HashMap chooses one. */
  private static int bucket(int hash, int capacity) {
    return (hash ^ hash >>> 16) & (IntMath.ceilingPowerOfTwo(Math.max(16, capacity)) - 1);
  }

  private List<Long> longs(String key) {
    return Json.list(json, key).stream().map(JsonNode::asLong).toList();
  }
}
