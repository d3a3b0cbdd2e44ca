/**
 * The database folder: immutable versions of the catalog, the commit that publishes the next one,
 * the removal of files that nobody needs, and the records of jobs and queries. {@code
 * docs/format.md} is the specification.
 */
package io.halite.catalog;
