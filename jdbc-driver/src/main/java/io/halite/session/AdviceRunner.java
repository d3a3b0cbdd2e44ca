package io.halite.session;

import io.halite.access.Need;
import io.halite.catalog.CatalogVersion;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.model.DataModel;
import io.halite.model.ModelEdit;
import io.halite.planner.advise.Advice;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.FrozenRows;
import io.halite.segment.BloomIndex;
import io.halite.sql.parser.StatementParser;
import io.halite.sql.statement.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs the very statements of some advice: all the edits in one commit, and then the builds. */
final class AdviceRunner {
  /** One piece of advice, and what became of it. */
  record Step(Advice advice, boolean applied, String reason) {}

  private final Request request;

  /** That which the advice was found under. */
  private final CatalogVersion base;

  /** By the statement that failed, and by each that was taken back for that. */
  private final Map<Advice, String> failures = new HashMap<>();

  private boolean outdated;

  AdviceRunner(Request request, CatalogVersion base) {
    this.request = request;
    this.base = base;
  }

  /** Null, with nothing done, if a definition has changed since. */
  @Nullable List<Step> run(List<Advice> advice) {
    Map<Advice, Statement> statements = new LinkedHashMap<>();
    for (Advice each : advice) {
      if (each.statement() != null && each.action() != Advice.Action.REVIEW) {
        statements.put(each, StatementParser.parse(each.statement(), request.settings().schema()));
      }
    }
    request.execution().checkCancelled();
    CatalogVersion edited = request.catalog().commit(latest -> edit(latest, statements.values()));
    if (outdated) {
      return null;
    }
    statements.forEach(
        (each, statement) -> {
          try {
            if (statement instanceof Statement.CreateIndex create) {
              IndexCommands.create(request, create);
            } else if (statement instanceof Statement.BuildModel build) {
              JobCommands.build(request, build).close();
            }
          } catch (HaliteException failure) {
            request.execution().checkCancelled();
            failures.put(each, String.valueOf(failure.getMessage()));
            if (statement instanceof Statement.BuildModel build
                && failure.code() != ErrorCode.CANCELLED) {
              takeBack(
                  edited.requireModel(build.model()),
                  advice,
                  "its build failed: " + failure.getMessage());
            }
          }
        });
    return Lists.map(
        advice,
        each ->
            new Step(
                each,
                statements.containsKey(each) && !failures.containsKey(each),
                failures.getOrDefault(each, each.reason())));
  }

  private CatalogVersion edit(CatalogVersion latest, Collection<Statement> statements) {
    new Authorization(request, latest).checkRights(Need.ADMIN);
    outdated =
        latest.definitionVersion() != base.definitionVersion()
            || statements.stream()
                .anyMatch(
                    statement ->
                        statement instanceof Statement.DropIndex drop
                            && latest.index(drop.name()).filter(BloomIndex::advised).isEmpty());
    if (outdated) {
      return latest;
    }
    CatalogVersion edited = latest;
    // A model is compiled once for all its edits, and not once for each.
    Map<String, List<ModelEdit>> edits = new LinkedHashMap<>();
    for (Statement statement : statements) {
      if (statement instanceof Statement.AlterModel alter) {
        edits.computeIfAbsent(alter.model(), absent -> new ArrayList<>()).addAll(alter.edits());
      } else if (!(statement instanceof Statement.CreateIndex
          || statement instanceof Statement.BuildModel)) {
        edited = Definitions.edit(request, edited, statement);
      }
    }
    for (Map.Entry<String, List<ModelEdit>> model : edits.entrySet()) {
      edited =
          ModelCommands.alter(edited, new Statement.AlterModel(model.getKey(), model.getValue()));
    }
    return FrozenRows.guard(latest, edited, /* force= */ false, request.database().storage());
  }

  /** An index that cannot be built would fail every later build of its model too. */
  private void takeBack(DataModel model, List<Advice> advice, String reason) {
    Optional<DataModel> before = base.model(model.name());
    Set<Long> had = before.map(old -> old.indexPlan().layoutIds()).orElse(Set.of());
    List<ModelEdit> drops =
        model.indexPlan().layoutIds().stream()
            .filter(id -> !had.contains(id))
            .<ModelEdit>map(ModelEdit.DropLayout::new)
            .toList();
    request
        .catalog()
        .commit(
            latest -> {
              if (drops.isEmpty() || latest.model(model.name()).filter(model::equals).isEmpty()) {
                return latest;
              }
              CatalogVersion undone =
                  before.isEmpty()
                      ? latest.withoutModel(model.name())
                      : ModelCommands.alter(latest, new Statement.AlterModel(model.name(), drops));
              return FrozenRows.guard(
                  latest, undone, /* force= */ false, request.database().storage());
            });
    Set<Advice.Action> adding =
        Set.of(Advice.Action.CREATE_MODEL, Advice.Action.ADD_INDEX, Advice.Action.ADD_TABLE_INDEX);
    advice.stream()
        .filter(each -> adding.contains(each.action()) && model.name().equals(each.target()))
        .forEach(each -> failures.put(each, "taken back, since " + reason));
  }
}
