/** Scalar expressions as values, and their evaluation over batches. */
package io.halite.engine.expr;
