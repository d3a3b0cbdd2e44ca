/**
 * Queries as join graphs. Here a column reference is an id that is unique in the whole query, so
 * joins reorder, filters move and subqueries unnest with no renumbering.
 */
package io.halite.planner.logical;
