package io.halite.session;

import com.google.common.base.Suppliers;
import io.halite.catalog.CatalogVersion;
import io.halite.catalog.PastQuery;
import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.value.Times;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.error.NearMiss;
import io.halite.pgcatalog.PgCatalog;
import io.halite.planner.AnsweredBy;
import io.halite.planner.advise.Advice;
import io.halite.planner.advise.Advisor;
import io.halite.planner.advise.WorkloadQuery;
import io.halite.planner.logical.Lists;
import io.halite.sql.AnalyzedQuery;
import io.halite.sql.parser.StatementParser;
import io.halite.sql.statement.Statement;
import io.halite.sql.text.LiftedSql;
import io.halite.sql.text.LiteralLifter;
import io.halite.sql.text.Redaction;
import io.halite.sql.text.Script;
import io.halite.sql.validate.QueryAnalyzer;
import io.halite.table.TableName;
import io.halite.type.DataType;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The queries of a file or of the history, with those that differ only in their filters' values as
 * one.
 */
final class Workload {
  private static final long MOST_FILE_BYTES = 64_000_000;

  /**
   * What decides a text's meaning. {@code user} is null for the asker, and for the program that
   * opened the folder.
   */
  private record Context(String schema, ZoneId zone, @Nullable String user, boolean confidential) {}

  private record Key(String text, Context context) {}

  private static final class Repeats {
    final List<Long> labels = new ArrayList<>();
    LiftedSql latest = LiftedSql.NONE;
  }

  private final Request request;
  private final Map<Key, Repeats> queries = new LinkedHashMap<>();

  private Workload(Request request) {
    this.request = request;
  }

  /** Each query is known by the line where it starts. */
  static Workload ofFile(Request request, String path) {
    Path file;
    try {
      file = Path.of(path);
    } catch (InvalidPathException invalid) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "The file of queries is not a path: " + invalid.getReason(), invalid);
    }
    if (file.toFile().length() > MOST_FILE_BYTES) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "A file of queries may have 64 MB, and " + path + " is larger");
    }
    Workload workload = new Workload(request);
    Context context =
        new Context(
            request.settings().schema(),
            request.settings().timeZone(),
            null,
            /* confidential= */ false);
    Script.read(file).steps().forEach(step -> workload.add(step.text(), step.line(), context));
    return workload;
  }

  /** Each query is known by its id. */
  static Workload ofHistory(Request request, List<PastQuery> history) {
    Workload workload = new Workload(request);
    Identity asker = request.session().identity();
    boolean hasUsers = !request.database().catalog().current().access().users().isEmpty();
    for (PastQuery query : history) {
      boolean own = asker != null && asker.owner().equals(query.owner());
      Context context =
          new Context(
              Objects.requireNonNullElse(query.schema(), TableName.DEFAULT_SCHEMA),
              query.timeZone() == null ? ZoneOffset.UTC : ZoneId.of(query.timeZone()),
              own ? null : query.user(),
              !own && (hasUsers || query.user() != null));
      workload.add(query.query(), query.id(), context);
    }
    return workload;
  }

  /**
   * The queries that the session may see, and that read a table to their end or until they were
   * stopped.
   */
  static List<PastQuery> history(Session session) {
    Identity asker = session.isAdmin() ? null : session.identity();
    return Lists.filter(
        session.database().history().queries(),
        query ->
            (asker == null || asker.owner().equals(query.owner()))
                && query.answeredBy() != null
                && !query.answeredBy().equals(AnsweredBy.NONE.label())
                && (query.sqlState() == null
                    || query.sqlState().equals(ErrorCode.CANCELLED.sqlState())));
  }

  private void add(String sql, long label, Context context) {
    LiftedSql lifted = LiteralLifter.lift(sql);
    Repeats same = queries.computeIfAbsent(new Key(lifted.key(), context), absent -> new Repeats());
    same.labels.add(label);
    same.latest = lifted;
  }

  /** Forgets the queries that were asked only once. */
  Workload repeated() {
    queries.values().removeIf(same -> same.labels.size() == 1);
    return this;
  }

  /** Returns a row for each query that it could not show. */
  List<Advice> showTo(Advisor advisor, CatalogVersion version) {
    List<Advice> skipped = new ArrayList<>();
    queries.forEach(
        (key, same) -> {
          try {
            show(advisor, key.context, same, version);
          } catch (HaliteException failure) {
            request.execution().checkCancelled();
            String sql = same.latest.sql();
            String shown =
                Redaction.mayHoldPassword(sql) ? "(withheld, since it may hold a password)" : sql;
            WorkloadQuery query =
                new WorkloadQuery(
                    shown,
                    same.labels,
                    key.context.zone,
                    /* knowsValues= */ true,
                    /* confidential= */ false);
            String reason = String.valueOf(failure.getMessage());
            // A hint may be drawn from every name in the database.
            skipped.add(
                Advice.skip(
                    List.of(query),
                    request.session().isAdmin() ? reason : NearMiss.withoutHint(reason)));
          }
        });
    return skipped;
  }

  private void show(Advisor advisor, Context context, Repeats same, CatalogVersion version) {
    LiftedSql lifted = same.latest;
    if (!(StatementParser.parse(lifted.sql(), context.schema) instanceof Statement.Query query)) {
      throw ErrorCode.NOT_SUPPORTED.error("it is not a query");
    }
    // As its own user, so that the columns of their row filters become dimensions too.
    Privileges asker = request.session().privileges(version);
    Privileges author =
        context.user == null
            ? asker
            : version
                .access()
                .user(context.user)
                .map(user -> request.database().privileges().of(user, version))
                .orElse(asker);
    QueryAnalyzer analyzer =
        new QueryAnalyzer(
            GrantedTables.of(version, context.schema, author),
            Suppliers.memoize(
                () ->
                    new PgCatalog(
                            new SessionViewpoint(request.session(), request.settings(), version))
                        .functions()));
    List<DataType> types =
        query.parameterCount() == 0 ? List.of() : analyzer.analyze(query).parameterTypes();
    AnalyzedQuery analyzed = analyzer.analyze(query, lifted, types);
    if (analyzed.tables().stream().anyMatch(table -> SystemTable.ownsSchema(table.schema()))) {
      return;
    }
    requireNoSecrets(Secrecy.of(analyzed.tables(), version, asker));
    List<Literal> values = new ArrayList<>();
    types.forEach(type -> values.add(standIn(type, values.size() + 1)));
    values.addAll(lifted.literals());
    analyzed.attributes().forEach(attribute -> values.add(Exprs.literal("1")));
    boolean knowsValues = types.isEmpty() && analyzed.attributes().isEmpty();
    advisor.observe(
        new WorkloadQuery(
            lifted.sql(), same.labels, context.zone, knowsValues, context.confidential),
        analyzed,
        values,
        request.startMicros());
  }

  /** Sizes, and the models that serve, would tell of what the user may not see. */
  static void requireNoSecrets(Secrecy secrecy) {
    Authorization.require(
        secrecy == Secrecy.NONE,
        "QUERY on every row and column of the query's tables and of their models");
  }

  /**
   * Parameters' values are never recorded. These rise, so that a range between two is not empty.
   */
  private static Literal standIn(DataType type, long number) {
    Object value =
        switch (type.kind()) {
          case BOOLEAN -> 1L;
          case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL, DATE, TIME -> number;
          case TIMESTAMP, TIMESTAMP_TZ -> number * Times.DAY;
          case FLOAT, DOUBLE -> (double) number;
          case VARCHAR -> Long.toString(number);
          case VARBINARY, INTERVAL, ARRAY, MAP, STRUCT -> null;
        };
    return new Literal(value, type);
  }
}
