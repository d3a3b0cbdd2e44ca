package io.halite.engine.expr.value;

import io.halite.type.Values;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Finds values in boxed lists. A list that many rows share, as a constant is, gets an index. */
public final class ListSearch {
  /** Building an index costs about as much as this many scans. */
  private static final int SCANS_BEFORE_INDEX = 16;

  private final UnaryOperator<@Nullable Object> key;
  private final Map<@Nullable Object, Integer> index = new TreeMap<>(Values::compareByLength);
  private List<?> latest = List.of();
  private int scans;

  private ListSearch(UnaryOperator<@Nullable Object> key) {
    this.key = key;
  }

  public static ListSearch ofElements() {
    return new ListSearch(element -> element);
  }

  /** Among the entries of maps. */
  public static ListSearch ofKeys() {
    return new ListSearch(entry -> entry instanceof List<?> pair ? pair.get(0) : null);
  }

  /** The first position, from 0, or -1. NULL finds NULL. */
  @SuppressWarnings("ReferenceEquality") // Comparing the elements would cost as much as a scan.
  public int find(List<?> list, @Nullable Object sought) {
    if (list != latest) {
      latest = list;
      scans = 0;
      index.clear();
    }
    if (scans < SCANS_BEFORE_INDEX) {
      scans++;
      return scan(list, sought);
    }
    if (index.isEmpty()) {
      for (int i = 0; i < list.size(); i++) {
        index.putIfAbsent(key.apply(list.get(i)), i);
      }
    }
    return index.getOrDefault(sought, -1);
  }

  private int scan(List<?> list, @Nullable Object sought) {
    for (int i = 0; i < list.size(); i++) {
      if (Values.compareByLength(key.apply(list.get(i)), sought) == 0) {
        return i;
      }
    }
    return -1;
  }
}
