package io.halite.session;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** EXPLAIN ANALYZE's lines on what each test skipped, in the order that the tests run. */
final class SkipReport {
  private final Execution execution;
  private final List<String> lines = new ArrayList<>();

  private SkipReport(Execution execution) {
    this.execution = execution;
  }

  static List<String> lines(Execution execution) {
    return new SkipReport(execution).write();
  }

  private List<String> write() {
    add("Skipped by path", amount(Counter.FILES_SKIPPED_BY_PATH, "file"));
    add(
        "Skipped by Bloom index",
        amount(Counter.FILES_SKIPPED_BY_INDEX, "file"),
        rowGroups(Counter.ROW_GROUPS_SKIPPED_BY_INDEX));
    add("Skipped by bounds", rowGroups(Counter.ROW_GROUPS_SKIPPED_BY_BOUNDS));
    add("Skipped by the files' Bloom filters", rowGroups(Counter.ROW_GROUPS_SKIPPED_BY_BLOOM));
    add(
        "Skipped by page indexes",
        rowGroups(Counter.ROW_GROUPS_SKIPPED_BY_PAGES),
        amount(Counter.ROWS_SKIPPED_BY_PAGES, "row"));
    add("Skipped by dictionaries", rowGroups(Counter.ROW_GROUPS_SKIPPED_BY_DICTIONARY));
    add("Waiting for BUILD INDEX", amount(Counter.FILES_NOT_INDEXED, "file"));
    return lines;
  }

  private void add(String title, String... amounts) {
    List<String> some = new ArrayList<>(List.of(amounts));
    some.removeIf(String::isEmpty);
    if (!some.isEmpty()) {
      lines.add("  " + title + ": " + String.join(", ", some));
    }
  }

  private String rowGroups(Counter counter) {
    return amount(counter, "row group");
  }

  /** Empty for none. */
  private String amount(Counter counter, String unit) {
    long count = execution.counted(counter);
    return count == 0
        ? ""
        : String.format(Locale.ROOT, "%,d %s%s", count, unit, count == 1 ? "" : "s");
  }
}
