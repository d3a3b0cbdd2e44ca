/** Flattens Calcite's relational trees into join graphs, and unnests their subqueries. */
package io.halite.planner.translate;
