package io.halite.differential;

/**
 * The way in which a trial's queries may fail. There is only one, since SQL leaves open which of
 * two errors a query raises.
 */
enum Hazard {
  /** The data has each type's least and greatest values. */
  EXTREMES("22003"),
  OVERFLOW("22003"),
  DIVISION("22012"),
  CAST("22P02"),
  MANY_ROWS("21000");

  final String state;

  Hazard(String state) {
    this.state = state;
  }
}
