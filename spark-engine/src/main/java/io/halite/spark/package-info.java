/** Spark as Halite's cluster: Spark schedules the tasks, and Halite's operators run inside them. */
package io.halite.spark;
