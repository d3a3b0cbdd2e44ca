/**
 * The client's half of {@code jdbc:halite://host:port}. A statement is one HTTP request, and its
 * reply carries the engine's own batches, so every JDBC class is the one that an embedded
 * connection uses.
 */
package io.halite.remote;
