package io.halite.server.core;

import io.halite.error.ErrorCode;
import java.time.Duration;

/**
 * What clients may take of a server.
 *
 * @param requestBytes of one HTTP body or protocol message
 * @param connections open sessions, over all protocols
 * @param concurrentQueries statements that the engine works on at once; the rest wait in order
 * @param queueTime how long a new statement waits for its turn
 * @param queryTime the engine's time on one statement, without the time that its reader takes
 * @param idleTime after which a silent connection is closed
 * @param drainTime how long a server that is stopping waits for its statements
 */
public record ServerLimits(
    int requestBytes,
    int connections,
    int concurrentQueries,
    Duration queueTime,
    Duration queryTime,
    Duration idleTime,
    Duration drainTime) {
  /** Open statements, prepared or with rows left to read, on one connection. */
  public static final int STATEMENTS_PER_CONNECTION = 1000;

  public static final ServerLimits DEFAULTS =
      new ServerLimits(
          16 << 20,
          500,
          32,
          Duration.ofSeconds(30),
          Duration.ofMinutes(10),
          Duration.ofMinutes(30),
          Duration.ofSeconds(30));

  public ServerLimits {
    checkPositive("request size", requestBytes);
    checkPositive("connections", connections);
    checkPositive("concurrent queries", concurrentQueries);
    checkPositive("queue time", queueTime.toMillis());
    checkPositive("query time", queryTime.toMillis());
    checkPositive("idle time", idleTime.toMillis());
    checkPositive("drain time", drainTime.toMillis());
  }

  private static void checkPositive(String what, long limit) {
    if (limit <= 0) {
      throw ErrorCode.INVALID_ARGUMENT.error("The limit on " + what + " must be more than 0");
    }
  }

  public ServerLimits withConnections(int most, Duration idle) {
    return new ServerLimits(
        requestBytes, most, concurrentQueries, queueTime, queryTime, idle, drainTime);
  }

  public ServerLimits withQueries(int most, Duration queue, Duration time) {
    return new ServerLimits(requestBytes, connections, most, queue, time, idleTime, drainTime);
  }
}
