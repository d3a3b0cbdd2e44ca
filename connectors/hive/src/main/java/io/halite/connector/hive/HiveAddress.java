package io.halite.connector.hive;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import java.util.List;

/**
 * {@code thrift://host:port[,host:port…][/database[/table]]}.
 *
 * @param servers the same metastore's, in the order to try them
 * @param names what follows them
 */
record HiveAddress(String metastore, List<HostAndPort> servers, List<String> names) {
  private static final String SCHEME = "thrift://";
  private static final int DEFAULT_PORT = 9083;

  static HiveAddress ofDatabase(String url) {
    return parse(url, 0, 1, "/database");
  }

  static HiveAddress ofTable(String url) {
    return parse(url, 2, 2, "/database/table");
  }

  private static HiveAddress parse(String url, int fewestNames, int mostNames, String form) {
    // Hive's own list of servers repeats the scheme.
    List<String> parts = Splitter.on('/').omitEmptyStrings().splitToList(url.replace(SCHEME, ""));
    int names = parts.size() - 1;
    if (!url.startsWith(SCHEME) || names < fewestNames || names > mostNames) {
      throw invalid(url, form);
    }
    try {
      return new HiveAddress(
          SCHEME + parts.get(0),
          Splitter.on(',')
              .splitToStream(parts.get(0))
              .map(server -> HostAndPort.fromString(server).withDefaultPort(DEFAULT_PORT))
              .toList(),
          parts.subList(1, parts.size()));
    } catch (IllegalArgumentException e) {
      throw invalid(url, form);
    }
  }

  private static HaliteException invalid(String url, String form) {
    return ErrorCode.INVALID_ARGUMENT.error(
        "the address in Hive must be " + SCHEME + "host:port" + form + ", not '" + url + "'");
  }
}
