/** CREATE INDEX and BUILD INDEX: Bloom filters of the source files that an index has not seen. */
package io.halite.index;
