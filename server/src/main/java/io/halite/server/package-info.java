/**
 * Starts and stops the server. Each protocol has a package below this one, and reaches the database
 * through {@code core}.
 */
package io.halite.server;
