/**
 * What every protocol shares: settings, logins, the admission of statements, draining and metrics.
 * Each protocol has a package below this one.
 */
package io.halite.server;
