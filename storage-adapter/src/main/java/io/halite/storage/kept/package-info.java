/**
 * Tables whose Parquet files the database itself keeps. Queries and models see them as source
 * files, each named by its rows' numbers, so that compaction changes nothing that was built.
 */
package io.halite.storage.kept;
