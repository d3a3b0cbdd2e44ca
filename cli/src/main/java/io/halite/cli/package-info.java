/** The {@code halite} command: a SQL shell and a demonstration. */
package io.halite.cli;
