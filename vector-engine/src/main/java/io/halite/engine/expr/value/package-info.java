/** Arithmetic, calendars, parsing and formatting of single values. */
package io.halite.engine.expr.value;
