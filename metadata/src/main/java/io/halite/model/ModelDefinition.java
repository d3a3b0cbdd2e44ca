package io.halite.model;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableMap;
import io.halite.segment.Granularity;
import io.halite.table.TableName;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A model as its author wrote it. {@link ModelJson} reads and writes the JSON form, {@link
 * ShortForm} builds one from the parts of a query, and all go through {@link DefinitionBuilder}.
 *
 * @param factAlias what expressions call the fact table: its own name unless one was given
 * @param computedColumns SQL by name, in the order written
 * @param measures SQL by name, in the order written
 * @param dimCap for the groups that have no cap of their own
 * @param exclude the dimensions of indexes to leave out
 * @param advised the advisor made it, and may drop it once no index of a person's is in it
 */
public record ModelDefinition(
    String name,
    TableName fact,
    String factAlias,
    List<Unnest> unnests,
    List<Join> joins,
    @Nullable String filter,
    ZoneId timeZone,
    @Nullable Partition partition,
    Map<String, String> computedColumns,
    Map<String, String> measures,
    List<AggregationGroup> aggregationGroups,
    @Nullable Integer dimCap,
    boolean baseIndex,
    List<List<String>> exclude,
    List<Index> indexes,
    Policies policies,
    boolean advised)
    implements Serializable {

  public static final ZoneId DEFAULT_ZONE = ZoneId.of("UTC");

  public ModelDefinition {
    unnests = List.copyOf(unnests);
    joins = List.copyOf(joins);
    computedColumns = ImmutableMap.copyOf(computedColumns);
    measures = ImmutableMap.copyOf(measures);
    aggregationGroups = List.copyOf(aggregationGroups);
    exclude = exclude.stream().map(List::copyOf).toList();
    indexes = List.copyOf(indexes);
  }

  public ModelDefinition withIndexes(List<Index> replacement) {
    return DefinitionBuilder.copyOf(this).indexes(replacement).build();
  }

  /** The advisor's model of the same rows, with only these indexes. */
  public ModelDefinition asAdvised(List<Index> only) {
    return DefinitionBuilder.overRowsOf(this).indexes(only).advised(true).build();
  }

  /** The tables and views that it names. */
  public Set<TableName> relations() {
    return Stream.concat(Stream.of(fact), joins.stream().map(Join::table)).collect(toSet());
  }

  /** Whether a row that matches nothing is dropped or kept. */
  public enum JoinType {
    INNER,
    LEFT
  }

  /**
   * Gives each fact row once for each element of a list or map in it, before any join.
   *
   * @param list SQL over the fact table and the UNNESTs before this one
   * @param alias names the element, or if there are {@code columns}, their table
   */
  public record Unnest(
      String list, String alias, List<String> columns, boolean withOrdinality, JoinType type)
      implements Serializable {
    public Unnest {
      columns = List.copyOf(columns);
    }
  }

  /** A lookup table, joined to the fact table or to the lookups before it. */
  public record Join(TableName table, String alias, JoinType type, String on)
      implements Serializable {}

  /**
   * How rows are cut into segments.
   *
   * @param format the pattern of a date that is held as an integer or as text
   * @param thenBy a second level: each of its values has segments of its own, and every layout has
   *     these dimensions
   */
  public record Partition(
      String column, @Nullable String format, Granularity segment, List<String> thenBy)
      implements Serializable {
    public Partition {
      thenBy = List.copyOf(thenBy);
    }

    public Partition(String column, @Nullable String format, Granularity segment) {
      this(column, format, segment, List.of());
    }
  }

  /** An index that is asked for by itself. */
  public sealed interface Index extends Serializable {
    /** Whether it is the advisor's, which changes no other index and which the advisor may drop. */
    boolean advised();

    Arrangement arrangement();
  }

  /**
   * A row for each group of some dimensions.
   *
   * @param measures names of the model's measures, or aggregates in SQL; null for all the named
   *     ones
   */
  public record AggregateIndex(
      List<String> dimensions,
      @Nullable List<String> measures,
      Arrangement arrangement,
      boolean advised)
      implements Index {
    public AggregateIndex(
        List<String> dimensions, @Nullable List<String> measures, Arrangement arrangement) {
      this(dimensions, measures, arrangement, /* advised= */ false);
    }

    public AggregateIndex {
      dimensions = List.copyOf(dimensions);
      measures = measures == null ? null : List.copyOf(measures);
    }
  }

  /**
   * Some columns of every row that the model's joins and filter give.
   *
   * @param bloom the columns that get Bloom filters
   */
  public record TableIndex(
      List<String> columns, List<String> bloom, Arrangement arrangement, boolean advised)
      implements Index {
    public TableIndex(List<String> columns, List<String> bloom, Arrangement arrangement) {
      this(columns, bloom, arrangement, /* advised= */ false);
    }

    public TableIndex {
      columns = List.copyOf(columns);
      bloom = List.copyOf(bloom);
    }
  }

  /** How a layout's rows are ordered and spread over files. It changes only speed. */
  public record Arrangement(List<String> sortBy, List<String> shardBy, List<String> partitionBy)
      implements Serializable {
    public static final Arrangement DEFAULT = new Arrangement(List.of(), List.of(), List.of());

    public Arrangement {
      sortBy = List.copyOf(sortBy);
      shardBy = List.copyOf(shardBy);
      partitionBy = List.copyOf(partitionBy);
    }
  }
}
