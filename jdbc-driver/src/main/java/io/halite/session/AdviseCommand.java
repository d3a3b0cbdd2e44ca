package io.halite.session;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import io.halite.catalog.CatalogVersion;
import io.halite.catalog.HistoryStore;
import io.halite.catalog.Lease;
import io.halite.catalog.PastQuery;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.model.DataModel;
import io.halite.planner.advise.Advice;
import io.halite.planner.advise.Advisor;
import io.halite.planner.advise.Mandate;
import io.halite.planner.advise.WorkloadQuery;
import io.halite.planner.logical.Lists;
import io.halite.session.result.Columns;
import io.halite.session.result.Result;
import io.halite.session.settings.SettingValues;
import io.halite.sql.AnalyzedQuery;
import io.halite.sql.statement.Statement;
import io.halite.table.Names;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** ADVISE in its forms, and the advice that EXPLAIN shows. */
final class AdviseCommand {
  static final List<Column> COLUMNS =
      List.of(
          new Column("step", DataType.INTEGER),
          Columns.text("action"),
          Columns.text("target"),
          Columns.text("statement"),
          Columns.text("reason"),
          Columns.count("query_count"),
          Columns.text("queries"),
          Columns.text("example"),
          Columns.count("estimated_rows"),
          Columns.count("estimated_bytes"),
          Columns.count("saved_rows"),
          new Column("saved_percent", DataType.DOUBLE),
          new Column("applied", DataType.BOOLEAN));

  /** A shorter history is no evidence that an index is of no use. */
  private static final int ENOUGH_HISTORY = 100;

  private static final int ENOUGH_HISTORY_UNASKED = 900;

  private static final int MOST_ATTEMPTS = 3;

  /** Shows the queries to an advisor, and gives a row for each that it could not. */
  private interface Showing {
    List<Advice> showTo(Advisor advisor, CatalogVersion version);
  }

  private final Request request;
  private final Mandate mandate;
  private final Showing showing;
  private final boolean ofOneQuery;
  private @Nullable Long budget;

  private AdviseCommand(
      Request request,
      Mandate mandate,
      Showing showing,
      boolean ofOneQuery,
      @Nullable Long budget) {
    this.request = request;
    this.mandate = mandate;
    this.showing = showing;
    this.ofOneQuery = ofOneQuery;
    this.budget = budget;
  }

  static Result run(Request request, Queries queries, Statement.Advise statement) {
    Long budget = statement.budget() == null ? null : budget(statement.budget());
    if (statement.apply()) {
      request.catalog().checkWritable();
    }
    Statement.Query query = statement.query();
    AdviseCommand command;
    if (query != null) {
      Showing showing =
          (advisor, version) ->
              show(request, queries, queries.analyze(query, version), advisor, version);
      command = new AdviseCommand(request, toAdd(request), showing, /* ofOneQuery= */ true, budget);
    } else {
      List<PastQuery> history = Workload.history(request.session());
      String file = statement.file();
      Workload workload =
          file == null ? Workload.ofHistory(request, history) : Workload.ofFile(request, file);
      Mandate.Evidence evidence =
          file != null ? Mandate.Evidence.ITS_TABLES : evidence(history, ENOUGH_HISTORY);
      Mandate mandate =
          request.session().isAdmin()
              ? whole(
                  request,
                  model -> true,
                  history,
                  evidence,
                  /* reviews= */ evidence == Mandate.Evidence.ALL)
              : toAdd(request);
      command =
          new AdviseCommand(request, mandate, workload::showTo, /* ofOneQuery= */ false, budget);
    }
    List<List<@Nullable Object>> rows = new ArrayList<>();
    command.advise(statement.apply()).forEach(step -> rows.add(row(rows.size() + 1, step)));
    return Result.of(COLUMNS, rows);
  }

  /**
   * Applies the advice for the repeated queries of a history, in the models that are the advisor's
   * alone.
   */
  static List<AdviceRunner.Step> applyUnasked(
      Request request, List<PastQuery> history, long budget) {
    Mandate.Evidence evidence = evidence(history, ENOUGH_HISTORY_UNASKED);
    Mandate mandate =
        whole(request, AdviseCommand::isAdvisorsAlone, history, evidence, /* reviews= */ false);
    Workload workload = Workload.ofHistory(request, history).repeated();
    return new AdviseCommand(request, mandate, workload::showTo, /* ofOneQuery= */ false, budget)
        .advise(/* apply= */ true);
  }

  /** A build reads every layout's files, and may write them again. */
  private static boolean isAdvisorsAlone(DataModel model) {
    return model.definition().advised()
        && model.indexPlan().layouts().stream().allMatch(model.indexPlan()::isAdvised);
  }

  /** The statements of ADVISE FOR, found without reading any data; none if there is any trouble. */
  static List<Advice> hints(
      Request request, Queries queries, AnalyzedQuery query, CatalogVersion version) {
    try {
      Advisor advisor = advisor(request, version, toAdd(request));
      show(request, queries, query, advisor, version);
      return Lists.filter(advisor.smallestChange(null), advice -> advice.statement() != null);
    } catch (HaliteException leftToAdvise) {
      return List.of();
    }
  }

  private static List<Advice> show(
      Request request,
      Queries queries,
      AnalyzedQuery query,
      Advisor advisor,
      CatalogVersion version) {
    Workload.requireNoSecrets(queries.secrecy(query, version));
    if (query.tables().stream().noneMatch(table -> SystemTable.ownsSchema(table.schema()))) {
      WorkloadQuery one =
          new WorkloadQuery(
              "",
              List.of(1L),
              request.settings().timeZone(),
              /* knowsValues= */ true,
              /* confidential= */ false);
      advisor.observe(one, query, queries.values(query.attributes()), request.startMicros());
    }
    return List.of();
  }

  private static Mandate.Evidence evidence(List<PastQuery> history, int enough) {
    return history.size() >= enough ? Mandate.Evidence.ALL : Mandate.Evidence.NONE;
  }

  private static long budget(String text) {
    long bytes = SettingValues.size(text.strip());
    if (bytes < 0) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "BUDGET must be a size such as '500MB' or '2GiB', not '" + text + "'");
    }
    return bytes;
  }

  private static Mandate toAdd(Request request) {
    Privileges privileges = request.session().privileges(request.catalog().current());
    return Mandate.toAdd(
        request.settings().schema(),
        model -> privileges.readsWhole(model) && privileges.sees(model));
  }

  private static Mandate whole(
      Request request,
      Predicate<DataModel> edits,
      List<PastQuery> history,
      Mandate.Evidence evidence,
      boolean reviews) {
    Set<String> read = Set.copyOf(Lists.map(history, query -> ", " + query.layouts() + ", "));
    Map<String, Long> hits = request.database().history().hits();
    return new Mandate(
        request.settings().schema(),
        edits,
        /* ownsBudget= */ true,
        evidence,
        (model, layout) ->
            read.stream()
                .anyMatch(
                    layouts -> layouts.contains(", " + model.name() + ":" + layout.id() + ", ")),
        // The history does not say which Bloom indexes a query asked.
        index ->
            history.stream()
                .anyMatch(
                    query ->
                        query.rowGroupsSkipped() + query.filesSkipped() > 0
                            && Names.fold(query.query())
                                .contains(Names.fold(index.column().get(0)))),
        (model, layout) ->
            !reviews || hits.containsKey(HistoryStore.layoutKey(model.id(), layout.id())));
  }

  private static Advisor advisor(Request request, CatalogVersion version, Mandate mandate) {
    return new Advisor(
        request.database().planner(),
        request.database().storage(),
        version,
        request.execution(),
        mandate);
  }

  /**
   * Advice holds for the definitions that it was found under, so it is found again if those change.
   */
  private List<AdviceRunner.Step> advise(boolean apply) {
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      List<Advice> advice;
      CatalogVersion version;
      try (Lease lease = request.catalog().lease()) {
        version = lease.version();
        Advisor advisor = advisor(request, version, mandate);
        List<Advice> skipped = showing.showTo(advisor, version);
        long limit =
            budget != null ? budget : ofOneQuery ? Long.MAX_VALUE : advisor.defaultBudget();
        budget = limit;
        advice =
            Lists.concat(
                ofOneQuery ? advisor.smallestChange(limit) : advisor.advise(limit), skipped);
      }
      if (!apply) {
        return Lists.map(
            advice, each -> new AdviceRunner.Step(each, /* applied= */ false, each.reason()));
      }
      List<AdviceRunner.Step> steps = new AdviceRunner(request, version).run(advice);
      if (steps != null) {
        return ofOneQuery ? steps : Lists.concat(steps, trim(requireNonNull(budget)));
      }
    }
    throw ErrorCode.CONCURRENT_CHANGE.error(
        "The tables, models or grants keep changing, so nothing was applied; run ADVISE again");
  }

  /** Sizes were estimates, and the budget is a limit. */
  private List<AdviceRunner.Step> trim(long limit) {
    List<AdviceRunner.Step> steps = new ArrayList<>();
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      List<Advice> drops;
      CatalogVersion version;
      try (Lease lease = request.catalog().lease()) {
        version = lease.version();
        Advisor advisor = advisor(request, version, mandate);
        if (advisor.bytesInUse() <= limit) {
          break;
        }
        showing.showTo(advisor, version);
        drops = advisor.trim(limit);
      }
      if (drops.isEmpty()) {
        break;
      }
      Optional.ofNullable(new AdviceRunner(request, version).run(drops)).ifPresent(steps::addAll);
    }
    return steps;
  }

  private static List<@Nullable Object> row(int number, AdviceRunner.Step step) {
    Advice advice = step.advice();
    Advice.Effect effect = advice.effect();
    List<Long> labels =
        advice.queries().stream().flatMap(query -> query.labels().stream()).sorted().toList();
    return Result.row(
        number,
        advice.action().label(),
        advice.target(),
        advice.statement(),
        step.reason(),
        labels.size(),
        labels.stream().map(String::valueOf).collect(joining(", ")),
        advice.queries().stream()
            .max(Comparator.comparingInt(WorkloadQuery::runs))
            .map(WorkloadQuery::sql)
            .map(Strings::emptyToNull)
            .orElse(null),
        effect == null ? null : effect.size().rows(),
        effect == null ? null : effect.size().bytes(),
        effect == null ? null : effect.savedRows(),
        effect == null ? null : Math.round(effect.savedShare() * 1000) / 10.0,
        step.applied());
  }
}
