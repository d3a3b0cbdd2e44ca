/** Source files on HDFS, and what every store that goes through Hadoop's FileSystem shares. */
package io.halite.connector.hadoop;
