/**
 * The functions that SQL can call, and the translation of Calcite's expressions to the engine's. A
 * call gets its type by being translated over placeholders, so the two cannot disagree.
 */
package io.halite.sql.function;
