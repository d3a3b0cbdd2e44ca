/** ORC files, decoded by orc-core from Halite's ranged reads. */
package io.halite.connector.orc;
