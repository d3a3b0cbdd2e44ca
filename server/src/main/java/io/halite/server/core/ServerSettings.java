package io.halite.server.core;

import io.halite.error.ErrorCode;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * How a server listens, and what it allows.
 *
 * @param roots the folders under which an admin may name files
 * @param hostNames what clients may call the server, besides its addresses and localhost
 * @param origins other sites whose pages may call it, such as https://bi.example.com
 */
public record ServerSettings(
    Listening listening,
    List<Path> roots,
    List<String> hostNames,
    List<String> origins,
    ServerLimits limits) {

  /**
   * A port of 0 is any that is free.
   *
   * @param postgresPort null to leave that protocol off
   * @param tls when given, every protocol requires it
   * @param plainText whether an address other than loopback may do without TLS
   */
  public record Listening(
      InetAddress address,
      int port,
      @Nullable Integer postgresPort,
      @Nullable SSLContext tls,
      boolean plainText) {
    public Listening {
      checkPort(port);
      checkPort(postgresPort == null ? 0 : postgresPort);
      if (!address.isLoopbackAddress() && tls == null && !plainText) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "On "
                + address.getHostAddress()
                + ", passwords and rows would cross the network in the clear. Give --key-store for"
                + " TLS, or --allow-plain-text");
      }
    }

    private static void checkPort(int port) {
      if (port < 0 || port > 0xFFFF) {
        throw ErrorCode.INVALID_ARGUMENT.error("A port is from 0 to 65535, not " + port);
      }
    }
  }

  public ServerSettings {
    roots = roots.stream().map(root -> root.toAbsolutePath().normalize()).toList();
    hostNames = List.copyOf(hostNames);
    origins = List.copyOf(origins);
    for (String origin : origins) {
      if (!origin.matches("https?://[^/*]+")) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "An origin is a scheme and a host, such as https://bi.example.com, not " + origin);
      }
    }
    for (Path root : roots) {
      if (!Files.isDirectory(root)) {
        throw ErrorCode.UNDEFINED_FILE.error("The root " + root + " is not a folder");
      }
    }
  }

  /** Free ports on loopback, with the default limits. */
  public static ServerSettings onLoopback(List<Path> roots) {
    Listening listening = new Listening(InetAddress.getLoopbackAddress(), 0, 0, null, false);
    return new ServerSettings(listening, roots, List.of(), List.of(), ServerLimits.DEFAULTS);
  }

  public ServerSettings with(Listening value) {
    return new ServerSettings(value, roots, hostNames, origins, limits);
  }

  public ServerSettings with(ServerLimits value) {
    return new ServerSettings(listening, roots, hostNames, origins, value);
  }
}
