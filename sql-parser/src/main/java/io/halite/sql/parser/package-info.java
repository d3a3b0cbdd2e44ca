/**
 * What the generated grammar calls to build its tree, and the readers of Halite's statements.
 * {@link StatementParser} is the way in.
 */
package io.halite.sql.parser;
