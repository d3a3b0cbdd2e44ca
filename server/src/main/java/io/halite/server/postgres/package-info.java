/**
 * Version 3.0 of PostgreSQL's protocol. {@code PostgresListener} gives each socket a thread, on
 * which {@code Handshake} logs the client in and {@code Conversation} answers its messages.
 */
package io.halite.server.postgres;
