/**
 * Spark as Halite's cluster: Spark schedules the tasks, and Halite's operators run inside them.
 * {@link SparkCluster} runs a build's tasks. {@link SparkServers} runs a large scan: a task for
 * each tablet, and stages that merge their partial results.
 */
package io.halite.spark;
