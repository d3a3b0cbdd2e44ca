package io.halite.cli;

import io.halite.sample.Resources;
import java.io.InputStream;
import java.nio.file.Path;
import sqlline.SqlLine;

/** Does in the working directory what users often do, so that the JVM lists the classes for it. */
public final class Rehearsal {
  private Rehearsal() {}

  public static void main(String[] args) {
    ConnectorInstaller.prepareThread();
    System.setProperty(SqlLine.SQLLINE_BASE_DIR, Path.of("sqlline").toAbsolutePath().toString());
    WarmUp.start();
    System.exit(
        run(
            new Console(InputStream.nullInputStream(), System.out, System.err, false),
            Path.of("")));
  }

  /** The second command opens what the first has stored. */
  static int run(Console console, Path folder) {
    String database = folder.resolve("warehouse").toString();
    String files = folder.toAbsolutePath().toString().replace("'", "''");
    String build = Resources.text(Rehearsal.class, "rehearse-build.sql").replace("$folder", files);
    String queries = Resources.text(Rehearsal.class, "rehearse-queries.sql");
    return Math.max(
        Main.run(console, "sql", database, "--format", "csv", "-e", build),
        Main.run(console, "sql", database, "-e", queries));
  }
}
