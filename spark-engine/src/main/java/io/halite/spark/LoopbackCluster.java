package io.halite.spark;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.launcher.JavaModuleOptions;

/**
 * A standalone master and worker processes on this machine, for tests and measurements. Each has a
 * loopback address of its own, which is also its host name, so Spark takes them for machines.
 */
public final class LoopbackCluster implements AutoCloseable {
  private static final String MASTER_HOST = "127.0.0.1";
  private static final Duration START = Duration.ofMinutes(2);

  /** What no installation of Spark has. Tasks that need one must be sent it. */
  private static final Pattern NOT_SPARKS =
      Pattern.compile("(halite|calcite|avatica|caffeine|re2j|fastcsv|dec|duckdb|iceberg)[-_].*");

  private final Path folder;
  private final String workerMemory;
  private final int port;
  private final Process master;
  private final Map<Integer, Process> workers = new ConcurrentHashMap<>();
  private final Thread atExit = new Thread(this::stop);

  /** Starts workers of one core each, with Spark's jars from this JVM's class path. */
  public LoopbackCluster(Path folder, int workerCount, String workerMemory)
      throws IOException, InterruptedException {
    this.folder = folder.toAbsolutePath();
    this.workerMemory = workerMemory;
    Path jars = Files.createDirectories(home().resolve("jars"));
    Files.createFile(home().resolve("RELEASE"));
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      Path jar = Path.of(entry).toAbsolutePath();
      if (Files.isRegularFile(jar) && !NOT_SPARKS.matcher(jar.getFileName().toString()).matches()) {
        Files.createSymbolicLink(jars.resolve(jar.getFileName()), jar);
      }
    }
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    master = daemon("master.Master", MASTER_HOST, "--port", Integer.toString(port));
    Runtime.getRuntime().addShutdownHook(atExit);
    awaitMaster();
    for (int number = 0; number < workerCount; number++) {
      startWorker(number);
    }
  }

  /** What SPARK_HOME would name. */
  public Path home() {
    return folder.resolve("spark");
  }

  public String masterUrl() {
    return "spark://" + MASTER_HOST + ":" + port;
  }

  /** What a driver needs, to take every worker and to listen on loopback only. */
  public Map<String, String> settings() {
    return Map.of(
        "spark.master", masterUrl(),
        "spark.driver.host", MASTER_HOST,
        "spark.driver.bindAddress", MASTER_HOST,
        "spark.executor.memory", workerMemory);
  }

  /** Workers are numbered from zero. */
  public static String host(int worker) {
    return "127.0.0." + (worker + 2);
  }

  public void startWorker(int number) throws IOException {
    String work = folder.resolve("work-" + number).toString();
    workers.put(
        number,
        daemon(
            "worker.Worker",
            host(number),
            "--cores",
            "1",
            "--memory",
            workerMemory,
            "--work-dir",
            work,
            masterUrl()));
  }

  /** Ends a worker and its executors without warning, as a power cut would. */
  public void killWorker(int number) {
    Process worker = workers.remove(number);
    if (worker != null) {
      kill(worker);
    }
  }

  /** A JVM on Spark's jars alone, which writes to a log in the cluster's folder. */
  public ProcessBuilder java(String host, String mainClass, List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
    // They only pass messages, so quick starts matter more than quick code.
    command.addAll(List.of("-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.add("-Dspark.master.rest.enabled=false");
    command.addAll(List.of("-cp", home().resolve("jars") + File.separator + "*", mainClass));
    command.addAll(arguments);
    Map<String, String> environment = new HashMap<>();
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("SPARK_HOME", home().toString());
    environment.put("SPARK_SCALA_VERSION", "2.13");
    environment.put("SPARK_LOCAL_IP", host);
    environment.put("SPARK_LOCAL_HOSTNAME", host);
    environment.put("SPARK_LOCAL_DIRS", folder.resolve("local-" + host).toString());
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().putAll(environment);
    return builder
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve(host + ".log").toFile()));
  }

  /** A daemon's web page cannot be turned off, so it takes any port of its loopback address. */
  private Process daemon(String name, String host, String... arguments) throws IOException {
    List<String> all =
        Stream.concat(Stream.of("--host", host, "--webui-port", "0"), Stream.of(arguments))
            .toList();
    return java(host, "org.apache.spark.deploy." + name, all).start();
  }

  private void awaitMaster() throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(START);
    while (true) {
      try (Socket socket = new Socket()) {
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        return;
      } catch (IOException refused) {
        if (!master.isAlive() || Instant.now().isAfter(deadline)) {
          close();
          String log = Files.readString(folder.resolve(MASTER_HOST + ".log"));
          throw new IOException("Spark's master did not start: " + log, refused);
        }
        Thread.sleep(100);
      }
    }
  }

  private static void kill(Process process) {
    List<ProcessHandle> executors = process.descendants().toList();
    process.destroyForcibly();
    executors.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }

  private void stop() {
    List.copyOf(workers.keySet()).forEach(this::killWorker);
    kill(master);
  }

  @Override
  public void close() {
    stop();
    Runtime.getRuntime().removeShutdownHook(atExit);
  }
}
