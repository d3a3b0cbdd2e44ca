/** Parsed statements, as values. */
package io.halite.sql.statement;
