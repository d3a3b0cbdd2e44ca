/**
 * Leaf pruning. It rewrites a plan so that each scan reads only the leaves of nested columns that
 * the query names, and a field of a struct is a column of its own, with its own statistics.
 */
@NullMarked
package io.halite.planner.leaves;

import org.jspecify.annotations.NullMarked;
