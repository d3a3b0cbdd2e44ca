package io.halite.storage.file;

import io.halite.engine.exec.Execution;
import java.util.List;

/** The current files at one location. */
public interface Lister {
  /** In the order of their relative paths. It is the same object while nothing changes. */
  List<SourceFile> files(Execution helpers);
}
