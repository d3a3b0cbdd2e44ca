/** Halite's types as Calcite sees them, and the rules that give an expression its type. */
package io.halite.sql.type;
