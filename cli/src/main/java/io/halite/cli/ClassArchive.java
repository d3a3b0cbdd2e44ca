package io.halite.cli;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Prepares class-data sharing for the halite script: the JVM then maps classes that are already
 * parsed and verified. It only shares classes from jars, so the checkout's are packed first.
 */
public final class ClassArchive {
  private static final Pattern SIGNATURE = Pattern.compile("META-INF/[^/]+\\.(SF|DSA|RSA|EC)");

  private ClassArchive() {}

  /**
   * Fills the folder in the argument with {@code classes.jsa} for this JVM and class path, and last
   * with {@code classpath}, which the archive is valid for.
   */
  public static void main(String[] args) throws IOException, InterruptedException {
    Path folder = Path.of(args[0]).toAbsolutePath();
    if (Files.exists(folder)) {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    Path scratch = Files.createDirectories(folder.resolve("scratch"));
    String classPath = packed(System.getProperty("java.class.path"), folder);
    Path classList = scratch.resolve("classes.txt");
    boolean isArchived =
        java(
                scratch,
                "-XX:DumpLoadedClassList=" + classList,
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath,
                Rehearsal.class.getName())
            && java(
                scratch,
                "-Xshare:dump",
                // Only with this collector does Java 17 archive objects too, such as its modules.
                "-XX:+UseG1GC",
                "-XX:SharedClassListFile=" + classList,
                "-XX:SharedArchiveFile=" + folder.resolve("classes.jsa"),
                "-cp",
                classPath);
    if (!isArchived) {
      Files.deleteIfExists(folder.resolve("classes.jsa"));
      System.err.println("halite: starts will be slower, for the reason in " + log(scratch));
    }
    Files.move(
        Files.writeString(scratch.resolve("classpath"), classPath),
        folder.resolve("classpath"),
        ATOMIC_MOVE);
    MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  /** The class path with a jar in place of each folder. */
  private static String packed(String classPath, Path folder) throws IOException {
    List<String> jars = new ArrayList<>();
    for (String entry : Splitter.on(File.pathSeparatorChar).split(classPath)) {
      String jar = folder.resolve(jars.size() + ".jar").toString();
      if (Files.isDirectory(Path.of(entry))) {
        ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
        if (tool.run(System.err, System.err, "-c0f", jar, "-C", entry, ".") != 0) {
          throw new IOException("Cannot write " + jar);
        }
        jars.add(jar);
      } else if (Files.exists(Path.of(entry))) {
        jars.add(unsigned(entry, jar));
      }
    }
    return String.join(File.pathSeparator, jars);
  }

  /**
   * The jar, or else a copy with no signature. The JVM shares no class of a signed jar, such as
   * Janino's, and loads all its cryptography at each start to check one.
   */
  private static String unsigned(String jar, String copy) throws IOException {
    List<String> signatures;
    try (ZipFile zip = new ZipFile(jar)) {
      signatures =
          zip.stream().map(ZipEntry::getName).filter(SIGNATURE.asMatchPredicate()).toList();
    }
    if (signatures.isEmpty()) {
      return jar;
    }
    try (FileSystem entries =
        FileSystems.newFileSystem(Files.write(Path.of(copy), Files.readAllBytes(Path.of(jar))))) {
      for (String signature : signatures) {
        Files.delete(entries.getPath(signature));
      }
    }
    return copy;
  }

  private static boolean java(Path scratch, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(arguments));
    command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
    return new ProcessBuilder(command)
            .directory(scratch.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log(scratch).toFile())
            .start()
            .waitFor()
        == 0;
  }

  private static Path log(Path scratch) {
    return scratch.resolveSibling("log");
  }
}
