package io.halite.engine.expr.value;

import org.jspecify.annotations.Nullable;

/** The matches of a regular expression in one text, whichever engine finds them. */
interface Search {
  /** Moves to the next match, if there is one. */
  boolean find();

  /** Whether the whole text matches. */
  boolean matches();

  int start();

  int end();

  /** Null if the group had no part in the match. */
  @Nullable String group(int index);
}
