package io.halite.jdbc;

import io.halite.cluster.ClusterSettings;
import io.halite.error.ErrorCode;
import io.halite.remote.RemoteBackend;
import io.halite.remote.ServerAddress;
import io.halite.session.Backend;
import io.halite.session.Session;
import io.halite.session.settings.Setting;
import io.halite.table.Names;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.ConnectStringParser;
import org.apache.calcite.avatica.DriverVersion;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.UnregisteredDriver;
import org.jspecify.annotations.Nullable;

/** Serves {@code jdbc:halite:<folder>[;key=value…]} and {@code jdbc:halite://host:port[;…]}. */
public final class HaliteDriver extends UnregisteredDriver {
  static final String PREFIX = "jdbc:halite:";

  /** Tools send these whether or not the database has accounts. */
  private static final List<String> CREDENTIALS = List.of("user", "password");

  private static final HaliteDriver INSTANCE = new HaliteDriver();

  static {
    INSTANCE.register();
  }

  /** A connection that owns the session. */
  public static HaliteConnection connect(Session session) {
    return new HaliteConnection(
        INSTANCE, INSTANCE.factory, PREFIX + session.folder(), new LocalBackend(session));
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties info) throws SQLException {
    return acceptsURL(url) ? factory.newConnection(this, factory, url, info) : null;
  }

  /**
   * An unknown key in the URL is a mistake. One in the properties is not, since tools put their own
   * there.
   */
  static Backend open(String url, @Nullable Properties info) throws SQLException {
    String[] parts = url.substring(PREFIX.length()).split(";", 2);
    boolean remote = parts[0].startsWith("//");
    List<String> loginKeys = remote ? ServerAddress.KEYS : CREDENTIALS;
    Map<String, String> settings = new LinkedHashMap<>();
    Map<String, String> login = new HashMap<>();
    if (info != null) {
      for (String key : info.stringPropertyNames()) {
        Setting.find(key).ifPresent(known -> settings.put(known.key(), info.getProperty(key)));
        if (!remote && ClusterSettings.isKey(key)) {
          settings.put(key, info.getProperty(key));
        }
        if (loginKeys.contains(key)) {
          login.put(key, info.getProperty(key));
        }
      }
    }
    Properties inUrl = parse(parts.length > 1 ? parts[1] : "");
    for (String key : inUrl.stringPropertyNames()) {
      if (loginKeys.contains(Names.fold(key))) {
        login.put(Names.fold(key), inUrl.getProperty(key));
      } else {
        settings.put(key, inUrl.getProperty(key));
      }
    }
    if (remote) {
      return SqlErrors.call(() -> new RemoteBackend(parts[0], login, settings));
    }
    Path folder = folder(parts[0]);
    return SqlErrors.call(
        () -> {
          try (Session owner = Session.open(folder, settings)) {
            return new LocalBackend(owner.logIn(login.get("user"), login.get("password")));
          }
        });
  }

  private static Properties parse(String pairs) throws SQLException {
    try {
      return ConnectStringParser.parse(pairs);
    } catch (SQLException malformed) {
      throw SqlErrors.of(
          ErrorCode.INVALID_ARGUMENT.error(
              "The URL's settings must be key=value pairs between semicolons: "
                  + malformed.getMessage(),
              malformed));
    }
  }

  private static Path folder(String text) throws SQLException {
    if (text.isBlank()) {
      throw SqlErrors.of(
          ErrorCode.INVALID_ARGUMENT, "The URL names no folder. Write " + PREFIX + "<folder>");
    }
    try {
      return Path.of(text);
    } catch (InvalidPathException invalid) {
      throw SqlErrors.of(
          ErrorCode.INVALID_ARGUMENT.error(
              "The URL's folder is not a path: " + invalid.getMessage(), invalid));
    }
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties info) {
    return Arrays.stream(Setting.values())
        .map(
            setting -> {
              String value = info == null ? null : info.getProperty(setting.key());
              DriverPropertyInfo property = new DriverPropertyInfo(setting.key(), value);
              property.description = setting.description();
              return property;
            })
        .toArray(DriverPropertyInfo[]::new);
  }

  @Override
  protected String getConnectStringPrefix() {
    return PREFIX;
  }

  @Override
  protected AvaticaFactory createFactory() {
    return new HaliteFactory();
  }

  @Override
  protected DriverVersion createDriverVersion() {
    return DriverVersion.load(
        HaliteDriver.class,
        "io/halite/jdbc/version.properties",
        "Halite JDBC Driver",
        "unknown",
        "Halite",
        "unknown");
  }

  @Override
  public Meta createMeta(AvaticaConnection connection) {
    return new HaliteMeta((HaliteConnection) connection);
  }
}
