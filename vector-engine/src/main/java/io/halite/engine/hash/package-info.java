/** Tables that number distinct keys from zero, for grouping, joining and ranking. */
package io.halite.engine.hash;
