/** Large scans on Spark: a task for each tablet, and stages that merge their partial results. */
package io.halite.spark.query;
