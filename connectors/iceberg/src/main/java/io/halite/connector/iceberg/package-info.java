/** Iceberg tables. Its library plans a snapshot, and Halite's own readers decode the files. */
package io.halite.connector.iceberg;
