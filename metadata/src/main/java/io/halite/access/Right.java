package io.halite.access;

/** What a grant allows. */
public enum Right {
  /** Read rows. */
  QUERY,
  /** Bring models, indexes and pinned tables up to date, which does not allow reading them. */
  BUILD,
  /** Both of those, past any row filter, and also define, drop and grant. */
  ADMIN;

  public boolean includes(Right other) {
    return this == other || this == ADMIN;
  }
}
