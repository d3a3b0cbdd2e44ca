package io.halite.planner.match;

/** Why a model does not answer a block, in words for EXPLAIN. */
public record Mismatch(String model, String reason) {}
