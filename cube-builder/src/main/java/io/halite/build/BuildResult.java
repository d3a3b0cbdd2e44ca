package io.halite.build;

/**
 * What a build did.
 *
 * @param segmentsBuilt those that gained a run or a layout
 * @param segmentsKept those that did not
 * @param runsRemoved because they were stale, or were built again
 * @param sourceFiles the fact files that were scanned, which held {@code sourceRows}
 * @param layouts how many were written, counting each once however many segments have it
 * @param rows in the new data files, which take {@code bytes}
 */
public record BuildResult(
    String model,
    int segmentsBuilt,
    int segmentsKept,
    int runsRemoved,
    int sourceFiles,
    long sourceRows,
    int layouts,
    long rows,
    long bytes,
    Upkeep upkeep) {

  /**
   * What it did besides building.
   *
   * @param segmentsMerged how many went into merges
   * @param segmentsExpired how many were dropped for their age
   * @param filesDamaged how many built files it found missing or altered
   */
  public record Upkeep(
      int segmentsMerged, int segmentsFrozen, int segmentsExpired, int filesDamaged) {
    public static final Upkeep NONE = new Upkeep(0, 0, 0, 0);
  }
}
