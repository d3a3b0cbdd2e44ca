/**
 * The {@code halite} command: a SQL shell, the server, the import from Kylin and a demonstration.
 */
package io.halite.cli;
