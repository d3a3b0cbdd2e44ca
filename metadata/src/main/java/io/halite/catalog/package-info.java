/**
 * The database folder: immutable versions of the catalog, the commit that publishes the next one,
 * and the removal of files that nobody needs. {@code docs/format.md} is the specification.
 */
package io.halite.catalog;
