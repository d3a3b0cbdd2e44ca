package io.halite.segment;

import com.google.common.collect.ImmutableSortedMap;
import io.halite.table.FileVersion;
import io.halite.type.Bounds;
import java.util.List;
import java.util.Map;

/**
 * The layouts of the rows that some fact files have in one segment. A run exists even where the
 * joins and the filter dropped every row; its layouts then have no files.
 *
 * @param fingerprint of the model's tables, joins, filter, partitioning and time zone
 * @param joins one for each of the model's joins, in order
 * @param partitionValues bounds of the raw partition column, before joins and the filter
 * @param partitionTimes bounds of the partition time of the same rows
 * @param sumArguments by measure id, bounds of the values that each SUM added
 * @param layouts by layout id
 */
public record Run(
    String fingerprint,
    List<FileVersion> factFiles,
    List<Lookup> joins,
    Bounds partitionValues,
    Bounds partitionTimes,
    Map<Integer, Bounds> sumArguments,
    Map<Long, LayoutFiles> layouts) {

  public Run {
    factFiles = List.copyOf(factFiles);
    joins = List.copyOf(joins);
    sumArguments = ImmutableSortedMap.copyOf(sumArguments);
    layouts = ImmutableSortedMap.copyOf(layouts);
  }

  /**
   * What one join read, and how the run's rows matched. The flags count the rows that the filter or
   * another join went on to drop, too.
   *
   * @param files the versions of all the lookup table's files
   * @param unmatched some row matched nothing
   * @param multiplied some row matched more than once
   */
  public record Lookup(
      String alias, List<FileVersion> files, boolean unmatched, boolean multiplied) {
    public Lookup {
      files = List.copyOf(files);
    }
  }

  public Run withLayouts(Map<Long, LayoutFiles> replacement) {
    return new Run(
        fingerprint, factFiles, joins, partitionValues, partitionTimes, sumArguments, replacement);
  }
}
