/** Grouping, and the aggregate functions. Each function owns its state, merge and result. */
package io.halite.engine.aggregate;
