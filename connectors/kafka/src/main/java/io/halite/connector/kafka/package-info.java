/**
 * Reads a Kafka topic's committed events from offsets that Halite keeps, with no consumer group.
 */
package io.halite.connector.kafka;
