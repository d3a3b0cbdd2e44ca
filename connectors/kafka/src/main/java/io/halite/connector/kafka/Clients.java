package io.halite.connector.kafka;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import io.halite.engine.exec.Execution;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.storage.ingest.StreamOptions;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Makes Kafka's clients for one location, and words their failures. */
final class Clients {
  private static final String BROKER = "(?:[\\w.-]+|\\[[0-9a-fA-F:.]+]):[0-9]{1,5}";
  private static final Pattern LOCATION =
      Pattern.compile("(?:kafka://)?(" + BROKER + "(?:," + BROKER + "){0,99})/([\\w.-]{1,249})");

  private final String location;
  private final String topic;
  private final StreamOptions options;
  private final Map<String, Object> settings = new HashMap<>();

  Clients(String location, StreamOptions options) {
    Matcher parts = LOCATION.matcher(location);
    if (!parts.matches()) {
      // It is not repeated, since it may hold a password.
      throw ErrorCode.INVALID_ARGUMENT.error(
          "a KAFKA location is 'host:port/topic', with commas between several brokers;"
              + " credentials come from the variables that config_env names");
    }
    this.location = location;
    this.options = options;
    topic = parts.group(2);
    int timeout = (int) options.timeout().toMillis();
    settings.put(CommonClientConfigs.CLIENT_ID_CONFIG, "halite");
    settings.put(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, false);
    // Clients with one id would otherwise contend for its names in JMX.
    settings.put(CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG, "");
    settings.put(CommonClientConfigs.RECEIVE_BUFFER_CONFIG, -1);
    if (options.configPrefix() != null) {
      addEnvironment(options.configPrefix() + "_");
    }
    settings.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, parts.group(1));
    settings.put(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, timeout);
    settings.put(CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG, timeout);
  }

  String location() {
    return location;
  }

  String topic() {
    return topic;
  }

  Duration timeout() {
    return options.timeout();
  }

  Admin newAdmin() {
    return create(() -> Admin.create(settings));
  }

  Consumer<byte[], byte[]> newConsumer(Map<String, Object> tuning) {
    Map<String, Object> all = new HashMap<>(settings);
    all.putAll(tuning);
    all.putIfAbsent(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, Execution.DEFAULT_BATCH_SIZE);
    all.putIfAbsent(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 16 << 20);
    all.putIfAbsent(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 200);
    // Counting each event once rests on these, so the environment has no say in them.
    all.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    all.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
    all.put(ConsumerConfig.CHECK_CRCS_CONFIG, true);
    all.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    all.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    all.remove(ConsumerConfig.GROUP_ID_CONFIG);
    return create(
        () -> new KafkaConsumer<>(all, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
  }

  /** With no cause, in which a client could have put anything. */
  HaliteException failure(Throwable cause) {
    if (cause instanceof UnknownTopicOrPartitionException) {
      return ErrorCode.UNDEFINED_OBJECT.error("the Kafka topic " + location + " does not exist");
    }
    return unavailable(
        cause instanceof TimeoutException
            ? "no broker answered within " + options.timeout().toSeconds() + " s"
            : String.valueOf(cause.getMessage()));
  }

  HaliteException unavailable(String reason) {
    return ErrorCode.SOURCE_UNAVAILABLE.error(
        "cannot read the Kafka topic " + location + ": " + reason);
  }

  /** PREFIX_SASL_MECHANISM sets sasl.mechanism. */
  private void addEnvironment(String prefix) {
    Map<String, String> found = new HashMap<>();
    System.getenv()
        .forEach(
            (name, value) -> {
              if (name.startsWith(prefix)) {
                found.put(
                    Ascii.toLowerCase(name.substring(prefix.length())).replace('_', '.'), value);
              }
            });
    if (found.isEmpty()) {
      throw unavailable("no environment variable starts with " + prefix);
    }
    settings.putAll(found);
  }

  /** Kafka finds its own classes through the thread's loader. */
  private <T> T create(Supplier<T> client) {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(Clients.class.getClassLoader());
    try {
      return client.get();
    } catch (KafkaException e) {
      Throwable root = Throwables.getRootCause(e);
      // The parser of a login's settings quotes the words that it stumbles on.
      boolean mayQuote =
          settings.containsKey(SaslConfigs.SASL_JAAS_CONFIG) && !(root instanceof ConfigException);
      throw mayQuote
          ? unavailable("the settings in " + options.configPrefix() + "_* are not valid")
          : failure(root);
    } finally {
      thread.setContextClassLoader(before);
    }
  }
}
