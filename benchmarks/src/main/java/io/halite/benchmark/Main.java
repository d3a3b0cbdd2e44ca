package io.halite.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.halite.benchmark.Benchmarks.Entry;
import io.halite.benchmark.Table.Section;
import io.halite.error.HaliteException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** The entry point. The table goes to standard output, and detail to standard error. */
@Command(
    name = "halite benchmark",
    description = "Time Halite beside DuckDB, check every answer, and print a Markdown table.",
    showDefaultValues = true,
    subcommands = SuiteCommand.class)
public final class Main implements Callable<Integer> {
  private static final int SOAK_SECONDS = 300;

  static final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Benchmarks.names().iterator();
    }
  }

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Parameters(
      paramLabel = "NAME",
      completionCandidates = Names.class,
      description = "Run only these of ${COMPLETION-CANDIDATES}.")
  List<String> names = new ArrayList<>();

  @Option(
      names = "--data",
      paramLabel = "FOLDER",
      scope = ScopeType.INHERIT,
      description = "Where generated tables are kept between runs.")
  Path data = Path.of("target", "sample-data");

  @Option(
      names = "--flights",
      paramLabel = "FOLDER",
      description = "Holds flights-3m.parquet and airports.csv of the vega-datasets package.")
  @Nullable Path flights;

  @Option(names = "--scale", paramLabel = "FACTOR", description = "Multiplies each size.")
  double scale = 1;

  @Option(names = "--seed", paramLabel = "SEED", description = "Draws literals and query shapes.")
  long seed = 1;

  @Option(names = "--seconds", paramLabel = "N", description = "How long the soak lasts.")
  int seconds = SOAK_SECONDS;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "PART",
      description = "Run only such parts of a benchmark, as in cube,source or DISTINCT.")
  List<String> parts = new ArrayList<>();

  @Option(
      names = "--brief",
      description = "Run few rounds. This checks the answers, but the times are of a cold JVM.")
  boolean brief;

  @Option(
      names = "--no-fork",
      description = "Stay in this JVM, as a profiler needs. Otherwise each benchmark has its own.")
  boolean noFork;

  @Option(
      names = "--write",
      description = "Replace these benchmarks' rows in the page, and draw its chart again.")
  boolean write;

  @Option(names = "--page", paramLabel = "FILE", description = "The page that --write changes.")
  Path page = Path.of("docs", "performance.md");

  final PrintStream out;
  final PrintStream log;

  Main(PrintStream out, PrintStream log) {
    this.out = out;
    this.log = log;
  }

  public static void main(String[] args) {
    System.exit(
        new Main(new PrintStream(System.out, true, UTF_8), new PrintStream(System.err, true, UTF_8))
            .run(args));
  }

  int run(String... args) {
    return new CommandLine(this)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setErr(new PrintWriter(log, true, UTF_8))
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> {
              if (failure instanceof HaliteException) {
                log.println(failure.getMessage());
                return ExitCode.SOFTWARE;
              }
              throw failure;
            })
        .execute(args);
  }

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    List<String> known = Benchmarks.names();
    if (!known.containsAll(names)) {
      return refuse("The benchmarks are " + String.join(", ", known));
    }
    if (write && (scale != 1 || seconds != SOAK_SECONDS || brief || noFork || !parts.isEmpty())) {
      return refuse(
          "--write takes only standard runs: no --scale, --seconds, --only, --brief or --no-fork");
    }
    Table empty = Table.ofThisMachine();
    Table table = write ? new Page(page).read() : empty;
    if (!table.machine().equals(empty.machine())) {
      if (!names.isEmpty() && !table.sections().isEmpty()) {
        return refuse(
            "A table is of one machine, so run every benchmark, or give another --page.\n"
                + ("The page's: " + table.machine() + "\nThis one:   " + empty.machine()));
      }
      table = empty;
    }
    out.println(empty);
    int status = ExitCode.OK;
    for (String name : names.isEmpty() ? known : names) {
      Entry entry = Benchmarks.named(name).orElseThrow();
      String title = entry.title() + (scale == 1 ? "" : ", at " + scale + " times that size");
      Section section = new Section(name, title, new ArrayList<>());
      out.println(section.heading());
      Consumer<Row> rows = ((Consumer<Row>) out::println).andThen(section.rows()::add);
      if (noFork) {
        runHere(entry, rows);
      } else if (!fork(entry, rows)) {
        status = ExitCode.SOFTWARE;
      } else if (write && !section.rows().isEmpty()) {
        table = table.with(section, known);
        new Page(page).write(table);
      }
    }
    return status;
  }

  private int refuse(String reason) {
    log.println(reason);
    return ExitCode.USAGE;
  }

  private void runHere(Entry entry, Consumer<Row> rows) throws IOException, SQLException {
    try {
      entry
          .benchmark()
          .run(
              new Run(
                  data,
                  flights,
                  scale,
                  new Random(seed),
                  brief,
                  parts,
                  Duration.ofSeconds(seconds),
                  rows,
                  log::println));
    } catch (Run.Skipped e) {
      log.println("Skipped " + entry.name() + ": " + e.getMessage());
    }
  }

  /** In a JVM of its own, a benchmark's figures do not depend on what ran before it. */
  private boolean fork(Entry entry, Consumer<Row> rows) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    // DuckDB's Arrow export needs the flag; Halite does not.
    command.add("--add-opens=java.base/java.nio=ALL-UNNAMED");
    command.addAll(entry.jvmOptions());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(
        List.of(entry.name(), "--no-fork", "--data=" + data, "--scale=" + scale, "--seed=" + seed));
    command.add("--seconds=" + seconds);
    parts.forEach(part -> command.add("--only=" + part));
    if (brief) {
      command.add("--brief");
    }
    if (flights != null) {
      command.add("--flights=" + flights);
    }
    Process child = new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
    try (BufferedReader lines = child.inputReader(UTF_8)) {
      lines
          .lines()
          .dropWhile(line -> !Table.isHeading(line))
          .skip(1)
          .forEach(
              line -> {
                if (line.startsWith("|")) {
                  rows.accept(Row.parse(line));
                } else {
                  log.println(line);
                }
              });
      return child.waitFor() == 0;
    } finally {
      child.destroy();
    }
  }
}
