package io.halite.build;

/**
 * What a build did.
 *
 * @param segmentsBuilt those that gained a run or a layout
 * @param segmentsKept those that were left as they were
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
    long bytes) {}
