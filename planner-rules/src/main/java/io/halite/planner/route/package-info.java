/**
 * For one run of a query, decides which layouts answer each aggregate and what the source must add.
 * Each pair of fact file and segment range is read exactly once, from one or from the other.
 */
package io.halite.planner.route;
