package io.halite.storage.parquet;

/**
 * What is believed of all that a file says about a column chunk.
 *
 * @param bounds those of the chunk and of its pages
 * @param nullCounts likewise
 * @param indexes the Bloom filter and the page index
 */
record Trust(boolean bounds, boolean nullCounts, boolean indexes) {}
