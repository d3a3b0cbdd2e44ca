package io.halite.segment;

import com.google.common.collect.ImmutableMap;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which segments a statement means, beside its range of time.
 *
 * @param undated only those of the rows that have no date
 * @param values for some columns of the second partition level, by name, the values as text
 */
public record SegmentChoice(boolean undated, Map<String, List<@Nullable String>> values)
    implements Serializable {
  public static final SegmentChoice ANY = new SegmentChoice(false, Map.of());

  public SegmentChoice {
    values = ImmutableMap.copyOf(values);
  }

  @Override
  public String toString() {
    List<String> parts = new ArrayList<>(undated ? List.of("undated") : List.of());
    values.forEach((column, wanted) -> parts.add(column + " in " + wanted));
    return String.join(" and ", parts);
  }
}
