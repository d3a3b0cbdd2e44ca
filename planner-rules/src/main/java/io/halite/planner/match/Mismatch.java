package io.halite.planner.match;

/** Why a model does not answer an aggregate, in words for EXPLAIN. */
public record Mismatch(String model, String reason) {}
