/**
 * Generated databases, models and queries, each answered with indexes, without them and by DuckDB.
 * A {@link io.halite.differential.Trial} is all that follows from one seed.
 */
package io.halite.differential;
