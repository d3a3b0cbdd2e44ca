/** A sample derived from TPC-H. Rows and queries come from {@code io.trino.tpch:tpch}. */
package io.halite.sample.tpch;
