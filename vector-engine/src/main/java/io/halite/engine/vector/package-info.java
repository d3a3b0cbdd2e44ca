/** Columns of values and batches of them. Once made, a vector and its arrays never change. */
package io.halite.engine.vector;
