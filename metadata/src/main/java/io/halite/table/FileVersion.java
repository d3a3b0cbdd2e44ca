package io.halite.table;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One state of a source file. A changed file is a deletion plus a new file.
 *
 * @param path relative to the table's LOCATION, with forward slashes
 * @param contentCheck a hash of the bytes, or of both ends of a large file, since a quick second
 *     write can leave the same modification time
 */
public record FileVersion(String path, long size, long modifiedNanos, @Nullable String contentCheck)
    implements Serializable {}
