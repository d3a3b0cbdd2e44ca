/** Source files in S3 and the stores that speak its protocol, through Hadoop's S3A. */
package io.halite.connector.s3;
