package io.halite.storage.connector;

import io.halite.error.ErrorCode;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;

/** Finds a connector when a statement first needs it. */
public final class Connectors {
  private static final ClassLoader OWN_LOADER = Connectors.class.getClassLoader();
  private static final Map<String, Connector> FOUND = new ConcurrentHashMap<>();
  private static final Map<String, Connector> USED = new ConcurrentHashMap<>();

  /** A service of a program that can fetch connectors as it runs, as the halite command can. */
  public interface Installer {
    /** A loader that has this connector and its libraries. */
    ClassLoader install(String name);
  }

  private Connectors() {}

  /**
   * The connector with this name.
   *
   * @param need what calls for it, such as {@code STORED AS ORC}, for the error if it is absent
   */
  public static <T extends Connector> T require(Class<T> kind, String name, String need) {
    Connector known = USED.get(name);
    return kind.cast(known != null ? known : load(name, need));
  }

  /** Those that some statement in this JVM has needed. */
  public static List<Connector> used() {
    return List.copyOf(USED.values());
  }

  private static synchronized Connector load(String name, String need) {
    addAll(OWN_LOADER);
    if (!FOUND.containsKey(name)) {
      ServiceLoader.load(Installer.class, OWN_LOADER)
          .findFirst()
          .ifPresent(installer -> addAll(installer.install(name)));
    }
    Connector connector = FOUND.get(name);
    if (connector == null) {
      String artifact = name.equals("spark") ? "spark-engine" : "connector-" + name;
      throw ErrorCode.NOT_SUPPORTED.error(
          need + " needs a connector: add io.halite:halite-" + artifact + " to the class path");
    }
    USED.put(name, connector);
    return connector;
  }

  private static void addAll(ClassLoader loader) {
    for (Connector connector : ServiceLoader.load(Connector.class, loader)) {
      FOUND.putIfAbsent(connector.name(), connector);
    }
  }
}
