/** Reads delimited text through FastCSV, finding each file's separator and header. */
package io.halite.storage.csv;
