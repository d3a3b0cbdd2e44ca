/** What the generated grammar calls to build its tree, and the readers of Halite's statements. */
package io.halite.sql.parser;
