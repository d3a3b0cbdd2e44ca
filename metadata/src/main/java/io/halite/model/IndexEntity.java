package io.halite.model;

import java.io.Serializable;
import java.util.List;

/**
 * One set of dimensions and measures. All its layouts hold the same rows. An aggregate index always
 * stores COUNT(*); a table index has no measure, and its dimensions are its columns.
 *
 * @param id a multiple of {@link #ID_STEP}
 * @param dimensions ids, ascending
 * @param measures ids, ascending, which is their order in the files
 * @param nextLayoutId above every id that the index has ever used
 */
public record IndexEntity(
    long id,
    List<Integer> dimensions,
    List<Integer> measures,
    List<LayoutEntity> layouts,
    long nextLayoutId)
    implements Serializable {

  /** The ids between two indexes belong to the layouts of the first. */
  public static final long ID_STEP = 10_000;

  public IndexEntity {
    dimensions = List.copyOf(dimensions);
    measures = List.copyOf(measures);
    layouts = List.copyOf(layouts);
  }

  /** Whether it has a row for each of the flat table's, and not for each group. */
  public boolean isTable() {
    return measures.isEmpty();
  }

  /** Whether rolling this index up, or leaving out columns of a table index, gives the other. */
  public boolean covers(IndexEntity other) {
    return isTable() == other.isTable()
        && containsAll(dimensions, other.dimensions)
        && containsAll(measures, other.measures);
  }

  private static boolean containsAll(List<Integer> ascending, List<Integer> wanted) {
    int found = 0;
    for (int i = 0; i < ascending.size() && found < wanted.size(); i++) {
      if (ascending.get(i).equals(wanted.get(found))) {
        found++;
      }
    }
    return found == wanted.size();
  }
}
