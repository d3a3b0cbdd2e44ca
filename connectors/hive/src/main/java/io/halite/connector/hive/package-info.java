/** The tables of a Hive metastore, and Hive's text format. */
package io.halite.connector.hive;
