package io.halite.cli;

import com.google.common.base.Ascii;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.halite.cli.kylin.DataFinder;
import io.halite.cli.kylin.Import;
import io.halite.cli.kylin.Project;
import io.halite.cli.kylin.Report;
import io.halite.error.ErrorCode;
import io.halite.segment.Granularity;
import io.halite.session.DefinitionBatch;
import io.halite.table.FileFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "import-kylin",
    sortOptions = false,
    description = {
      "Turn a Kylin 5 project into tables and models, in one commit.",
      "It lists whatever it cannot carry over, and builds nothing."
    })
final class ImportKylinCommand implements Callable<Integer> {
  private static final String EMPTY_TABLES = "kylin-tables";

  @SuppressWarnings("unused") // picocli reads the constants.
  private enum Format {
    csv,
    parquet,
    orc,
    json
  }

  @SuppressWarnings("unused")
  private enum Period {
    day,
    month,
    year
  }

  static final class Source {
    @Option(
        names = "--data",
        paramLabel = "FOLDER",
        description =
            "Holds a file or folder for each table. Or a path or URL with {db} and {table} in it."
                + " The default is a folder named data in METADATA.")
    @Nullable String data;

    @Option(
        names = "--hive",
        paramLabel = "ADDRESS",
        description = "Read the tables through this metastore: thrift://host:9083.")
    @Nullable String hive;
  }

  @Parameters(
      index = "0",
      paramLabel = "METADATA",
      description =
          "A metadata backup, a project's folder in one, or a zip file of exported models.")
  Path metadata = Path.of("");

  @Parameters(
      index = "1",
      paramLabel = "DATABASE",
      description = "A folder, which is created if absent.")
  Path database = Path.of("");

  @Option(names = "--project", paramLabel = "NAME", description = "If there are several.")
  @Nullable String project;

  @Option(
      names = "--model",
      paramLabel = "NAME",
      description = "Import only these models, and their tables.")
  List<String> models = new ArrayList<>();

  @ArgGroup Source source = new Source();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "One of ${COMPLETION-CANDIDATES}. The default follows the files' names, or else is csv.")
  private @Nullable Format format;

  @Option(
      names = "--option",
      paramLabel = "NAME=VALUE",
      description =
          "An option for CSV or JSON tables, or as TABLE.NAME for one. CSV has commas and no header by default.")
  Map<String, String> options = new LinkedHashMap<>();

  @Option(
      names = "--segment",
      paramLabel = "PERIOD",
      description = "The length of a segment: ${COMPLETION-CANDIDATES}. The default is month.")
  private Period segment = Period.month;

  @Option(names = "--replace", description = "Overwrite tables and models of the same names.")
  boolean replace;

  @Option(
      names = "--dry-run",
      paramLabel = "FOLDER",
      description =
          "Leave the database alone, and write the SQL and the models into this new folder.")
  @Nullable Path dryRun;

  private final Console console;

  ImportKylinCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    Project found = Project.read(metadata, project);
    DataFinder finder = finder();
    if (dryRun == null) {
      try (DefinitionBatch batch = new DefinitionBatch(database)) {
        Report report = prepare(found, finder, batch, database);
        batch.commit();
        console
            .out()
            .println(
                "Imported "
                    + report.summary()
                    + ". Nothing is built yet: run EXPLAIN BUILD MODEL and BUILD MODEL.");
      }
    } else {
      rehearse(found, finder, dryRun);
    }
    return ExitCode.OK;
  }

  private void rehearse(Project found, DataFinder finder, Path folder) throws IOException {
    if (Files.exists(folder)
        && !(Files.isDirectory(folder) && MoreFiles.listFiles(folder).isEmpty())) {
      throw ErrorCode.DUPLICATE_FILE.error(folder + " is not an empty folder");
    }
    Path scratch = Files.createTempDirectory("halite-import");
    try (DefinitionBatch batch = new DefinitionBatch(Files.exists(database) ? database : scratch)) {
      Report report = prepare(found, finder, batch, folder);
      report.write(Files.createDirectories(folder));
      console
          .out()
          .printf(
              "Would import %s. To do so: halite sql %s -f %s%n",
              report.summary(), database, folder.resolve(Report.SCRIPT));
    } finally {
      MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private Report prepare(Project found, DataFinder finder, DefinitionBatch batch, Path home)
      throws IOException {
    Granularity period = Granularity.valueOf(Ascii.toUpperCase(segment.name()));
    Report report =
        Import.prepare(
            found,
            new Import.Settings(finder, models, period, replace, home.resolve(EMPTY_TABLES)),
            batch);
    report.lines().forEach(console.out()::println);
    if (report.isEmpty()) {
      throw ErrorCode.INVALID_DEFINITION.error("Nothing could be imported");
    }
    return report;
  }

  private DataFinder finder() {
    Path beside = metadata.resolve("data");
    boolean isBeside = source.data == null && source.hive == null && Files.isDirectory(beside);
    return new DataFinder(
        isBeside ? beside.toString() : source.data,
        source.hive,
        format == null ? null : FileFormat.valueOf(Ascii.toUpperCase(format.name())),
        options);
  }
}
