/**
 * Writes kept tables: what a connector to a database or a stream provides, the threads that append
 * a stream's events to its log, and compaction.
 */
package io.halite.storage.ingest;
