package io.halite.spark;

import io.halite.error.ErrorCode;
import io.halite.storage.connector.Connectors;
import io.halite.storage.connector.Libraries;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.spark.SparkFiles;
import org.apache.spark.api.java.JavaSparkContext;

/** Gives executors the very classes that the driver runs, so that nothing is installed on them. */
final class TaskJars {
  private final JavaSparkContext context;
  private final Set<Path> shipped = new HashSet<>();
  private int connectors = -1;

  TaskJars(JavaSparkContext context) {
    this.context = context;
  }

  /** Adds those that the application lacks. Connectors are loaded as statements need them. */
  synchronized void ship() {
    int used = Connectors.used().size();
    if (context.isLocal() || used == connectors) {
      return;
    }
    try {
      for (Path entry : classPath()) {
        if (!shipped.contains(entry)) {
          context.addJar((Files.isDirectory(entry) ? zip(entry) : entry).toUri().toString());
          shipped.add(entry);
        }
      }
      connectors = used;
    } catch (IOException e) {
      throw ErrorCode.IO_ERROR.error("cannot send Halite's classes to Spark: " + e, e);
    }
  }

  /** The jars and folders of Halite's modules and connectors, and of the libraries they run on. */
  private static Set<Path> classPath() throws IOException {
    Set<Path> entries = new LinkedHashSet<>();
    for (URL found : Collections.list(TaskJars.class.getClassLoader().getResources("io/halite"))) {
      entries.add(
          found.openConnection() instanceof JarURLConnection inJar
              ? path(inJar.getJarFileURL())
              : path(found).resolve("../..").normalize());
    }
    List<Class<?>> members = new ArrayList<>(Libraries.ofOperators());
    Connectors.used().forEach(connector -> members.addAll(connector.libraries()));
    for (Class<?> member : members) {
      entries.add(path(member.getProtectionDomain().getCodeSource().getLocation()));
    }
    return entries;
  }

  private static Path path(URL url) throws IOException {
    try {
      return Path.of(url.toURI());
    } catch (URISyntaxException e) {
      throw new IOException(e);
    }
  }

  /** Into the application's own folder, which Spark removes when it stops. */
  private static Path zip(Path folder) throws IOException {
    Path jar = Files.createTempFile(Path.of(SparkFiles.getRootDirectory()), "halite-", ".jar");
    try (ZipOutputStream output =
            new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)));
        Stream<Path> walk = Files.walk(folder)) {
      output.setLevel(Deflater.NO_COMPRESSION);
      for (Path file : walk.filter(Files::isRegularFile).toList()) {
        String name = folder.relativize(file).toString().replace(File.separatorChar, '/');
        output.putNextEntry(new ZipEntry(name));
        Files.copy(file, output);
      }
    }
    return jar;
  }
}
