/**
 * A sample derived from TPC-DS. Rows come from {@code io.trino.tpcds:tpcds}, and queries from the
 * templates in {@code net.hydromatic:tpcds}.
 */
package io.halite.sample.tpcds;
