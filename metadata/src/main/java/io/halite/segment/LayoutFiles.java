package io.halite.segment;

import java.util.List;

/**
 * One layout of one run. No group is in two of its files.
 *
 * @param fingerprint of the layout's resolved dimensions and measures when it was built
 */
public record LayoutFiles(String fingerprint, List<DataFile> files) {
  public LayoutFiles {
    files = List.copyOf(files);
  }

  public long rows() {
    long rows = 0;
    for (DataFile file : files) {
      rows += file.rows();
    }
    return rows;
  }

  public long bytes() {
    return DataFile.totalBytes(files);
  }
}
