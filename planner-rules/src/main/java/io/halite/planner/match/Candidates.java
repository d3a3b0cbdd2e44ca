package io.halite.planner.match;

import java.util.List;

/**
 * For one aggregate block, the models that fit its joins and measures, and why the others do not.
 */
public record Candidates(List<ModelMatch> matches, List<Mismatch> mismatches) {}
