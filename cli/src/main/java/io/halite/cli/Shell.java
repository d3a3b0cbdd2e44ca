package io.halite.cli;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.jdbc.HaliteConnection;
import io.halite.jdbc.ResultBatches;
import io.halite.sql.text.Redaction;
import io.halite.sql.text.Script;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jline.reader.History;
import org.jline.reader.LineReader;
import org.jline.reader.impl.LineReaderImpl;
import org.jline.reader.impl.history.DefaultHistory;
import org.jline.terminal.Terminal.Signal;
import org.jline.terminal.Terminal.SignalHandler;
import org.jspecify.annotations.Nullable;
import sqlline.BuiltInProperty;
import sqlline.DispatchCallback;
import sqlline.ExtensibleSqlLine;
import sqlline.SqlLineOpts;

/** sqlline on one database, with Halite's formats, error messages and progress bar. */
final class Shell extends ExtensibleSqlLine implements AutoCloseable {
  private final Console console;
  private final String formulas;

  /** {@code formulas} is COPY's option of that name, for CSV. */
  Shell(Console console, String format, String formulas) {
    this.console = console;
    this.formulas = formulas;
    setOutputStream(console.out());
    setErrorStream(console.err());
    SqlLineOpts options = getOpts();
    options.set(BuiltInProperty.OUTPUT_FORMAT, format);
    options.set(BuiltInProperty.CSV_QUOTE_CHARACTER, '"');
    options.set(BuiltInProperty.ISOLATION, "TRANSACTION_NONE");
    options.set(BuiltInProperty.PROMPT, "halite> ");
    options.set(BuiltInProperty.AUTO_PAIRING, false);
    options.set(BuiltInProperty.COLOR, console.isTerminal());
    options.set(BuiltInProperty.SILENT, !console.isTerminal());
  }

  void open(String url, Properties login) throws SQLException {
    connect(url, login);
  }

  /** Reads and runs what the user types, until they leave. */
  void converse() throws IOException {
    begin(new String[0], null, true);
  }

  /** Runs the steps in order, and says whether all succeeded. */
  boolean run(Script script) {
    DispatchCallback callback = new DispatchCallback();
    run(script, callback);
    return callback.isSuccess();
  }

  private void run(Script script, DispatchCallback callback) {
    callback.setToSuccess();
    for (Script.Step step : script.steps()) {
      if (isExit()) {
        return;
      } else if (step.isCommand()) {
        enter(step.text(), callback);
      } else {
        execute(step.text(), callback);
      }
      if (!callback.isSuccess()) {
        if (script.origin() != null) {
          error("Stopped at the statement on line " + step.line() + " of " + script.origin());
        }
        return;
      }
    }
  }

  @Override
  protected void runSql(String sql, DispatchCallback callback) {
    run(new Script(null, sql), callback);
  }

  private void execute(String sql, DispatchCallback callback) {
    long start = System.nanoTime();
    try (Statement statement = newStatement()) {
      // This is what lets Ctrl-C cancel the statement.
      callback.trackSqlQuery(statement);
      boolean hasRows;
      try (BuildProgress progress = new BuildProgress(console)) {
        Connection connection = statement.getConnection();
        if (connection instanceof HaliteConnection halite) {
          halite.setBuildListener(progress);
        }
        hasRows = statement.execute(sql);
      }
      String outcome = "OK";
      if (hasRows) {
        int rows = printRows(statement.getResultSet(), callback);
        SQLWarning warning = statement.getWarnings();
        if (warning != null) {
          // Not by info, which is silent in a script.
          console.err().println("Warning " + warning.getSQLState() + ": " + warning.getMessage());
        }
        outcome = rows == 1 ? "1 row" : rows + " rows";
      }
      if (getOpts().getShowElapsedTime()) {
        outcome += " (" + Console.elapsedSince(start) + ")";
      }
      info(outcome);
      callback.setToSuccess();
    } catch (SQLException | HaliteException e) {
      callback.setToFailure();
      handleException(e);
    }
  }

  @Override
  protected int printRows(ResultSet rows, DispatchCallback callback) throws SQLException {
    TablePrinter table = new TablePrinter(line -> emit(line, /* endsLine= */ true));
    return switch (getOpts().getOutputFormat()) {
      case "table" -> table.print(rows);
      case "vertical" -> table.printVertically(rows);
      // The results of commands such as !tables have no batches.
      case "csv", "tsv", "json" ->
          rows.isWrapperFor(ResultBatches.class)
              ? export(rows.unwrap(ResultBatches.class))
              : printAsSqlLine(rows, callback);
      default -> printAsSqlLine(rows, callback);
    };
  }

  private int export(ResultBatches rows) throws SQLException {
    ExportPrinter printer = new ExportPrinter(rows, lines -> emit(lines, /* endsLine= */ false));
    try {
      return switch (getOpts().getOutputFormat()) {
        case "csv" -> printer.csv(csvOptions(getOpts().getCsvDelimiter()));
        case "tsv" -> printer.csv(csvOptions("\t"));
        default -> printer.json();
      };
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Map<String, String> csvOptions(String delimiter) {
    return Map.of("delimiter", delimiter, "formulas", formulas);
  }

  /** A PrintStream keeps its failures to itself, which would pass off part of a result as all. */
  private void emit(String text, boolean endsLine) {
    output(text, endsLine, console.out());
    if (console.out().checkError()) {
      throw ErrorCode.IO_ERROR.error(
          "Cannot write the result: standard output is closed, or its disk is full");
    }
  }

  @Override
  public void handleException(Throwable failure) {
    boolean isWorded = failure instanceof SQLException || failure instanceof HaliteException;
    if (isWorded && !getOpts().getVerbose()) {
      error(Console.describe(failure));
    } else {
      super.handleException(failure);
    }
  }

  /** Leaves out the lines that may hold a password. It writes each other to its file at once. */
  static final class DiscreetHistory extends DefaultHistory {
    /**
     * sqlline takes the first letters of a command for it, and {@code open} for {@code connect}.
     */
    private static final Pattern LOGIN = Pattern.compile("(?m)^\\s*!(con|op)");

    @Override
    public void add(Instant time, String line) {
      if (!Redaction.mayHoldPassword(line) && !LOGIN.matcher(line).find()) {
        super.add(time, line);
      }
    }
  }

  /** sqlline cancels the running statement on any signal, even a resized window. */
  @Override
  public LineReader getConsoleReader(@Nullable InputStream input, History history)
      throws IOException {
    LineReader reader = super.getConsoleReader(input, history);
    // The reader makes a history of its own, whatever sqlline is given.
    ((LineReaderImpl) reader).setHistory(new DiscreetHistory());
    for (Signal signal : List.of(Signal.WINCH, Signal.TSTP, Signal.CONT, Signal.QUIT)) {
      reader.getTerminal().handle(signal, SignalHandler.SIG_DFL);
    }
    return reader;
  }

  @Override
  public void close() {
    disconnect();
  }
}
