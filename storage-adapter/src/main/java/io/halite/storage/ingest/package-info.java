/**
 * Brings outside rows into kept tables: what a connector to a database or a stream provides, and
 * the threads that append a stream's events to its log.
 */
package io.halite.storage.ingest;
