package io.halite.storage.connector;

import java.util.List;

/**
 * A way to an outside system or format, listed in {@code
 * META-INF/services/io.halite.storage.connector.Connector}. The whole JVM shares one instance. Its
 * constructor loads none of its libraries, since every connector on the class path is made.
 */
public interface Connector {
  /** Its module's folder under {@code connectors}, and the end of its artifact's name. */
  String name();

  /** A class from each jar that it needs to read a file, and that a cluster's workers may lack. */
  default List<Class<?>> libraries() {
    return List.of();
  }
}
