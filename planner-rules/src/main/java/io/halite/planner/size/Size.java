package io.halite.planner.size;

/** The estimated rows and bytes on disk of a layout, over all its segments. */
public record Size(long rows, long bytes) {}
