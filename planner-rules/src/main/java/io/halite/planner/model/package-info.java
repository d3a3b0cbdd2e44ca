/** Models with their SQL resolved to typed expressions, and which of their runs are still fresh. */
package io.halite.planner.model;
