package io.halite.verify;

/** How two answers compare, with the evidence in a user's words. */
public record Verdict(Outcome outcome, String detail) {
  /** UNDECIDED means that they differ where SQL may allow either. */
  public enum Outcome {
    SAME,
    DIFFERENT,
    UNDECIDED
  }
}
