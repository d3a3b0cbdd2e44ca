/**
 * How a connector is found. It is a module of its own under {@code connectors}, so the embedded
 * driver has none of its libraries. It implements an interface of {@code file}, {@code lake} or
 * {@code ingest}.
 */
package io.halite.storage.connector;
