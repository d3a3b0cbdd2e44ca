package io.halite.engine.tablet;

import io.halite.engine.plan.Source;
import io.halite.engine.plan.TabletSource.DivisibleFile;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * Neighbouring splits of a scan, which count wholly or not at all.
 *
 * @param number its place in the scan, from zero
 * @param rows an estimate
 */
public record Tablet(int number, List<Source> slices, long rows) implements Serializable {
  public static long rows(List<DivisibleFile> files) {
    return files.stream().flatMap(file -> file.splitRows().stream()).mapToLong(each -> each).sum();
  }

  /** Tablets of at most so many rows, except where a file cannot be cut that finely. */
  public static List<Tablet> cut(List<DivisibleFile> files, long mostRows) {
    List<Tablet> tablets = new ArrayList<>();
    List<Source> slices = new ArrayList<>();
    long rows = 0;
    for (DivisibleFile file : files) {
      List<Long> splits = file.splitRows();
      int from = 0;
      for (int split = 0; split < splits.size(); split++) {
        boolean mayEnd = split == 0 ? !slices.isEmpty() : split - from >= file.leastSplits();
        if (mayEnd && rows + splits.get(split) > mostRows) {
          if (split > from) {
            slices.add(file.slicer().slice(from, split));
          }
          tablets.add(new Tablet(tablets.size(), List.copyOf(slices), rows));
          slices.clear();
          rows = 0;
          from = split;
        }
        rows += splits.get(split);
      }
      slices.add(file.slicer().slice(from, splits.size()));
    }
    if (!slices.isEmpty()) {
      tablets.add(new Tablet(tablets.size(), List.copyOf(slices), rows));
    }
    return tablets;
  }
}
