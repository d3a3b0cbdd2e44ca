package io.halite.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Ordering;
import com.google.common.io.MoreFiles;
import io.halite.error.ErrorCode;
import io.halite.storage.connector.Connectors;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;

/** Loads a connector's jars when a statement first needs it. In a checkout it compiles them too. */
public final class ConnectorInstaller implements Connectors.Installer {
  /** Set by the halite script to its own folder. */
  private static final String HOME = "halite.home";

  /** One for all connectors, since they share libraries. */
  private static final Jars JARS = new Jars();

  private static final class Jars extends URLClassLoader {
    Jars() {
      super(new URL[0], ConnectorInstaller.class.getClassLoader());
    }

    void add(Path jar) throws IOException {
      addURL(jar.toUri().toURL());
    }

    void addJarsIn(Path folder) throws IOException {
      for (Path file : Ordering.natural().sortedCopy(MoreFiles.listFiles(folder))) {
        if (file.toString().endsWith(".jar")) {
          add(file);
        }
      }
    }
  }

  /** Hadoop and Kafka find their parts through a thread's loader, which new threads inherit. */
  static void prepareThread() {
    Thread.currentThread().setContextClassLoader(JARS);
  }

  @Override
  public ClassLoader install(String name) {
    try {
      Path program =
          Path.of(Main.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      String checkout = System.getProperty(HOME);
      if (program.endsWith("halite.jar")) {
        addReleased(program.resolveSibling("connectors"), name);
      } else if (checkout != null) {
        addCompiled(Path.of(checkout), name);
      }
      return JARS;
    } catch (IOException | URISyntaxException e) {
      throw ErrorCode.IO_ERROR.error("the " + name + " connector could not be loaded: " + e, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw ErrorCode.CANCELLED.error("interrupted while compiling the " + name + " connector", e);
    }
  }

  /** Spark's connector lies apart, since it is of no use without Spark's own jars. */
  private static void addReleased(Path connectors, String name) throws IOException {
    if (name.equals("spark")) {
      String spark = System.getenv("SPARK_HOME");
      if (spark == null || !Files.isDirectory(Path.of(spark, "jars"))) {
        throw ErrorCode.NOT_SUPPORTED.error(
            "the Spark engine needs Spark's jars: set SPARK_HOME to the folder that Spark is installed in");
      }
      JARS.addJarsIn(connectors.resolve(name));
      JARS.addJarsIn(Path.of(spark, "jars"));
    } else {
      JARS.addJarsIn(connectors);
    }
    String hadoopSettings = System.getenv("HADOOP_CONF_DIR");
    if (!Strings.isNullOrEmpty(hadoopSettings)) {
      JARS.add(Path.of(hadoopSettings));
    }
  }

  private static void addCompiled(Path checkout, String name)
      throws IOException, InterruptedException {
    Process script =
        new ProcessBuilder(checkout.resolve("connectors/classpath").toString(), name)
            .redirectError(Redirect.INHERIT)
            .start();
    String classPath = new String(script.getInputStream().readAllBytes(), UTF_8).strip();
    if (script.waitFor() != 0) {
      throw ErrorCode.IO_ERROR.error(
          "the " + name + " connector could not be compiled; the halite command has printed why");
    }
    for (String entry : Splitter.on(File.pathSeparatorChar).split(classPath)) {
      JARS.add(Path.of(entry));
    }
  }
}
