/** The server's half of {@code jdbc:halite://host:port}; {@code io.halite.remote} is the other. */
package io.halite.server.driver;
