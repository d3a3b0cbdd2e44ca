/**
 * What a connector implements, and how it is found. A connector is a module of its own under {@code
 * connectors}, so the embedded driver has none of its libraries.
 */
package io.halite.storage.connector;
