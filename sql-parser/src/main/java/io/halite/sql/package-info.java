/**
 * SQL text to a validated Calcite plan. {@link io.halite.sql.LiteralLifter} gives the plan cache's
 * key, {@link io.halite.sql.StatementParser} parses, and {@link io.halite.sql.QueryAnalyzer}
 * resolves names and types.
 */
package io.halite.sql;
