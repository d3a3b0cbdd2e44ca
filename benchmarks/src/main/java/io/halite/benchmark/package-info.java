/** Times Halite beside DuckDB on the same files in the same run, and checks every answer. */
package io.halite.benchmark;
