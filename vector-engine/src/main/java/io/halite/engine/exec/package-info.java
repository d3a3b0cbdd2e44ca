/** Runs plans: pipelines of operators over splits, on one thread or on all. */
package io.halite.engine.exec;
