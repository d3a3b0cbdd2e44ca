/**
 * Runs builds and merges as jobs: a few at a time, one per model, recorded in the database's folder
 * so that any process can follow, cancel or resume them.
 */
package io.halite.job;
