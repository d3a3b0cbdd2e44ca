/** What every file format does alike: matching a file's columns and types to its table's. */
package io.halite.storage.scan;
