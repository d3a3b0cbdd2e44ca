/** Split-block Bloom filters, as Parquet files and Bloom indexes both hold them. */
package io.halite.storage.bloom;
