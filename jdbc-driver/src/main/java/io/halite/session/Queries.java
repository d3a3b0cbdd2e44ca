package io.halite.session;

import com.google.common.base.Suppliers;
import io.halite.catalog.CatalogVersion;
import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.plan.Source;
import io.halite.error.ErrorCode;
import io.halite.pgcatalog.CatalogTable;
import io.halite.pgcatalog.PgCatalog;
import io.halite.planner.BoundQuery;
import io.halite.planner.Planner;
import io.halite.planner.PreparedQuery;
import io.halite.planner.lower.Scans;
import io.halite.session.result.Description;
import io.halite.session.result.Result;
import io.halite.session.settings.Settings;
import io.halite.sql.AnalyzedQuery;
import io.halite.sql.parser.StatementParser;
import io.halite.sql.statement.Statement;
import io.halite.sql.text.LiftedSql;
import io.halite.sql.text.LiteralLifter;
import io.halite.sql.validate.QueryAnalyzer;
import io.halite.table.TableName;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The steps from one request's text to an operator plan. */
final class Queries implements Scans.OtherTables {
  /** A NULL parameter was analyzed as a literal, so no plan reads this. */
  private static final Literal UNUSED = new Literal(null, DataType.VARCHAR);

  private final Request request;
  private final LiftedSql lifted;
  private final List<@Nullable DataType> parameterTypes;

  Queries(Request request) {
    this.request = request;
    lifted = LiteralLifter.lift(request.sql());
    parameterTypes =
        request.parameters().isEmpty()
            ? Collections.emptyList()
            : request.parameters().stream().map(Queries::typeUnlessNull).toList();
  }

  private static @Nullable DataType typeUnlessNull(@Nullable Literal parameter) {
    return parameter == null || parameter.value() == null ? null : parameter.type();
  }

  Statement parse() {
    Statement statement = StatementParser.parse(request.sql(), request.settings().schema());
    if (lifted.parameterCount() != parameterTypes.size()) {
      throw ErrorCode.UNDEFINED_PARAMETER.error(
          "The statement has "
              + lifted.parameterCount()
              + " parameters, but "
              + parameterTypes.size()
              + " values were given");
    }
    return statement;
  }

  Description describe() {
    CatalogVersion version = request.catalog().current();
    return request
        .database()
        .plans()
        .describe(key(request.sql(), version), () -> describe(version));
  }

  private Description describe(CatalogVersion version) {
    Statement statement = parse();
    if (statement instanceof Statement.Query query) {
      AnalyzedQuery analyzed = analyzer(version).analyze(query, LiftedSql.NONE, parameterTypes);
      return new Description(analyzed.columns(), analyzed.parameterTypes());
    }
    Statement.Query inner = queryInside(statement);
    return new Description(
        Dispatcher.reportColumns(statement),
        inner != null && parameterTypes.contains(null)
            ? analyzer(version).analyze(inner, LiftedSql.NONE, parameterTypes).parameterTypes()
            : parameterTypes.stream().map(type -> type == null ? DataType.VARCHAR : type).toList());
  }

  private static Statement.@Nullable Query queryInside(Statement statement) {
    if (statement instanceof Statement.Explain explain) {
      return explain.query();
    }
    if (statement instanceof Statement.VerifyQuery verify) {
      return verify.query();
    }
    return statement instanceof Statement.Copy copy ? copy.query() : null;
  }

  /** Null also if one of its streams has lost events, which {@link #analyze} then reports. */
  PlanCache.@Nullable Entry cached(CatalogVersion version) {
    PlanCache.Entry entry = request.database().plans().find(key(version));
    return entry == null || StreamTables.firstWithLoss(entry.tables(), version) != null
        ? null
        : entry;
  }

  /** Plans the request's own query, and caches the plan if it suits other literals. */
  PlanCache.Entry prepare(Statement.Query query, CatalogVersion version) {
    return prepareAndCache(analyze(query, version), version);
  }

  /** The same with no parsing. Null unless the query has only phrases that others have had. */
  PlanCache.@Nullable Entry prepareFromPhrases(CatalogVersion version) {
    AnalyzedQuery analyzed =
        parameterTypes.isEmpty()
            ? request
                .database()
                .plans()
                .phrasebook()
                .analyze(lifted, key(version).scope(), () -> analyzer(version))
            : null;
    return analyzed == null ? null : prepareAndCache(checked(analyzed, version), version);
  }

  private PlanCache.Entry prepareAndCache(AnalyzedQuery analyzed, CatalogVersion version) {
    PlanCache.Entry entry =
        new PlanCache.Entry(
            prepare(analyzed, version, request.settings().indexes()),
            analyzed.columns(),
            analyzed.tables(),
            analyzed.tables().stream().anyMatch(table -> SystemTable.ownsSchema(table.schema())),
            secrecy(analyzed, version));
    if (analyzed.shareable()) {
      request.database().plans().put(key(version), entry);
    }
    return entry;
  }

  /** Plans and binds a query inside another statement, as it would be by itself. */
  BoundQuery bindAfresh(AnalyzedQuery query, CatalogVersion version, boolean indexes) {
    return bind(prepare(query, version, indexes), version);
  }

  AnalyzedQuery analyze(Statement.Query query, CatalogVersion version) {
    return checked(analyzer(version).analyze(query, lifted, parameterTypes), version);
  }

  private AnalyzedQuery checked(AnalyzedQuery analyzed, CatalogVersion version) {
    Privileges privileges = request.session().privileges(version);
    if (!privileges.isAdmin()) {
      for (String hinted : Planner.hintedModels(analyzed)) {
        if (version.model(hinted).filter(privileges::sees).isEmpty()) {
          throw AccountCommands.missing("model", hinted, List.of());
        }
      }
    }
    StreamTables.checkNoLoss(analyzed.tables(), version, privileges);
    return analyzed;
  }

  Secrecy secrecy(AnalyzedQuery query, CatalogVersion version) {
    return Secrecy.of(query.tables(), version, request.session().privileges(version));
  }

  private PreparedQuery prepare(AnalyzedQuery query, CatalogVersion version, boolean indexes) {
    return planner().prepare(query, version, request.settings().timeZone(), indexes);
  }

  BoundQuery bind(PreparedQuery query, CatalogVersion version) {
    return planner().bind(query, version, values(query.attributes()), request.startMicros(), this);
  }

  /** Those of the request's parameters, then of its lifted literals, then of these attributes. */
  List<Literal> values(List<String> attributes) {
    if (parameterTypes.isEmpty() && attributes.isEmpty()) {
      return lifted.literals();
    }
    List<Literal> values = new ArrayList<>(parameterTypes.size() + lifted.literals().size());
    for (Literal parameter : request.parameters()) {
      values.add(parameter == null ? UNUSED : parameter);
    }
    values.addAll(lifted.literals());
    for (String attribute : attributes) {
      values.add(Identity.read(request.session().identity(), attribute));
    }
    return values;
  }

  @Override
  public Source rows(TableName name, CatalogVersion version) {
    CatalogTable table = CatalogTable.find(name);
    return table == null
        ? Objects.requireNonNull(SystemTable.find(name)).source(request, version)
        : Result.source(table.columns(), pgCatalog(version).rows(table));
  }

  private PgCatalog pgCatalog(CatalogVersion version) {
    return new PgCatalog(new SessionViewpoint(request.session(), request.settings(), version));
  }

  private PlanCache.Key key(CatalogVersion version) {
    return key(lifted.key(), version);
  }

  private PlanCache.Key key(String text, CatalogVersion version) {
    Settings settings = request.settings();
    return new PlanCache.Key(
        text,
        parameterTypes,
        settings.indexes(),
        settings.timeZone(),
        settings.schema(),
        request.session().privileges(version).planOwner(),
        version.definitionVersion());
  }

  private QueryAnalyzer analyzer(CatalogVersion version) {
    return new QueryAnalyzer(
        request.session().tables(version, request.settings().schema()),
        Suppliers.memoize(() -> pgCatalog(version).functions()));
  }

  private Planner planner() {
    return request.database().planner();
  }
}
