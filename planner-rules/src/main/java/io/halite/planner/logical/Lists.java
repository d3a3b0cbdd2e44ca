package io.halite.planner.logical;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** Eager list operations. Binding runs before every query, where a stream's set-up shows. */
public final class Lists {
  private Lists() {}

  public static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    List<T> both = new ArrayList<>(first.size() + second.size());
    both.addAll(first);
    both.addAll(second);
    return both;
  }

  public static <T, R> List<R> map(List<T> items, Function<? super T, ? extends R> function) {
    List<R> mapped = new ArrayList<>(items.size());
    for (T item : items) {
      mapped.add(function.apply(item));
    }
    return mapped;
  }

  /** The first few ways to pick one item from each list; none if some list is empty. */
  public static <T> List<List<T>> combinations(List<List<T>> choices, int limit) {
    List<List<T>> combinations = new ArrayList<>();
    for (int number = 0; number < limit; number++) {
      List<T> picked = new ArrayList<>(choices.size());
      int rest = number;
      for (List<T> choice : choices) {
        if (choice.isEmpty()) {
          return combinations;
        }
        picked.add(choice.get(rest % choice.size()));
        rest /= choice.size();
      }
      if (rest > 0) {
        break;
      }
      combinations.add(picked);
    }
    return combinations;
  }

  public static <T> List<T> filter(List<T> items, Predicate<? super T> test) {
    List<T> kept = new ArrayList<>(items);
    kept.removeIf(test.negate());
    return kept;
  }
}
