package io.halite.session;

import com.google.common.base.Strings;
import io.halite.access.User;
import io.halite.catalog.CatalogVersion;
import io.halite.cluster.ClusterSettings;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Turns;
import io.halite.engine.expr.Expr.Literal;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.pgcatalog.Client;
import io.halite.planner.logical.Lists;
import io.halite.segment.BloomIndex;
import io.halite.session.result.Description;
import io.halite.session.result.ListedTable;
import io.halite.session.result.Result;
import io.halite.session.settings.Setting;
import io.halite.session.settings.SettingValues;
import io.halite.session.settings.Settings;
import io.halite.sql.TableLookup;
import io.halite.sql.text.LiteralLifter;
import io.halite.table.TableName;
import io.halite.type.Column;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * One user's settings on a shared database. Any number of threads may run statements on it at once.
 * A failure is a {@link HaliteException}.
 */
public final class Session implements AutoCloseable {
  private static final String CLOSED = "The connection is closed";

  private final Database database;
  private final @Nullable Identity identity;
  private final Deque<Activity> activities = new ArrayDeque<>();
  private volatile Settings settings;
  private volatile BuildListener buildListener = BuildListener.NONE;
  private volatile @Nullable QueryRecord lastQuery;
  private volatile Client client = Client.NONE;
  private volatile boolean closed;
  private volatile boolean takesPartialResults = true;

  private Session(Database database, Settings settings, @Nullable Identity identity) {
    this.identity = identity;
    this.database = database;
    this.settings = settings;
  }

  /** For the database's own work. It does not hold the database open, and is never closed. */
  static Session ofDatabase(Database database) {
    return new Session(database, Settings.defaults(), null);
  }

  /** The folder is created if absent. Sessions on one folder share its caches and threads. */
  public static Session open(Path folder, Map<String, String> settings) {
    boolean readOnly = false;
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      if (!ClusterSettings.isKey(setting.getKey())
          && Setting.named(setting.getKey()) == Setting.READ_ONLY) {
        readOnly = SettingValues.truth(Setting.READ_ONLY, setting.getValue().strip());
      }
    }
    Session session =
        new Session(OpenDatabases.acquire(folder, readOnly), Settings.defaults(), null);
    try {
      settings.forEach(session::set);
      return session;
    } catch (RuntimeException failure) {
      session.close();
      throw failure;
    }
  }

  /**
   * Another session on the database, which has this one's user, starts with its settings and may
   * outlive it.
   */
  public Session fork() {
    return fork(identity);
  }

  /**
   * Another session, which can do only what the user has been granted, and nothing once the user is
   * dropped.
   *
   * @param attributes what CONNECTION_ATTRIBUTE reads
   * @param roots the folders under which an admin may name files; with none, nobody may
   */
  public Session forkAs(User user, Map<String, String> attributes, List<Path> roots) {
    checkHasNoUser();
    return fork(Identity.of(user, attributes, roots));
  }

  /** Tools send some name and password to any database, so they count only once it has users. */
  public Session logIn(@Nullable String name, @Nullable String password) {
    if (name == null || name.isEmpty() || !accounts().hasUsers()) {
      return fork();
    }
    User user =
        accounts()
            .authenticate(name, Strings.nullToEmpty(password))
            .orElseThrow(() -> ErrorCode.INVALID_PASSWORD.error("Wrong user name or password"));
    return forkAs(user, Map.of(), List.of());
  }

  private synchronized Session fork(@Nullable Identity as) {
    checkOpen();
    OpenDatabases.retain(database.key());
    return new Session(database, settings, as);
  }

  /** Only for a session with no user. */
  public Accounts accounts() {
    checkOpen();
    checkHasNoUser();
    return new Accounts(database.catalog());
  }

  private void checkHasNoUser() {
    if (identity != null) {
      throw ErrorCode.PERMISSION_DENIED.error("A user's connection cannot act for other users");
    }
  }

  /**
   * As it was on connecting. Null for the program that opened the folder, which may do anything.
   */
  public @Nullable User user() {
    return identity == null ? null : identity.user();
  }

  /** Whether it has ADMIN on the database now. */
  public boolean isAdmin() {
    return identity == null
        || (new Accounts(database.catalog()).exists(identity.user())
            && privileges(current()).isAdmin());
  }

  @Nullable Identity identity() {
    return identity;
  }

  Privileges privileges(CatalogVersion version) {
    return identity == null ? Privileges.ALL : database.privileges().of(identity.user(), version);
  }

  /** The tables and views that the user may name. */
  TableLookup tables(CatalogVersion version, String schema) {
    return GrantedTables.of(version, schema, privileges(version));
  }

  public static int countParameters(String sql) {
    return LiteralLifter.lift(sql).parameterCount();
  }

  /** For one call of {@link #execute}; whoever holds it can cancel that statement. */
  public Execution newExecution() {
    Settings current = settings;
    return database.newExecution(database.workers(), current.threads(), current.batchSize());
  }

  /**
   * Runs a statement as far as its first rows. A query reads one version of the catalog, and holds
   * that version's files until its last row is read or its result is closed.
   *
   * @param parameters one for each {@code ?}; null for a NULL of whatever type fits
   */
  public Result execute(String sql, List<@Nullable Literal> parameters, Execution execution) {
    return execute(sql, parameters, execution, new Clearance(this));
  }

  /** The same, noting the rights that a query starts under in a clearance of this session. */
  public Result execute(
      String sql, List<@Nullable Literal> parameters, Execution execution, Clearance clearance) {
    Request request = Request.startingNow(this, sql, parameters, execution, clearance);
    Activity activity = begin(execution);
    Turns.begin(request.startNanos());
    return activity.start(request);
  }

  /** A parameter that is null here takes the type that its place implies. */
  public Description describe(String sql, List<@Nullable Literal> parameters) {
    checkOpen();
    return HiveSchemas.addingMissingTables(
        Request.startingNow(this, sql, parameters, newExecution()),
        request -> new Queries(request).describe());
  }

  private synchronized Activity begin(Execution execution) {
    checkOpen();
    Activity activity = new Activity(execution, this);
    activities.add(activity);
    return activity;
  }

  synchronized void end(Activity activity) {
    activities.removeLastOccurrence(activity);
    Turns.end();
  }

  /** Runs a short task, such as a timeout, on the database's timer. */
  public Future<?> schedule(Runnable task, long nanos) {
    checkOpen();
    return database.workers().schedule(task, nanos);
  }

  public Settings settings() {
    return settings;
  }

  /** Checks and changes a setting. Null, or the word DEFAULT, gives it its default. */
  public synchronized void set(Setting setting, @Nullable String value) {
    checkOpen();
    // Hive and Kylin give that name to a schema.
    boolean restores =
        isDefault(value)
            && !(setting == Setting.SCHEMA && schemas().stream().anyMatch(Session::isDefault));
    settings = SettingCommands.apply(this, setting, restores ? null : value);
    database.workers().allow(settings.threads());
  }

  /** The same by its key, which may also be a property of Spark's. */
  public void set(String key, @Nullable String value) {
    if (ClusterSettings.isKey(key)) {
      checkOpen();
      ClusterCommands.set(this, key, isDefault(value) ? null : value);
    } else {
      set(Setting.named(key), value);
    }
  }

  private static boolean isDefault(@Nullable String value) {
    return value == null || value.equalsIgnoreCase("default");
  }

  /** For {@code pg_settings}, {@code pg_backend_pid} and their kind. */
  public void setClient(Client value) {
    client = value;
  }

  Client client() {
    return client;
  }

  /** For a client that cannot be warned: its queries scan everything, whatever it sets. */
  public void refusePartialResults() {
    takesPartialResults = false;
  }

  boolean takesPartialResults() {
    return takesPartialResults;
  }

  public void setBuildListener(BuildListener listener) {
    buildListener = listener;
  }

  /** By its setting, or because this process may not write to the folder. */
  public boolean isReadOnly() {
    return database.catalog().isReadOnly();
  }

  public Path folder() {
    return database.folder();
  }

  /** In order of name, with {@code sys}. Like the next three, it has only what the user may see. */
  public List<String> schemas() {
    CatalogVersion version = current();
    return Namespace.schemas(version, privileges(version));
  }

  /** In order of name, with the system tables. */
  public List<ListedTable> relations() {
    CatalogVersion version = current();
    Privileges privileges = privileges(version);
    return Lists.filter(
        new Namespace(version).relations(), listed -> privileges.reads(listed.name()));
  }

  /** None for a relation that is gone, or a view that its tables no longer fit. */
  public List<Column> columnsIfValid(TableName name) {
    return Namespace.columnsIfValid(tables(current(), TableName.DEFAULT_SCHEMA), name);
  }

  public List<BloomIndex> indexes() {
    CatalogVersion version = current();
    Privileges privileges = privileges(version);
    return version.indexes().stream()
        .filter(index -> privileges.reads(index.table(), index.column().get(0)))
        .toList();
  }

  CatalogVersion current() {
    checkOpen();
    return database.catalog().current();
  }

  Database database() {
    return database;
  }

  BuildListener buildListener() {
    return buildListener;
  }

  @Nullable QueryRecord lastQuery() {
    return lastQuery;
  }

  void record(QueryRecord query) {
    lastQuery = query;
    database.history().add(query);
  }

  private void checkOpen() {
    if (closed) {
      throw ErrorCode.CONNECTION_CLOSED.error(CLOSED);
    }
  }

  public boolean isClosed() {
    return closed;
  }

  /** Stops its statements and waits for them. The last session to close closes the database. */
  @Override
  public void close() {
    List<Activity> running;
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      running = new ArrayList<>(activities);
    }
    try {
      running.forEach(activity -> activity.abort(CLOSED));
    } finally {
      OpenDatabases.release(database.key());
    }
  }
}
