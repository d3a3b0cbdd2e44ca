package io.halite.session;

import com.google.common.base.Predicates;
import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import io.halite.access.Right;
import io.halite.access.Target;
import io.halite.catalog.CatalogVersion;
import io.halite.catalog.Job;
import io.halite.model.DataModel;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.Models;
import io.halite.segment.BloomIndex;
import io.halite.segment.Dataflow;
import io.halite.session.result.Result;
import io.halite.table.TableName;
import io.halite.type.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a system table down to what a user may see. Each rule names the columns that it shows, so a
 * column that is added later is NULL until a rule allows it.
 */
final class SystemRows {
  private static final Predicate<String> EVERYTHING = Predicates.alwaysTrue();

  private final SystemTable table;
  private final CatalogVersion version;
  private final Privileges privileges;
  private final Models models;

  /** Read after the rows, so that each job has all the tables that its row tells of. */
  private final Supplier<Map<Long, Job>> jobs;

  private final Map<String, Boolean> hiddenSizes = new HashMap<>();

  SystemRows(SystemTable table, Request request, CatalogVersion version) {
    this.table = table;
    this.version = version;
    privileges = request.session().privileges(version);
    models = request.database().planner().models();
    jobs = Suppliers.memoize(() -> Maps.uniqueIndex(request.database().jobs().list(), Job::id));
  }

  /** Empty if it has been dropped, even if another has taken its name. */
  static Optional<DataModel> modelOf(Job job, CatalogVersion version) {
    return version.model(job.order().model()).filter(now -> now.id().equals(job.order().modelId()));
  }

  List<List<@Nullable Object>> restrict(List<List<@Nullable Object>> rows) {
    if (privileges.isAdmin()) {
      return rows;
    }
    List<String> names = Lists.map(table.columns(), Column::name);
    List<List<@Nullable Object>> shown = new ArrayList<>();
    for (List<@Nullable Object> row : rows) {
      Predicate<String> columns =
          rule(name -> Objects.requireNonNull(row.get(names.indexOf(name))));
      if (columns != null) {
        shown.add(Result.keeping(table.columns(), row, columns));
      }
    }
    return shown;
  }

  /** The columns to show of a row; null to leave it out. */
  private @Nullable Predicate<String> rule(Function<String, Object> row) {
    return switch (table) {
      case TABLES ->
          privileges.reads(tableOf(row))
              ? only("schema_name table_name table_type format refreshed_at age_seconds")
              : null;
      case MODELS -> model(modelNamed(row.apply("model")));
      case LAYOUTS ->
          layout(
              modelNamed(row.apply("model")),
              "model layout_id index_id dimensions measures shard_by kind sort_by partition_by bloom defined_by");
      case INDEXES ->
          row.apply("kind").equals("bloom")
              ? bloom(row, "index_name kind owner columns")
              : layout(modelNamed(row.apply("owner")), "index_name kind owner columns");
      case BLOOM_INDEXES ->
          bloom(row, "index_name schema_name table_name column_name fpp defined_by");
      case SEGMENTS -> segment(modelNamed(row.apply("model")));
      case JOBS, JOB_STEPS -> job(jobs.get().get((Long) row.apply("job_id")));
      // These are made for the user in the first place.
      case QUERY_HISTORY, LAST_QUERY, USERS, USER_GROUPS, GRANTS, ROW_FILTERS -> EVERYTHING;
    };
  }

  private @Nullable Predicate<String> model(DataModel model) {
    if (!privileges.sees(model)) {
      return null;
    }
    Predicate<String> shown = only("model dimensions measures layouts");
    shown = privileges.readsColumnsOf(model) ? shown.or(only("fact partition_column")) : shown;
    return hidesSizes(model) ? shown : shown.or(only("segments bytes"));
  }

  private @Nullable Predicate<String> layout(DataModel model, String withoutSizes) {
    if (!privileges.readsColumnsOf(model)) {
      return null;
    }
    return hidesSizes(model) ? only(withoutSizes) : EVERYTHING;
  }

  private @Nullable Predicate<String> bloom(Function<String, Object> row, String withoutSizes) {
    BloomIndex index = version.requireIndex((String) row.apply("index_name"));
    if (!privileges.reads(index.table(), index.column().get(0))) {
      return null;
    }
    return privileges.isFiltered(index.table()) ? only(withoutSizes) : EVERYTHING;
  }

  /** A segment's very name is a bound, and its second level is a column's value. */
  private @Nullable Predicate<String> segment(DataModel model) {
    if (!privileges.sees(model) || hidesSizes(model)) {
      return null;
    }
    return privileges.readsColumnsOf(model)
        ? EVERYTHING
        : only("model segment range_start range_end state runs row_count bytes frozen");
  }

  private @Nullable Predicate<String> job(@Nullable Job job) {
    DataModel model = job == null ? null : modelOf(job, version).orElse(null);
    if (job == null
        || model == null
        || !privileges.holds(Right.BUILD, Target.ofModel(model.name()))) {
      return null;
    }
    if (privileges.readsWhole(model) && privileges.readsWhole(job)) {
      return EVERYTHING;
    }
    boolean filtered = privileges.isFiltered(model) || privileges.isFiltered(job);
    if (table == SystemTable.JOB_STEPS) {
      return filtered ? null : EVERYTHING;
    }
    Predicate<String> shown =
        only(
            "job_id kind model state sql_state origin forced attempts created_at started_at ended_at");
    return filtered ? shown : shown.or(only("step progress row_count bytes range_start range_end"));
  }

  private boolean hidesSizes(DataModel model) {
    return hiddenSizes.computeIfAbsent(
        model.id(), id -> privileges.isFiltered(model) || hasEarlierSegments(model));
  }

  /** Those of another definition may have come from any tables and columns. */
  private boolean hasEarlierSegments(DataModel model) {
    Dataflow built = version.dataflow(model.name());
    return !built.segments().isEmpty()
        && models.usable(version).stream()
            .noneMatch(
                now ->
                    now.name().equals(model.name())
                        && now.fingerprint().equals(built.fingerprint()));
  }

  private DataModel modelNamed(Object name) {
    return version.requireModel((String) name);
  }

  private static TableName tableOf(Function<String, Object> row) {
    return new TableName((String) row.apply("schema_name"), (String) row.apply("table_name"));
  }

  private static Predicate<String> only(String names) {
    return Set.of(names.split(" "))::contains;
  }
}
