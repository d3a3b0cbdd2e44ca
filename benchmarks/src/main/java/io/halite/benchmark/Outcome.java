package io.halite.benchmark;

import io.halite.sample.LastQuery;
import io.halite.sample.Sample.Query;
import java.util.Locale;

/**
 * How Halite did on one query.
 *
 * @param remark the first difference, or the error
 */
record Outcome(
    Query query,
    Verdict verdict,
    LastQuery how,
    int rows,
    double haliteMilliseconds,
    double duckdbMilliseconds,
    String remark) {
  enum Verdict {
    SAME,
    DIFFERENT,
    /** DuckDB answered and Halite failed. */
    ERROR,
    /** DuckDB failed, so there is nothing to compare with. */
    SKIPPED
  }

  static Outcome failed(Query query, Verdict verdict, String message) {
    return new Outcome(
        query, verdict, new LastQuery("-", 0), 0, 0, 0, message.lines().findFirst().orElse(""));
  }

  boolean isFault() {
    return verdict == Verdict.DIFFERENT || verdict == Verdict.ERROR;
  }

  @Override
  public String toString() {
    String start =
        String.format(
            Locale.ROOT, "%-5s %-9s ", query.name(), verdict.name().toLowerCase(Locale.ROOT));
    if (verdict == Verdict.ERROR || verdict == Verdict.SKIPPED) {
      return start + remark;
    }
    return start
        + String.format(
                Locale.ROOT,
                "%-12s %,11d scanned %,7d rows %9.1f ms, DuckDB %7.1f ms  %s",
                how.answeredBy(),
                how.rowsScanned(),
                rows,
                haliteMilliseconds,
                duckdbMilliseconds,
                remark)
            .stripTrailing();
  }
}
