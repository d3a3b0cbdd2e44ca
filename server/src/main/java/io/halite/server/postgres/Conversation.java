package io.halite.server.postgres;

import static java.util.Objects.requireNonNull;

import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.vector.Batch;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.pgcatalog.PgType;
import io.halite.session.Failures;
import io.halite.type.Column;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers the messages of a client that has logged in, simple queries and extended ones. */
final class Conversation {
  /** The last three belong to COPY, and are ignored outside one. */
  private static final String TYPES = "QPBDECHSFdcf";

  private final Backend backend;
  private final Inbox in;
  private final Outbox out;
  private final Holdings holdings;
  private final Transaction transaction;
  private final Commands commands;

  /** What an error would be about. */
  private @Nullable ClientSql current;

  /** One whose statement has started since the client last had an answer. */
  private @Nullable Portal justStarted;

  /** After an error in an extended query, all is dropped up to the next Sync. */
  private boolean skipping;

  Conversation(Backend backend, Inbox in, Outbox out) {
    this.backend = backend;
    this.in = in;
    this.out = out;
    holdings = new Holdings(backend.limits());
    transaction = new Transaction(backend.sessionParameters(), holdings, out);
    commands = new Commands(backend, holdings, transaction, out);
  }

  /** Until the client leaves. A HaliteException ends the connection. */
  void run() throws IOException {
    try {
      backend.sessionParameters().report(out);
      out.begin('K').int32(backend.processId()).int32(backend.secret()).end();
      ready();
      for (char type = in.type(); type != 'X'; type = in.type()) {
        if (TYPES.indexOf(type) < 0) {
          throw Message.violation("There is no message of type " + (int) type);
        }
        answer(type, in.length());
      }
    } catch (SocketTimeoutException silent) {
      throw ErrorCode.IDLE_TOO_LONG.error(
          "The connection was idle past the server's limit of "
              + backend.limits().idleTime().toMillis() / 1e3
              + " s");
    } catch (IOException ended) {
      backend.checkNotTerminated();
      throw ended;
    } finally {
      holdings.closePortals(portal -> true);
    }
  }

  private void answer(char type, int length) throws IOException {
    if (type == 'S' || skipping || Character.isLowerCase(type)) {
      in.skip(length);
      if (type == 'S') {
        skipping = false;
        ready();
      }
      return;
    }
    boolean isSimple = type == 'Q' || type == 'F';
    try {
      dispatch(type, in.body(length, backend.limits().requestBytes()), length);
    } catch (Outbox.Broken gone) {
      throw gone;
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError thrown) {
      backend.checkNotTerminated();
      Failure failure = Failure.of(thrown, current);
      if (failure.code() == ErrorCode.INVALID_AUTHORIZATION) {
        throw Failures.explain(thrown);
      }
      out.error("ERROR", failure);
      transaction.fail();
      skipping = !isSimple;
    } finally {
      current = null;
      backend.rest();
    }
    if (isSimple) {
      ready();
    }
  }

  private void dispatch(char type, Message message, int length) throws IOException {
    switch (type) {
      case 'Q' -> query(message);
      case 'P' -> parse(message);
      case 'B' -> bind(message, length);
      case 'D' -> describe(message);
      case 'E' -> execute(message);
      case 'C' -> close(message);
      case 'H' -> flush();
      default ->
          throw ErrorCode.NOT_SUPPORTED.error(
              "Functions are called in SQL, not by a FunctionCall message");
    }
  }

  private void ready() {
    if (!transaction.isOpen()) {
      holdings.closePortals(portal -> !portal.isHeld);
    }
    backend.sessionParameters().report(out);
    out.begin('Z').int8(transaction.status()).end();
    flush();
  }

  private void flush() {
    justStarted = null;
    out.flush();
  }

  private void query(Message message) {
    StatementSplitter statements = new StatementSplitter(message.text());
    message.end();
    ClientSql statement = statements.next();
    if (statement == null) {
      out.send('I');
    }
    for (; statement != null; statement = statements.next()) {
      try (Portal portal =
          new Portal(new Prepared(statement, List.of()), List.of(), Formats.TEXT, 0)) {
        List<Column> columns = start(portal).result().columns();
        if (!columns.isEmpty()) {
          new RowWriter(out, columns, portal.formats).describe(/* scalesVary= */ false);
        }
        send(portal, 0);
      }
    }
  }

  private void parse(Message message) {
    String name = message.text();
    if (name.isEmpty()) {
      // If this one fails, a Bind must not find the one before it.
      holdings.closeStatement(name);
    }
    StatementSplitter statements = new StatementSplitter(message.text());
    List<Integer> oids = new ArrayList<>();
    for (int left = message.count(); left > 0; left--) {
      oids.add(message.int32());
    }
    message.end();
    ClientSql statement = statements.next();
    if (statements.next() != null) {
      throw ErrorCode.SYNTAX_ERROR.error(
          "A prepared statement is one statement; send several as a simple query");
    }
    Prepared prepared = new Prepared(statement, oids);
    // Analysis costs more than a cached query, so a statement for one use is checked as it runs.
    if (statement != null && (!name.isEmpty() || prepared.hasOpenTypes())) {
      current = statement;
      commands.checkAllowed(statement);
      prepared.infer(commands.impliedTypes(statement, prepared.placeholders()));
    }
    holdings.add(name, prepared);
    out.send('1');
  }

  private void bind(Message message, int length) {
    String name = message.text();
    Prepared prepared = holdings.statement(message.text());
    List<@Nullable Literal> values = prepared.bind(message, zone());
    Formats formats = Formats.read(message);
    message.end();
    holdings.add(name, new Portal(prepared, values, formats, length));
    out.send('2');
  }

  /** Whether a Describe or Close is about a statement, and not a portal. */
  private static boolean isAboutStatement(Message message) {
    char kind = message.letter();
    if (kind != 'S' && kind != 'P') {
      throw Message.violation("Describe and Close take S or P");
    }
    return kind == 'S';
  }

  private void describe(Message message) throws IOException {
    boolean isStatement = isAboutStatement(message);
    String name = message.text();
    message.end();
    if (isStatement) {
      describe(holdings.statement(name));
      return;
    }
    Portal portal = holdings.portal(name);
    ClientSql statement = portal.prepared.statement();
    // Starting it finds its columns for nothing. A command is started only if it is about to be.
    boolean starts =
        statement != null && (portal.run() != null || statement.onlyReads() || in.peek() == 'E');
    List<Column> columns = starts ? start(portal).result().columns() : columns(portal.prepared);
    portal.isDescribed = starts;
    if (starts && portal.hasNull() && portal.prepared.isAnalyzed()) {
      // The client may keep these columns for later runs, in which no NULL narrows them.
      List<Column> usual = columns(portal.prepared);
      if (portal.prepared.fits(columns, usual, /* hasNull= */ true)) {
        columns = usual;
        portal.isDescribed = false;
      }
    }
    new RowWriter(out, columns, portal.formats).describe(portal.prepared.scalesVary());
    portal.prepared.tell(columns);
  }

  private void describe(Prepared prepared) {
    List<Column> columns = columns(prepared);
    List<PgType.Use> types = prepared.types();
    out.begin('t').int16(types.size());
    types.forEach(type -> out.int32(type.oid()));
    out.end();
    new RowWriter(out, columns, Formats.TEXT).describe(prepared.scalesVary());
    prepared.tell(columns);
  }

  private List<Column> columns(Prepared prepared) {
    current = prepared.statement();
    return current == null ? List.of() : commands.columns(current, prepared.placeholders());
  }

  private void execute(Message message) {
    String name = message.text();
    Portal portal = holdings.portal(name);
    int limit = message.int32();
    message.end();
    ClientSql statement = portal.prepared.statement();
    if (statement == null) {
      out.send('I');
      return;
    }
    try {
      commands.checkAllowed(statement);
      start(portal);
      send(portal, limit);
    } catch (HaliteException failure) {
      holdings.closePortal(name);
      throw failure;
    }
  }

  private void close(Message message) {
    boolean isStatement = isAboutStatement(message);
    String name = message.text();
    message.end();
    if (isStatement) {
      holdings.closeStatement(name);
    } else {
      holdings.closePortal(name);
    }
    out.send('3');
  }

  private Portal.Run start(Portal portal) {
    ClientSql statement = requireNonNull(portal.prepared.statement());
    current = statement;
    Portal.Run run = portal.run();
    if (run == null) {
      portal.isStarting = true;
      try {
        run = commands.start(statement, portal.values);
      } finally {
        portal.isStarting = false;
      }
      portal.start(run);
      justStarted = portal;
    }
    return run;
  }

  /** Sends a started portal's rows, or as many as a limit above 0 allows. */
  private void send(Portal portal, int limit) {
    Portal.Run run = requireNonNull(portal.run());
    if (!portal.equals(justStarted) || run.cursor() != null) {
      portal.checkStillGranted();
    }
    justStarted = null;
    List<Column> columns = run.result().columns();

    List<Column> told =
        portal.isDescribed ? columns : portal.prepared.expected(columns, portal.hasNull());
    RowWriter rows = new RowWriter(out, told, portal.formats);
    long most = limit > 0 ? limit : Long.MAX_VALUE;
    long sent = 0;
    while (sent < most) {
      Batch batch = portal.next(most - sent, backend);
      if (batch == null) {
        out.begin('C').text(run.tag().apply(sent)).end();
        return;
      }
      rows.write(batch, columns, zone());
      sent += batch.size();
    }
    out.send('s');
  }

  private ZoneId zone() {
    return backend.session().settings().timeZone();
  }
}
