package io.halite.table;

import org.jspecify.annotations.Nullable;

/**
 * The database that a schema shows.
 *
 * @param roots those of each table that is taken from it: see {@link ExternalTable#roots}
 */
public record HiveDatabase(String address, @Nullable Roots roots) {}
