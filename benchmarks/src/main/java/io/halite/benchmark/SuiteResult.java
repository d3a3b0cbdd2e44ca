package io.halite.benchmark;

import com.google.common.math.Quantiles;
import io.halite.benchmark.Outcome.Verdict;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What one run of a suite found.
 *
 * @param factRows the size of each table that is the fact of a model
 * @param modelErrors why each model that was not built failed
 */
record SuiteResult(
    String title, List<Outcome> outcomes, Map<String, Long> factRows, List<String> modelErrors) {
  private static final Pattern AGGREGATES =
      Pattern.compile(
          "(?i)\\b(group\\s+by\\b|select\\s+distinct\\b|(sum|count|min|max|avg)\\s*\\()");

  boolean passed() {
    return modelErrors.isEmpty() && outcomes.stream().noneMatch(Outcome::isFault);
  }

  List<Outcome> with(Verdict verdict) {
    return outcomes.stream().filter(outcome -> outcome.verdict() == verdict).toList();
  }

  /** The queries that DuckDB runs and whose text aggregates and names a fact table. */
  List<Outcome> factAggregates() {
    return outcomes.stream()
        .filter(outcome -> outcome.verdict() != Verdict.SKIPPED)
        .filter(
            outcome -> AGGREGATES.matcher(outcome.query().sql()).find() && rowsOfFact(outcome) > 0)
        .toList();
  }

  /** Those of {@link #factAggregates} that indexes alone answered, and rightly. */
  List<Outcome> fromIndexes() {
    return factAggregates().stream()
        .filter(outcome -> outcome.verdict() == Verdict.SAME && outcome.how().usedOnlyIndexes())
        .toList();
  }

  /** Over {@link #fromIndexes}, rows scanned as a share of the fact table's. */
  double medianShareScanned() {
    List<Double> shares =
        fromIndexes().stream()
            .map(outcome -> (double) outcome.how().rowsScanned() / rowsOfFact(outcome))
            .toList();
    return shares.isEmpty() ? Double.NaN : Quantiles.median().compute(shares);
  }

  /** The geometric mean over the queries with the same answer. */
  Times times() {
    return Times.mean(
        with(Verdict.SAME).stream()
            .map(outcome -> new Times(outcome.haliteMilliseconds(), outcome.duckdbMilliseconds()))
            .toList());
  }

  String summary() {
    return String.format(
        Locale.ROOT,
        "%s: %d same (%d with no rows), %d different, %d errors, %d that DuckDB refuses. Indexes answer %d of the %d that aggregate a fact table%s.",
        title,
        with(Verdict.SAME).size(),
        with(Verdict.SAME).stream().filter(outcome -> outcome.rows() == 0).count(),
        with(Verdict.DIFFERENT).size(),
        with(Verdict.ERROR).size(),
        with(Verdict.SKIPPED).size(),
        fromIndexes().size(),
        factAggregates().size(),
        fromIndexes().isEmpty()
            ? ""
            : String.format(
                Locale.ROOT,
                ", scanning %.2f%% of its rows at the median",
                100 * medianShareScanned()));
  }

  /** The size of the largest fact table in a FROM list, or 0. */
  private long rowsOfFact(Outcome outcome) {
    return factRows.entrySet().stream()
        .filter(
            fact ->
                Pattern.compile("(?i)(from|join|,)\\s*\"?" + fact.getKey() + "\\b")
                    .matcher(outcome.query().sql())
                    .find())
        .mapToLong(Map.Entry::getValue)
        .max()
        .orElse(0);
  }
}
