/**
 * HTTP on Jetty. Every request passes the same checks of Host, Origin, login and size before it
 * reaches its {@link io.halite.server.http.Route}.
 */
package io.halite.server.http;
