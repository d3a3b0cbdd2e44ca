/**
 * What the database has written: a model's segments, their runs and files, what each was built
 * from, Bloom indexes and kept rows.
 */
package io.halite.segment;
