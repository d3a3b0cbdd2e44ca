package io.halite.spark;

import io.halite.cluster.ClusterSettings;
import io.halite.error.ErrorCode;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Option;

/** Owns a SparkContext, or borrows the one that the host program has, while anyone uses it. */
final class Application {
  private static final String STANDALONE = "spark://";
  private static final int CONNECT_MILLIS = 5000;

  private static final Map<String, String> DEFAULTS =
      Map.of(
          "spark.app.name", "Halite",
          "spark.speculation", "true",
          // A library opens no web page unasked.
          "spark.ui.enabled", "false",
          "spark.ui.showConsoleProgress", "false",
          // Tasks use the driver's versions of Halite's libraries, whichever Spark has.
          "spark.executor.userClassPathFirst", "true");

  private final JavaSparkContext context;
  private final boolean owned;
  private final TaskJars jars;
  private int uses;

  private Application(SparkContext context, boolean owned) {
    this.context = JavaSparkContext.fromSparkContext(context);
    this.owned = owned;
    jars = new TaskJars(this.context);
  }

  static Application start(Map<String, String> properties) {
    Option<SparkContext> hosts = SparkContext$.MODULE$.getActive();
    if (hosts.isDefined() && !hosts.get().isStopped()) {
      properties.forEach((key, value) -> requireSame(hosts.get().getConf(), key, value));
      return new Application(hosts.get(), /* owned= */ false);
    }
    SparkConf conf = new SparkConf();
    properties.forEach(conf::set);
    DEFAULTS.forEach(conf::setIfMissing);
    if (!conf.contains(ClusterSettings.MASTER)) {
      throw ErrorCode.WRONG_STATE.error(
          "engine = 'spark' needs a master: SET spark.master = 'spark://host:7077', or run under"
              + " spark-submit");
    }
    String master = conf.get(ClusterSettings.MASTER);
    if (master.startsWith(STANDALONE)) {
      requireListening(master);
    }
    try {
      return new Application(new SparkContext(conf), /* owned= */ true);
    } catch (Exception e) {
      // Scala throws checked exceptions undeclared.
      throw ErrorCode.CONNECTION_FAILED.error(
          "cannot start a Spark application on " + master + ": " + e.getMessage(), e);
    }
  }

  private static void requireSame(SparkConf running, String key, String value) {
    if (!value.equals(running.get(key, null))) {
      throw ErrorCode.WRONG_STATE.error(
          "this program already runs a SparkContext, whose " + key + " cannot be changed");
    }
  }

  /** Spark itself would try for a minute, and then stop without giving the reason. */
  private static void requireListening(String master) {
    String reason = "";
    for (String address : master.substring(STANDALONE.length()).split(",", -1)) {
      try (Socket socket = new Socket()) {
        URI uri = URI.create(STANDALONE + address);
        socket.connect(new InetSocketAddress(uri.getHost(), uri.getPort()), CONNECT_MILLIS);
        return;
      } catch (IllegalArgumentException e) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "spark.master must be like 'spark://host:7077', not '" + master + "'", e);
      } catch (IOException e) {
        reason = e.toString();
      }
    }
    throw ErrorCode.CONNECTION_FAILED.error("no Spark master answers at " + master + ": " + reason);
  }

  /** Its next job has the classes of every connector that has been used. */
  JavaSparkContext context() {
    if (!hasEnded()) {
      jars.ship();
    }
    return context;
  }

  void retain() {
    uses++;
  }

  void release() {
    if (--uses == 0 && owned) {
      context.stop();
    }
  }

  boolean isUsed() {
    return uses > 0;
  }

  /** A master that has gone, or has removed the application, stops it too. */
  boolean hasEnded() {
    return context.sc().isStopped();
  }
}
