/**
 * Models: the definition that a user writes, and the dimensions, measures, indexes and layouts that
 * it compiles to. Expressions are SQL text here, and an {@link io.halite.model.ExpressionResolver}
 * gives them meaning.
 */
package io.halite.model;
