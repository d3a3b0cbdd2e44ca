package io.halite.catalog;

import org.jspecify.annotations.Nullable;

/**
 * One row of the query history. It has no error message, since those quote the query's literals.
 *
 * @param startedAt microseconds since 1970 in UTC
 * @param rowCount null while it runs, as {@code elapsedMicros} is
 * @param user null for the program that opened the folder, as {@code owner} is
 * @param owner equal for the connections that have the same user and attributes
 * @param concealed whether its layouts and counts tell of what its user may not see
 * @param engine null for the local one
 * @param scannedPercent null unless the result was partial
 * @param schema that of its names which have none; null for the default, as {@code timeZone} is
 */
public record PastQuery(
    long id,
    long startedAt,
    String query,
    @Nullable String answeredBy,
    String layouts,
    boolean planCached,
    boolean phrasesCached,
    boolean routeCached,
    @Nullable Long rowCount,
    long rowsScanned,
    long filesRead,
    long filesSkipped,
    long rowGroupsRead,
    long rowGroupsSkipped,
    @Nullable Long elapsedMicros,
    @Nullable String sqlState,
    @Nullable String user,
    @Nullable String owner,
    boolean concealed,
    @Nullable String engine,
    @Nullable Double scannedPercent,
    @Nullable String schema,
    @Nullable String timeZone) {}
