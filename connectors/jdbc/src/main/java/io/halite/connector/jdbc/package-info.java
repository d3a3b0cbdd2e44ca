/** Copies a table or a query of another database through JDBC, whole or from a watermark on. */
package io.halite.connector.jdbc;
