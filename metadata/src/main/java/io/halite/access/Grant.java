package io.halite.access;

import io.halite.table.Names;
import org.jspecify.annotations.Nullable;

/**
 * One right of a user or group. Its names are folded.
 *
 * @param column the one column of a table or view that may be read; null for the whole target
 */
public record Grant(String grantee, Right right, Target target, @Nullable String column) {
  public Grant {
    grantee = Names.fold(grantee);
    column = column == null ? null : Names.fold(column);
  }
}
