package io.halite.engine.aggregate;

import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stands before an accumulator of one argument that boxes its values and ignores repeats. While
 * there are few pairs of group and value, it passes on only the first row of each.
 */
public final class FewerRepeats implements Accumulator {
  private static final int MAX_PAIRS = 1 << 18;

  private final Accumulator inner;
  private @Nullable GroupedRows seen;

  public FewerRepeats(DataType type, Accumulator inner) {
    this.inner = inner;
    seen = new GroupedRows(List.of(type));
  }

  @Override
  public void ensureGroups(int groupCount) {
    inner.ensureGroups(groupCount);
    if (seen != null) {
      seen.ensureGroups(groupCount);
    }
  }

  @Override
  public void add(Vector[] arguments, int[] groups, int count) {
    if (seen == null) {
      inner.add(arguments, groups, count);
      return;
    }
    int known = seen.size();
    int[] pairs = seen.add(arguments, groups, count);
    boolean[] isTaken = new boolean[seen.size() - known];
    int[] rows = new int[isTaken.length];
    int found = 0;
    for (int row = 0; row < count && found < rows.length; row++) {
      if (pairs[row] >= known && !isTaken[pairs[row] - known]) {
        isTaken[pairs[row] - known] = true;
        rows[found++] = row;
      }
    }
    if (found > 0) {
      Selection first = Selection.of(rows, found, count);
      inner.add(new Vector[] {arguments[0].select(first)}, first.pick(groups), found);
    }
    seen = seen.size() > MAX_PAIRS ? null : seen;
  }

  @Override
  public void merge(Vector states, int[] groups, int count) {
    inner.merge(states, groups, count);
  }

  @Override
  public void absorb(Accumulator other, int[] groups, int count) {
    inner.absorb(((FewerRepeats) other).inner, groups, count);
  }

  @Override
  public long bytes(int groupCount, long inputBytes) {
    return inner.bytes(groupCount, inputBytes) + (seen == null ? 0 : seen.bytes());
  }

  @Override
  public Vector states(int from, int to) {
    return inner.states(from, to);
  }

  @Override
  public Vector results(int from, int to) {
    return inner.results(from, to);
  }
}
