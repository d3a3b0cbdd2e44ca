package io.halite.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.halite.error.ErrorCode;
import io.halite.sql.text.Script;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "sql",
    description = {
      "Open a SQL shell on a database.",
      "With -e, -f or piped input, run the statements in order and stop at the first error."
    })
final class SqlCommand implements Callable<Integer> {
  private static final String URL = "jdbc:halite:";

  @SuppressWarnings("unused") // picocli reads the constants.
  private enum Format {
    table,
    vertical,
    csv,
    tsv,
    json
  }

  @SuppressWarnings("unused")
  private enum Formulas {
    refuse,
    escape,
    keep
  }

  static final class Input {
    @Option(names = "-e", paramLabel = "SQL", description = "Run these statements.")
    String text = "";

    @Option(names = "-f", paramLabel = "FILE", description = "Run the statements in this file.")
    @Nullable Path file;
  }

  @Parameters(
      paramLabel = "DATABASE",
      description = "A folder, which is created if absent, or jdbc:halite://host:port.")
  String database = "";

  @Option(
      names = {"-u", "--user"},
      paramLabel = "NAME",
      description = "On a server. The password is $HALITE_PASSWORD, or else is asked for.")
  @Nullable String user;

  @ArgGroup(multiplicity = "0..*")
  List<Input> inputs = new ArrayList<>();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "One of ${COMPLETION-CANDIDATES}.")
  private Format format = Format.table;

  @Option(
      names = "--formulas",
      paramLabel = "ACTION",
      description =
          "For text in csv and tsv that a spreadsheet would run: refuse (the default), escape or keep.")
  private Formulas formulas = Formulas.refuse;

  private final Console console;

  SqlCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException, SQLException {
    // Every file is read first, so that a wrong name runs nothing.
    List<Script> scripts = new ArrayList<>();
    for (Input input : inputs) {
      scripts.add(input.file == null ? new Script(null, input.text) : Script.read(input.file));
    }
    if (scripts.isEmpty() && !console.isTerminal()) {
      scripts.add(piped());
    }
    try (Shell shell = new Shell(console, format.name(), formulas.name())) {
      shell.open(database.startsWith(URL) ? database : URL + database, login());
      WarmUp.await();
      if (scripts.isEmpty()) {
        shell.converse();
      }
      return scripts.stream().allMatch(shell::run) ? ExitCode.OK : ExitCode.SOFTWARE;
    }
  }

  private Script piped() throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(console.in().readAllBytes());
    try {
      return new Script("standard input", UTF_8.newDecoder().decode(bytes).toString());
    } catch (CharacterCodingException e) {
      throw ErrorCode.INVALID_ENCODING.error("Standard input is not UTF-8 text", e);
    }
  }

  private Properties login() {
    Properties login = new Properties();
    String password = System.getenv("HALITE_PASSWORD");
    if (user != null) {
      login.setProperty("user", user);
      if (password == null && console.isTerminal()) {
        char[] typed = Objects.requireNonNull(System.console()).readPassword("Password: ");
        password = typed == null ? "" : new String(typed);
      }
    }
    if (password != null) {
      login.setProperty("password", password);
    }
    return login;
  }
}
