/** Reads delimited text, and infers column types that damage no value. */
package io.halite.storage.csv;
