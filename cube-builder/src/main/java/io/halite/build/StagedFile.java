package io.halite.build;

import io.halite.segment.DataFile;
import java.io.Serializable;

/** A file of the database on its way to or from a task. */
record StagedFile(DataFile file, Extent bytes) implements Serializable {}
