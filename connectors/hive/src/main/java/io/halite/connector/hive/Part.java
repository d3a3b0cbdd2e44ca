package io.halite.connector.hive;

import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A partition, or all of a table that has none.
 *
 * @param name {@code key=value/} for each partition column, wherever its folder is
 * @param values of the partition columns, by name and in order of name
 */
record Part(String name, String folder, Map<String, @Nullable Object> values, Encoding encoding)
    implements Serializable {}
