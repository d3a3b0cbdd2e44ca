/** Ordering rows, by packing their keys into longs and sorting those. */
package io.halite.engine.sort;
