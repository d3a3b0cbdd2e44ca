package io.halite.catalog;

import io.halite.segment.SegmentRange;
import java.nio.file.Path;

/** Where a model's files are written: a job's workspace, or the scratch folder of a remote task. */
public interface DataFolder {
  /** Makes a segment's folder, and gives the path to record for a file in it. */
  String newFile(SegmentRange segment, String fileName);

  /** The same for a file of a global dictionary. */
  String newDictionaryFile(String fileName);

  /** Where a recorded path is. */
  Path resolve(String path);
}
