/**
 * Finds the indexes that some queries should have. Each block of a query is a {@code Shape}, which
 * is placed in a {@code Host}: a model, present or inferred, that is widened by every dimension and
 * measure that might serve. The planner's own matcher then says which of those each shape needs,
 * and a {@code Selection} takes the best {@code Proposal}s that fit the budget.
 */
package io.halite.planner.advise;
