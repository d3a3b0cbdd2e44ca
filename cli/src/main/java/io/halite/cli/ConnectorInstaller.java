package io.halite.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import io.halite.error.ErrorCode;
import io.halite.storage.connector.Connectors;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

/** Compiles a connector of the checkout, and loads its jars, when a statement first needs it. */
public final class ConnectorInstaller implements Connectors.Installer {
  /** Set by the halite script to the checkout's root. */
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
  }

  /** Hadoop and Kafka find their parts through a thread's loader, which new threads inherit. */
  static void prepareThread() {
    Thread.currentThread().setContextClassLoader(JARS);
  }

  @Override
  public ClassLoader install(String name) {
    String home = System.getProperty(HOME);
    if (home == null) {
      return JARS;
    }
    String failed = "the " + name + " connector could not be compiled";
    try {
      Process script =
          new ProcessBuilder(Path.of(home, "connectors", "classpath").toString(), name)
              .redirectError(Redirect.INHERIT)
              .start();
      String classPath = new String(script.getInputStream().readAllBytes(), UTF_8).strip();
      if (script.waitFor() != 0) {
        throw ErrorCode.IO_ERROR.error(failed + "; the halite command has printed why");
      }
      for (String entry : Splitter.on(File.pathSeparatorChar).split(classPath)) {
        JARS.add(Path.of(entry));
      }
      return JARS;
    } catch (IOException e) {
      throw ErrorCode.IO_ERROR.error(failed + ": " + e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw ErrorCode.CANCELLED.error(failed + ": interrupted", e);
    }
  }
}
