/**
 * Runs plans: pipelines of operators over splits, on one thread or on all. {@link PlanRunner} is
 * the way in.
 */
package io.halite.engine.pipeline;
