package io.halite.session;

import io.halite.access.Access;
import io.halite.access.Grant;
import io.halite.access.Right;
import io.halite.access.Target;
import io.halite.access.User;
import io.halite.catalog.CatalogVersion;
import io.halite.catalog.Job;
import io.halite.error.ErrorCode;
import io.halite.model.DataModel;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.ModelReach;
import io.halite.planner.model.Models;
import io.halite.storage.ingest.Rejects;
import io.halite.storage.kept.Meeting;
import io.halite.table.ExternalTable;
import io.halite.table.Names;
import io.halite.table.Relation;
import io.halite.table.TableName;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one user may do under one version of the definitions. Threads share it. */
final class Privileges {
  /** Those of the program that opened the folder, and of each admin of the database. */
  static final Privileges ALL =
      new Privileges(CatalogVersion.EMPTY, new Models(), null, Set.of(), List.of());

  private final CatalogVersion version;
  private final Models models;
  private final @Nullable User user;
  private final Set<String> grantees;
  private final Set<Grant> whole = new HashSet<>();

  /** The folded names of single columns, granted by themselves or with a model. */
  private final Map<TableName, Set<String>> columns = new HashMap<>();

  private final Map<String, Set<TableName>> modelTables = new ConcurrentHashMap<>();
  private final Map<TableName, Boolean> transparentViews = new ConcurrentHashMap<>();

  private Privileges(
      CatalogVersion version,
      Models models,
      @Nullable User user,
      Set<String> grantees,
      List<Grant> grants) {
    this.version = version;
    this.models = models;
    this.user = user;
    this.grantees = grantees;
    for (Grant grant : grants) {
      Target target = grant.target();
      if (grant.column() != null) {
        addColumns(target.asTable(), Set.of(grant.column()));
        continue;
      }
      whole.add(anyones(grant.right(), target));
      if (target.kind() == Target.Kind.MODEL && grant.right().includes(Right.QUERY)) {
        version
            .model(target.name())
            .flatMap(this::reach)
            .filter(ModelReach::isPlain)
            .ifPresent(reach -> reach.columns().forEach(this::addModelColumns));
      }
    }
  }

  /** Fails if the user has been dropped, even if another has taken the name. */
  static Privileges of(User user, CatalogVersion version, Models models) {
    Access access = version.access();
    if (!access.has(user)) {
      throw ErrorCode.INVALID_AUTHORIZATION.error(
          "The user " + Names.quote(user.name()) + " has been dropped");
    }
    Set<String> grantees = access.granteesFor(user);
    List<Grant> grants = Lists.filter(access.grants(), grant -> grantees.contains(grant.grantee()));
    Privileges own = new Privileges(version, models, user, grantees, grants);
    return own.holds(Right.ADMIN, Target.DATABASE) ? ALL : own;
  }

  private void addColumns(TableName table, Set<String> names) {
    columns.computeIfAbsent(table, absent -> new HashSet<>()).addAll(names);
  }

  /** Whoever granted the model administers its histories too. */
  private void addModelColumns(TableName table, Set<String> names) {
    Dependents.withHistories(Set.of(table), version).forEach(each -> addColumns(each, names));
  }

  private static Grant anyones(Right right, Target target) {
    return new Grant("", right, target, null);
  }

  boolean isAdmin() {
    return user == null;
  }

  /** Sessions may share plans if this is equal for them. */
  @Nullable String planOwner() {
    return user == null ? null : user.id();
  }

  /** Whether it is the user, or one of the user's groups, or else the user sees everyone. */
  boolean knows(String grantee) {
    return isAdmin() || grantees.contains(Names.fold(grantee));
  }

  /** By a grant on the target or on what holds it. A model is held by all its tables together. */
  boolean holds(Right right, Target target) {
    if (isAdmin()
        || whole.contains(anyones(right, target))
        || whole.contains(anyones(Right.ADMIN, target))) {
      return true;
    }
    return switch (target.kind()) {
      case DATABASE -> false;
      case SCHEMA -> holds(right, Target.DATABASE);
      case TABLE -> holds(right, Target.ofSchema(target.schema()));
      case MODEL ->
          version
              .model(target.name())
              .map(model -> holdsAll(right, tablesOf(model)))
              .orElseGet(() -> holds(right, Target.DATABASE));
    };
  }

  boolean holdsAll(Right right, Collection<TableName> tables) {
    return tables.stream().allMatch(table -> holds(right, Target.ofTable(table)));
  }

  boolean seesSchema(String schema) {
    Target target = Target.ofSchema(schema);
    return Names.same(schema, TableName.DEFAULT_SCHEMA)
        || Names.same(schema, SystemTable.SCHEMA)
        || holds(Right.QUERY, target)
        || holds(Right.BUILD, target)
        || version.relations().stream()
            .map(Relation::name)
            .anyMatch(name -> Names.same(name.schema(), schema) && reads(name));
  }

  /** Whether the user may name the table or view in a query. */
  boolean reads(TableName table) {
    if (readsEveryColumn(table)) {
      return true;
    }
    // A table may have been replaced by one without the columns that were granted.
    return (columns.containsKey(table) || isGranted(table))
        && version
            .table(table)
            .map(found -> found.columns().stream().anyMatch(each -> reads(table, each.name())))
            .orElse(true);
  }

  boolean reads(TableName table, String column) {
    return reads(table, column, name -> false);
  }

  /**
   * A stream's table has its history's values, so a column that both have needs a grant on each.
   *
   * @param lent the tables that need no grant
   */
  boolean reads(TableName table, String column, Predicate<TableName> lent) {
    return (lent.test(table)
            || isGranted(table)
            || columns.getOrDefault(table, Set.of()).contains(Names.fold(column)))
        && Meeting.historyOf(table, version)
            .filter(history -> hasColumn(history, column))
            .map(history -> reads(history.name(), column, lent))
            .orElse(true);
  }

  private static boolean hasColumn(ExternalTable table, String name) {
    return Stream.concat(table.columns().stream(), Stream.ofNullable(table.hiddenColumn()))
        .anyMatch(column -> Names.same(column.name(), name));
  }

  boolean readsEveryColumn(TableName table) {
    return readsEveryColumn(table, name -> false);
  }

  boolean readsEveryColumn(TableName table, Predicate<TableName> lent) {
    return Dependents.withHistories(Set.of(table), version).stream()
        .allMatch(each -> lent.test(each) || isGranted(each));
  }

  /** Whether the user may query every column of all that a view names. Finding out analyzes it. */
  boolean readsAllBeneath(TableName view) {
    return transparentViews.computeIfAbsent(
        view,
        name ->
            Dependents.namesIn(version.view(name).orElseThrow(), new Namespace(version)).stream()
                .allMatch(this::readsEveryColumn));
  }

  /** Each system table leaves out what the user may not see by itself. */
  private boolean isGranted(TableName table) {
    return holds(Right.QUERY, Target.ofTable(table)) || SystemTable.find(table) != null;
  }

  boolean isFiltered(TableName table) {
    return hasOwnFilters(table) || filteredHistory(table).isPresent();
  }

  private boolean hasOwnFilters(TableName table) {
    // A stream's rejected events are rows that its filters cannot test.
    TableName stream = version.table(table).map(Rejects::ownerOf).orElse(null);
    return (!version.access().filtersOn(table).isEmpty()
            || (stream != null && hasOwnFilters(stream)))
        && !holds(Right.ADMIN, Target.ofTable(table));
  }

  private Optional<TableName> filteredHistory(TableName table) {
    return Meeting.historyOf(table, version).map(ExternalTable::name).filter(this::hasOwnFilters);
  }

  /** SQL for the rows that the user sees; null for all of them. */
  @Nullable String condition(TableName table) {
    String own = null;
    if (hasOwnFilters(table)) {
      List<String> conditions = conditionsOn(table);
      own = conditions.isEmpty() ? "FALSE" : String.join(" OR ", conditions);
    }
    TableName history = filteredHistory(table).orElse(null);
    if (history == null) {
      return own;
    }
    String earlier = HistoryFilters.condition(table, conditionsOn(history), version);
    return own == null ? earlier : "(" + own + ") AND (" + earlier + ")";
  }

  private List<String> conditionsOn(TableName table) {
    return version.access().filtersOn(table).stream()
        .filter(filter -> !Collections.disjoint(filter.grantees(), grantees))
        .map(filter -> "(" + filter.condition() + ")")
        .toList();
  }

  /** Whether the user still sees all of these tables that they saw under earlier privileges. */
  boolean keeps(Privileges earlier, Set<TableName> tables) {
    if (isAdmin() || equals(earlier)) {
      return true;
    }
    // An admin's rows of the system tables are everyone's.
    return !earlier.isAdmin()
        && Dependents.withHistories(tables, earlier.version).stream()
            .allMatch(table -> keeps(earlier, table));
  }

  private boolean keeps(Privileges earlier, TableName table) {
    String condition = condition(table);
    return (condition == null || condition.equals(earlier.condition(table)))
        && (earlier.isGranted(table)
            ? isGranted(table)
            : earlier.columns.getOrDefault(table, Set.of()).stream()
                .allMatch(column -> reads(table, column) || !earlier.reads(table, column)));
  }

  /** Whether nothing in the table is hidden from the user. */
  boolean readsWhole(TableName table) {
    return readsEveryColumn(table) && !isFiltered(table);
  }

  boolean readsWhole(DataModel model) {
    return isAdmin() || tablesOf(model).stream().allMatch(this::readsWhole);
  }

  /** Its model may have had other tables when it ran. */
  boolean readsWhole(Job job) {
    return !isFiltered(job) && job.tables().stream().allMatch(this::readsWhole);
  }

  /** A table that has been dropped has taken its row filters with it. */
  boolean isFiltered(Job job) {
    return !isAdmin()
        && job.tables().stream()
            .anyMatch(table -> version.relation(table).isEmpty() || isFiltered(table));
  }

  boolean isFiltered(DataModel model) {
    return !isAdmin() && tablesOf(model).stream().anyMatch(this::isFiltered);
  }

  /** Whether the user may read each column behind its dimensions, measures and computed columns. */
  boolean readsColumnsOf(DataModel model) {
    return holds(Right.QUERY, Target.DATABASE)
        || (model.definition().relations().stream().allMatch(this::reads)
            && (holdsAll(Right.QUERY, tablesOf(model))
                || reach(model).filter(reach -> readsAll(reach.columns())).isPresent()));
  }

  private boolean readsAll(Map<TableName, Set<String>> wanted) {
    return wanted.entrySet().stream()
        .allMatch(each -> each.getValue().stream().allMatch(name -> reads(each.getKey(), name)));
  }

  /** Whether the user may know of the model. */
  boolean sees(DataModel model) {
    return holds(Right.BUILD, Target.ofModel(model.name())) || readsColumnsOf(model);
  }

  boolean reaches(DataModel model, Set<TableName> tables) {
    return !Collections.disjoint(tablesOf(model), tables);
  }

  private Set<TableName> tablesOf(DataModel model) {
    return modelTables.computeIfAbsent(
        model.id(), id -> Dependents.readBy(model.definition(), version));
  }

  private Optional<ModelReach> reach(DataModel model) {
    return models.usable(version).stream()
        .filter(usable -> usable.name().equals(model.name()))
        .findFirst()
        .map(ModelReach::of);
  }
}
