package io.halite.cluster;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;

/** A folder that the driver and all tasks reach. A file is read only after it has been closed. */
public interface Staging extends Serializable {
  /** Fails if the folder is gone, so that a late attempt leaves nothing behind. */
  OutputStream create(String name) throws IOException;

  InputStream open(String name, long position) throws IOException;

  /** Removes the folder and all that is in it. */
  void delete() throws IOException;
}
