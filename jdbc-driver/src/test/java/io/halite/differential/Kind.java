package io.halite.differential;

/** What the generator knows of an expression's type. */
enum Kind {
  INTEGER("INTEGER"),
  DECIMAL("DECIMAL(12,2)"),
  /** Multiples of a quarter, whose sums are the same in any order; or not finite. */
  DOUBLE("DOUBLE"),
  TEXT("VARCHAR"),
  BOOLEAN("BOOLEAN"),
  DATE("DATE"),
  TIMESTAMP("TIMESTAMP"),
  INSTANT("TIMESTAMP WITH TIME ZONE"),
  /** A date as the integer yyyyMMdd. */
  DAY_NUMBER("INTEGER"),
  /** A date as the text yyyy-MM-dd. */
  DAY_TEXT("VARCHAR"),
  /** An array, or a number whose last digits may differ. Nothing is computed from it. */
  INEXACT("DOUBLE");

  final String type;

  Kind(String type) {
    this.type = type;
  }

  boolean isNumber() {
    return this == INTEGER || this == DECIMAL || this == DOUBLE;
  }

  boolean isTime() {
    return this == DATE || this == TIMESTAMP || this == INSTANT;
  }
}
