/**
 * Databases, sessions and the statements that they run. Nothing here knows JDBC, so a server can
 * put the same sessions behind another protocol.
 */
package io.halite.session;
