/**
 * Reads and writes Parquet. parquet-java parses footers and page headers; pages are decoded here,
 * in bulk and only for the rows that a scan still wants.
 */
package io.halite.storage.parquet;
