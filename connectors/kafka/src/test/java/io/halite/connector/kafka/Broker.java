package io.halite.connector.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.halite.testing.Child;
import io.halite.testing.Client;
import io.halite.testing.Loopback;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import kafka.Kafka;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A KRaft broker in a JVM of its own, which ends with the one that started it. */
final class Broker implements AutoCloseable {
  static final String PASSWORD = "open-sesame";
  private static final String SETTINGS =
      """
      process.roles=broker,controller
      node.id=1
      log.dirs=%s
      listeners=PLAINTEXT://127.0.0.1:%s,SASL_PLAINTEXT://127.0.0.1:%s,CONTROLLER://127.0.0.1:%4$s
      controller.quorum.voters=1@127.0.0.1:%4$s
      controller.listener.names=CONTROLLER
      listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
      sasl.enabled.mechanisms=PLAIN
      listener.name.sasl_plaintext.plain.sasl.jaas.config=\
      org.apache.kafka.common.security.plain.PlainLoginModule required user_reader="%5$s";
      auto.create.topics.enable=false
      offsets.topic.replication.factor=1
      transaction.state.log.replication.factor=1
      transaction.state.log.min.isr=1
      transaction.state.log.num.partitions=1
      log.cleaner.backoff.ms=100
      log.cleaner.dedupe.buffer.size=2097152
      """;

  private static Broker shared;

  private final Path folder = Files.createTempDirectory("halite-kafka");
  private final int port = Loopback.freePort();
  private final int loginPort = Loopback.freePort();
  private final String[] jvmOptions;
  private Process process;
  private Admin admin;

  Broker(String... jvmOptions) throws Exception {
    this.jvmOptions = jvmOptions;
    Files.writeString(
        folder.resolve("server.properties"),
        SETTINGS.formatted(folder.resolve("logs"), port, loginPort, Loopback.freePort(), PASSWORD));
    start();
  }

  /** One for all the tests of a JVM. */
  static synchronized Broker shared() throws Exception {
    if (shared == null) {
      shared = new Broker("-Xmx512m");
      Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
    }
    return shared;
  }

  String address() {
    return Loopback.HOST + ":" + port;
  }

  /** Where {@code reader} can log in with {@link #PASSWORD}. */
  String loginAddress() {
    return Loopback.HOST + ":" + loginPort;
  }

  /** The file in which a partition's first records are. */
  Path segment(String topic, int partition) {
    return folder.resolve("logs/%s-%s/%020d.log".formatted(topic, partition, 0));
  }

  Admin admin() {
    return admin;
  }

  void createTopic(String name, int partitions, Map<String, String> settings) throws Exception {
    admin
        .createTopics(List.of(new NewTopic(name, partitions, (short) 1).configs(settings)))
        .all()
        .get();
    awaitPartition(name, partitions - 1);
  }

  void awaitPartition(String topic, int partition) throws Exception {
    Client.await(
        () -> {
          try {
            admin
                .listOffsets(Map.of(new TopicPartition(topic, partition), OffsetSpec.latest()))
                .all()
                .get();
            return true;
          } catch (ExecutionException notYet) {
            return false;
          }
        });
  }

  Producer<byte[], byte[]> newProducer(Map<String, Object> more) {
    Map<String, Object> settings = new HashMap<>(more);
    settings.put("bootstrap.servers", address());
    return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }

  static ProducerRecord<byte[], byte[]> event(
      String topic, int partition, String key, String value) {
    return new ProducerRecord<>(
        topic,
        partition,
        key == null ? null : key.getBytes(UTF_8),
        value == null ? null : value.getBytes(UTF_8));
  }

  void start() throws Exception {
    Path output = folder.resolve("output");
    ProcessBuilder java = Child.java(Broker.class, jvmOptions).redirectOutput(output.toFile());
    java.command().add(folder.resolve("server.properties").toString());
    process = java.start();
    Client.await(
        () -> {
          if (!process.isAlive()) {
            throw new AssertionError(Files.readString(output));
          }
          try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
          } catch (IOException starting) {
            return false;
          }
        });
    admin = Admin.create(Map.of("bootstrap.servers", address()));
    Client.await(() -> !admin.describeCluster().nodes().get().isEmpty());
  }

  void stop() {
    admin.close();
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    stop();
    try {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Halting cannot fail.
  public static void main(String[] arguments) {
    ProcessHandle.current()
        .parent()
        .orElseThrow()
        .onExit()
        .thenRun(() -> Runtime.getRuntime().halt(0));
    String cluster = new Uuid(1L << 60, 1).toString();
    StorageTool.execute(
        new String[] {"format", "--ignore-formatted", "-t", cluster, "-c", arguments[0]},
        System.out);
    Kafka.main(arguments);
  }
}
