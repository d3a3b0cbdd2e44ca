package io.halite.sql;

import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;

/**
 * Something that the user wrote once, and that Calcite's plan may hold several times. All its
 * copies have equal origins. Calcite's nodes are equal only to themselves.
 */
public sealed interface Origin {
  /** A SELECT in a WITH item or a view, which Calcite converts anew for each use. */
  record NamedSelect(SqlSelect written) implements Origin {}

  /** A scalar subquery, which an alias, a simple CASE or a comparison of tuples repeats. */
  record Subquery(SqlNode written) implements Origin {}

  /** The input of one conversion of repeated grouping sets, which several aggregates read. */
  final class GroupedRows implements Origin {}
}
