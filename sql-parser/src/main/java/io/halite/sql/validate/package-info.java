/** Calcite's validator and converter, set up to give SQL the meaning that DuckDB gives it. */
package io.halite.sql.validate;
