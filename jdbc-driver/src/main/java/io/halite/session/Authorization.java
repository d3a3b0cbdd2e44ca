package io.halite.session;

import io.halite.access.Need;
import io.halite.access.Right;
import io.halite.access.Target;
import io.halite.catalog.CatalogVersion;
import io.halite.catalog.Job;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.error.NearMiss;
import io.halite.model.ModelDefinition;
import io.halite.session.result.Result;
import io.halite.table.Names;
import io.halite.table.TableName;
import io.halite.table.View;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks a statement's {@link Need}, before anything tells whether what it names exists. */
final class Authorization {
  /** The columns of a command's result that hold no count or bound. */
  private static final Set<String> WITHOUT_SIZES =
      Set.of("model", "index_name", "job_id", "kind", "state", "sql_state", "elapsed_ms");

  private final Request request;
  private final CatalogVersion version;
  private final Privileges privileges;

  Authorization(Request request, CatalogVersion version) {
    this.request = request;
    this.version = version;
    privileges = request.session().privileges(version);
  }

  /** Checks a command and runs it, keeping from its result and errors what the user may not see. */
  Result run(Need need, Supplier<Result> command) {
    checkRights(need);
    checkFiles(need);
    if (privileges.isAdmin() || need instanceof Need.Nothing) {
      return command.get();
    }
    try {
      return concealing(need, command);
    } catch (HaliteException failure) {
      // A hint is drawn from every name in the database.
      throw failure.code().error(NearMiss.withoutHint(String.valueOf(failure.getMessage())));
    }
  }

  /** A build reads all of its tables, whoever asks for it. */
  private Result concealing(Need need, Supplier<Result> command) {
    Need.Granted granted = asGrant(need);
    if (granted == null) {
      return command.get();
    }
    Target target = granted.target();
    boolean whole = true;
    boolean filtered = false;
    if (target.kind() == Target.Kind.MODEL && version.model(target.name()).isPresent()) {
      whole = privileges.readsWhole(version.requireModel(target.name()));
      filtered = privileges.isFiltered(version.requireModel(target.name()));
    } else if (target.kind() == Target.Kind.TABLE && version.table(target.asTable()).isPresent()) {
      whole = privileges.readsWhole(target.asTable());
      filtered = privileges.isFiltered(target.asTable());
    }
    if (need instanceof Need.OnJob wanted) {
      Job job = request.database().jobs().require(wanted.id());
      whole &= privileges.readsWhole(job);
      filtered |= privileges.isFiltered(job);
    }
    if (whole) {
      return command.get();
    }
    Result result = Secrecy.VALUES.run(command);
    return result.keeping(filtered ? WITHOUT_SIZES::contains : name -> !name.equals("error"));
  }

  void checkRights(Need need) {
    if (privileges.isAdmin() || need instanceof Need.Nothing) {
      return;
    }
    if (need instanceof Need.Granted granted) {
      require(granted.right(), granted.target());
    } else if (need instanceof Need.OnIndex index) {
      require(holds(asGrant(need)), index.right() + " on the index's table");
    } else if (need instanceof Need.OnJob) {
      require(holds(asGrant(need)), "the right to start that job");
    } else if (need instanceof Need.WholeModel model) {
      require(
          version.model(model.model()).filter(privileges::readsWhole).isPresent(),
          "QUERY on every row and column of the model's tables");
    } else if (need instanceof Need.NewModel model) {
      ModelDefinition definition = model.definition();
      require(
          privileges.holdsAll(Right.ADMIN, Dependents.readBy(definition, version)),
          "ADMIN on each table and view that the model reads");
      if (version.model(definition.name()).isPresent()) {
        require(Right.ADMIN, Target.ofModel(definition.name()));
      }
    } else if (need instanceof Need.EditedModel model) {
      require(
          version
              .model(model.model())
              .filter(
                  found ->
                      privileges.holdsAll(
                          Right.ADMIN, Dependents.readBy(found.definition(), version)))
              .isPresent(),
          "ADMIN on each table and view that the model reads");
    } else if (need instanceof Need.WithDependents relation) {
      require(Right.ADMIN, relation.target());
      checkDependents(relation.relation(), relation.target().kind() == Target.Kind.SCHEMA);
    } else if (!(need instanceof Need.OwnAccount account && isOwn(account.user()))) {
      require(Right.ADMIN, Target.DATABASE);
    }
  }

  private void checkFiles(Need need) {
    Identity identity = request.session().identity();
    if (identity != null && need instanceof Need.File file) {
      identity.roots().checkFile(file.path(), request.database().folder());
    } else if (identity != null && need instanceof Need.Location table) {
      identity.roots().checkLocation(table.format(), table.location(), request.database());
    }
  }

  /** Null for an index or a job that is gone, and for a need that is no single grant. */
  private Need.@Nullable Granted asGrant(Need need) {
    if (need instanceof Need.OnIndex wanted) {
      return version
          .index(wanted.index())
          .map(index -> new Need.Granted(wanted.right(), Target.ofTable(index.table())))
          .orElse(null);
    }
    if (need instanceof Need.OnJob wanted) {
      return request.database().jobs().list().stream()
          .filter(job -> job.id() == wanted.id() && SystemRows.modelOf(job, version).isPresent())
          .map(
              job ->
                  new Need.Granted(
                      job.order().kind() == Job.Kind.FREEZE ? Right.ADMIN : Right.BUILD,
                      Target.ofModel(job.order().model())))
          .findFirst()
          .orElse(null);
    }
    return need instanceof Need.Granted granted ? granted : null;
  }

  /**
   * A new view has dependents too, if it takes a name that they found in another schema. Whoever
   * defines what an admin's view reads decides which rows of its other tables it opens.
   */
  private void checkDependents(TableName name, boolean defines) {
    boolean isNew = version.relation(name).isEmpty() && version.schema(name.schema()).isPresent();
    Dependents dependents =
        Dependents.of(
            isNew ? version.withRelation(new View(name, "SELECT 1")) : version,
            StreamTables.withRejects(version, name));
    require(
        privileges.holdsAll(Right.ADMIN, dependents.views())
            && dependents.models().stream()
                .allMatch(model -> privileges.holds(Right.ADMIN, Target.ofModel(model)))
            && !(defines && dependents.views().stream().anyMatch(this::opensOthersTables)),
        "ADMIN on each view and model that uses \"" + name + "\", and on what they read");
  }

  private boolean opensOthersTables(TableName name) {
    View view = version.view(name).orElseThrow();
    Set<TableName> named = Dependents.namesIn(view, new Namespace(version));
    return !view.confined()
        && !privileges.holdsAll(Right.ADMIN, Dependents.withHistories(named, version));
  }

  /** A program's connection for a tenant must not give its user a way to log in. */
  private boolean isOwn(String user) {
    Identity identity = Objects.requireNonNull(request.session().identity());
    return Names.same(user, identity.user().name())
        && identity.attributes().isEmpty()
        && identity.user().password() != null
        && version.access().user(user).orElseThrow().password() != null;
  }

  private boolean holds(Need.@Nullable Granted granted) {
    return granted != null && privileges.holds(granted.right(), granted.target());
  }

  private void require(Right right, Target target) {
    require(privileges.holds(right, target), right + " on " + target);
  }

  static void require(boolean met, String what) {
    if (!met) {
      throw ErrorCode.PERMISSION_DENIED.error("Permission denied: this needs " + what);
    }
  }
}
