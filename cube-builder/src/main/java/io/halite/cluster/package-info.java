/** What Halite asks of a cluster: to run tasks, and a folder that they share. It knows no Spark. */
package io.halite.cluster;
