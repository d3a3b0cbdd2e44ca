/** Compares an answer from indexes with the answer from the sources. */
package io.halite.verify;
