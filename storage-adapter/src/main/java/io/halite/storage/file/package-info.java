/** Finds a table's files, tells when they change, and reads ranges of one version of a file. */
package io.halite.storage.file;
