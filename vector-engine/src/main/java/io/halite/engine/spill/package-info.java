/** Rows that move to disk when memory is short, and the hashing that cuts them into parts. */
package io.halite.engine.spill;
