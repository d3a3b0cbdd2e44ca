package io.halite.storage;

import io.halite.table.FileVersion;
import java.io.Serializable;

/**
 * One version of one of a table's files.
 *
 * @param location the file's absolute path
 */
public record SourceFile(String location, FileVersion version) implements Serializable {}
