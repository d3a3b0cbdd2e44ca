/**
 * The Calcite rules that match a block to models: which of its tables a model has joined already,
 * and how its calls follow from stored measures. All of it holds for any parameter values.
 */
package io.halite.planner.match;
