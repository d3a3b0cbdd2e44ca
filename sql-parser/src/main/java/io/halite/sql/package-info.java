/**
 * SQL text to a validated Calcite plan. {@code text} gives the plan cache's key, {@code parser}
 * parses, and {@code validate} resolves names and types, for which {@code phrase} is a short cut.
 * This package has what an analysis is given and what it gives back.
 */
package io.halite.sql;
