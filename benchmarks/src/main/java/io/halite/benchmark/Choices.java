package io.halite.benchmark;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;

/** A hundred rows of an amount and twelve dimensions, whatever the scale. */
final class Choices implements WrittenByDuckDb {
  static final List<String> DIMENSIONS = IntStream.range(0, 12).mapToObj(i -> "d" + i).toList();

  @Override
  public String name() {
    return "choices";
  }

  @Override
  public List<String> rows(double scale) {
    return List.of(
        DIMENSIONS.stream()
            .map(name -> "(hash(x, '" + name + "') % 3)::INTEGER AS " + name)
            .collect(joining(", ", "SELECT x AS amount, ", " FROM range(100) r(x)")));
  }
}
