/** Writes a query's rows to Parquet, CSV or JSON files, which appear whole or not at all. */
package io.halite.storage.export;
