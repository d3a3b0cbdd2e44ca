/** Bloom indexes on source tables: their cache, and the files and row groups that they rule out. */
package io.halite.storage.bloomindex;
