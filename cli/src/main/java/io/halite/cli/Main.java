package io.halite.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.halite.jdbc.HaliteDriver;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.lang.reflect.Field;
import java.nio.file.Path;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import sqlline.SqlLine;

/** The entry point. It exits with 0 on success, 1 on a failure, and 2 on a wrong command line. */
@Command(
    name = "halite",
    description = "Answers aggregate SQL over Parquet and CSV files from precomputed cubes.",
    versionProvider = Main.Version.class,
    footer = {"", "To time Halite beside DuckDB, see in a checkout: ./halite benchmark --help"})
public final class Main {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "Halite "
            + new HaliteDriver().getDriverVersion().versionString
            + " on Java "
            + Runtime.version()
      };
    }
  }

  private Main() {}

  @SuppressWarnings("SystemConsoleNull") // Console.isTerminal is not in Java 17.
  public static void main(String[] args) {
    allowUnsafe();
    ConnectorInstaller.prepareThread();
    if (args.length > 0 && args[0].equals("sql")) {
      WarmUp.start();
    }
    // History and sqlline.properties are kept apart from those of the user's other databases.
    System.getProperties()
        .putIfAbsent(
            SqlLine.SQLLINE_BASE_DIR,
            Path.of(System.getProperty("user.home"), ".halite").toString());
    PrintStream out = new PrintStream(System.out, true, UTF_8);
    PrintStream err = new PrintStream(System.err, true, UTF_8);
    System.exit(run(new Console(System.in, out, err, System.console() != null), args));
  }

  /**
   * Since Java 24 the JVM warns once that Arrow and others use Unsafe, which a user of this command
   * can do nothing about. The option that allows it has no form in a jar's manifest.
   */
  private static void allowUnsafe() {
    try {
      Field warned = Class.forName("sun.misc.Unsafe").getDeclaredField("memoryAccessWarned");
      warned.setAccessible(true);
      warned.setBoolean(null, true);
    } catch (ReflectiveOperationException doesNotWarn) {
      // An older JVM.
    }
  }

  static int run(Console console, String... args) {
    CommandLine line = new CommandLine(new Main()).addSubcommand(new SqlCommand(console));
    // Reading a command's options takes time, which a script's every call would pay.
    if (args.length == 0 || !args[0].equals("sql")) {
      line.addSubcommand(new DemoCommand(console))
          .addSubcommand(new ServeCommand(console))
          .addSubcommand(new ImportKylinCommand(console));
    }
    return line.setExpandAtFiles(false)
        .setOut(new PrintWriter(console.out(), true, UTF_8))
        .setErr(new PrintWriter(console.err(), true, UTF_8))
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> {
              console.err().println(Console.describe(failure));
              return CommandLine.ExitCode.SOFTWARE;
            })
        .execute(args);
  }
}
