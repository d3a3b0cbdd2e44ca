package io.halite.storage.scan;

import io.halite.type.Column;
import java.util.List;
import java.util.Map;

/**
 * What a table's files show.
 *
 * @param options those that were given, and any that the files settled, such as the order of day
 *     and month
 */
public record Inferred(List<Column> columns, Map<String, String> options) {}
