/**
 * Calcite's validator and converter, set up to give SQL the meaning that DuckDB gives it. {@link
 * QueryAnalyzer} is the way in.
 */
package io.halite.sql.validate;
