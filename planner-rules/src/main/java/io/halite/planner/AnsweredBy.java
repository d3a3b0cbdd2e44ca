package io.halite.planner;

/** Where a query's rows come from. */
public enum AnsweredBy {
  INDEX("index"),
  INDEX_AND_SOURCE("index+source"),
  SOURCE("source"),
  /** The query names no table. */
  NONE("none");

  private final String label;

  AnsweredBy(String label) {
    this.label = label;
  }

  /** The spelling in {@code sys.query_history}. */
  public String label() {
    return label;
  }
}
