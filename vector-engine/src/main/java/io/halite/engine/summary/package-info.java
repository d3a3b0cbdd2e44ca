/** Aggregates whose state is bytes: sketches, moments, and values that are kept whole. */
package io.halite.engine.summary;
