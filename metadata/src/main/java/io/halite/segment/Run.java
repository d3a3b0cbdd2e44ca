package io.halite.segment;

import com.google.common.collect.ImmutableSortedMap;
import io.halite.table.FileVersion;
import io.halite.type.Bounds;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The layouts of the rows that some fact files have in one segment. A run exists even where the
 * joins and the filter dropped every row; its layouts then have no files.
 *
 * @param fingerprint of the model's tables, joins, filter, partitioning and time zone
 * @param joins one for each of the model's joins, in order
 * @param keys the keys that its rows looked up in each join; null if there is no join
 * @param outdated a build found that it no longer stands for its files, and left it in place
 * @param forcedBy the job that made it in a forced build, and so need not make it again
 * @param partitionValues bounds of the raw partition column, before joins and the filter
 * @param partitionTimes bounds of the partition time of the same rows
 * @param sumArguments by measure id, bounds of the values that each SUM added
 * @param layouts by layout id
 */
public record Run(
    String fingerprint,
    List<FileVersion> factFiles,
    List<Lookup> joins,
    @Nullable DataFile keys,
    boolean outdated,
    @Nullable String forcedBy,
    Bounds partitionValues,
    Bounds partitionTimes,
    Map<Integer, Bounds> sumArguments,
    Map<Long, LayoutFiles> layouts)
    implements Serializable {

  public Run {
    factFiles = List.copyOf(factFiles);
    joins = List.copyOf(joins);
    sumArguments = ImmutableSortedMap.copyOf(sumArguments);
    layouts = ImmutableSortedMap.copyOf(layouts);
  }

  /**
   * How the run's rows matched in one join. The flags count the rows that the filter or another
   * join went on to drop, too.
   *
   * @param unmatched some row matched nothing
   * @param multiplied some row matched more than once
   * @param digest of the lookup's rows that have the run's keys; null if no commit has given it one
   */
  public record Lookup(String alias, boolean unmatched, boolean multiplied, @Nullable String digest)
      implements Serializable {
    public Lookup(String alias, boolean unmatched, boolean multiplied) {
      this(alias, unmatched, multiplied, null);
    }

    public Lookup withDigest(@Nullable String replacement) {
      return new Lookup(alias, unmatched, multiplied, replacement);
    }
  }

  /** Those of its layouts, and its keys. */
  public List<DataFile> files() {
    List<DataFile> files = new ArrayList<>();
    layouts.values().forEach(layout -> files.addAll(layout.files()));
    if (keys != null) {
      files.add(keys);
    }
    return files;
  }

  public Run withLayouts(Map<Long, LayoutFiles> replacement) {
    return with(factFiles, joins, outdated, replacement);
  }

  /** With the layouts that a job has written. The job is named only if it was forced. */
  public Run madeBy(@Nullable String forcedJob, Map<Long, LayoutFiles> written) {
    return new Run(
        fingerprint,
        factFiles,
        joins,
        keys,
        outdated,
        forcedJob,
        partitionValues,
        partitionTimes,
        sumArguments,
        written);
  }

  public Run withOutdated(boolean replacement) {
    return with(factFiles, joins, replacement, layouts);
  }

  public Run withFactFiles(List<FileVersion> replacement) {
    return with(replacement, joins, outdated, layouts);
  }

  public Run withJoins(List<Lookup> replacement) {
    return with(factFiles, replacement, outdated, layouts);
  }

  private Run with(
      List<FileVersion> newFiles,
      List<Lookup> newJoins,
      boolean newOutdated,
      Map<Long, LayoutFiles> newLayouts) {
    return new Run(
        fingerprint,
        newFiles,
        newJoins,
        keys,
        newOutdated,
        forcedBy,
        partitionValues,
        partitionTimes,
        sumArguments,
        newLayouts);
  }
}
