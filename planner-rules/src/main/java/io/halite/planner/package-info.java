/** From a validated query to an operator plan: prepared once per shape, and bound for each run. */
package io.halite.planner;
