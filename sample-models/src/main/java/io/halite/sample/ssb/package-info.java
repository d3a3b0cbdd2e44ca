/**
 * The Star Schema Benchmark of O'Neil, O'Neil and Chen: a generator, a model of 49 layouts, and the
 * 13 queries.
 */
package io.halite.sample.ssb;
