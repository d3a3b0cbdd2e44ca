/**
 * The HTTP API. Its endpoints run SQL as the caller, so the same grants hold as in any protocol.
 * {@code openapi.json} describes them.
 */
package io.halite.server.api;
