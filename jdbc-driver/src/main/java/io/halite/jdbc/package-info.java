/**
 * JDBC over a session. Avatica supplies the connection, statement and metadata plumbing; rows skip
 * its frames and accessors and are read straight from the engine's vectors.
 */
package io.halite.jdbc;
