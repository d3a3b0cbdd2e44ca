/**
 * Reads and writes Parquet. parquet-java parses footers and page headers; pages are decoded here,
 * in bulk and only for the rows that a scan still wants. Nested values are assembled from, and
 * shredded into, the repetition and definition levels of their leaves.
 */
package io.halite.storage.parquet;
