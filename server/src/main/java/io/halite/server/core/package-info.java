/**
 * What every protocol shares: settings, logins, the admission of statements, draining and metrics.
 */
package io.halite.server.core;
