package io.halite.differential;

import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;

/** What the trials have found. Threads share it. */
final class Tally {
  enum Event {
    QUERIES,
    SHAPES,
    WITH_ROWS,
    FROM_AN_INDEX,
    PARTLY_FROM_AN_INDEX,
    /** Other literals went into the operators of an earlier run. */
    ON_A_CACHED_ROUTE,
    /** It was put together with no parser. */
    FROM_KNOWN_PHRASES,
    FAILED_ON_BOTH,
    /** DuckDB may test a row that another conjunct rejects, and lacks some joins. */
    FAILED_ONLY_ON_DUCKDB,
    /** Halite's error is DuckDB's too, once it is made to evaluate and check every expression. */
    FAILED_ONLY_ON_HALITE,
    /** DuckDB gives Halite's rows without its optimizer, or for the same query in other words. */
    DUCKDB_DISAGREED_WITH_ITSELF,
    ROUNDED_BY_DUCKDB,
    CUT_SHORT_BY_DUCKDB,
    /** It was left out, and is not among the queries. */
    TOO_LARGE_TO_COMPARE,
    FAULTS
  }

  private final Map<Event, LongAdder> counts = new EnumMap<>(Event.class);
  private final Queue<String> faults = new ConcurrentLinkedQueue<>();

  Tally() {
    for (Event event : Event.values()) {
      counts.put(event, new LongAdder());
    }
  }

  void count(Event event) {
    counts.get(event).increment();
  }

  long of(Event event) {
    return counts.get(event).sum();
  }

  double share(Event event) {
    return (double) of(event) / (double) of(Event.QUERIES);
  }

  void fault(String report) {
    count(Event.FAULTS);
    faults.add(report);
  }

  List<String> faults() {
    return List.copyOf(faults);
  }

  @Override
  public String toString() {
    return counts.keySet().stream()
        .map(
            event ->
                String.format(
                    Locale.ROOT,
                    "%9d %6.2f%% %s%n",
                    of(event),
                    100 * share(event),
                    event.name().toLowerCase(Locale.ROOT).replace('_', ' ')))
        .collect(Collectors.joining());
  }
}
