package io.halite.session;

import com.google.common.collect.Sets;
import io.halite.access.Access;
import io.halite.access.Grant;
import io.halite.access.Right;
import io.halite.access.RowFilter;
import io.halite.access.Target;
import io.halite.catalog.CatalogVersion;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.model.DataModel;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.ModelReach;
import io.halite.planner.translate.RelTranslator;
import io.halite.sql.AnalyzedQuery;
import io.halite.sql.statement.AccessChange;
import io.halite.sql.statement.Statement;
import io.halite.sql.text.SourceText;
import io.halite.sql.validate.QueryAnalyzer;
import io.halite.table.Names;
import io.halite.table.TableName;
import io.halite.type.Column;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** GRANT, REVOKE and row filters, and the commit of any change to who may do what. */
final class GrantCommands {
  private final Request request;
  private final CatalogVersion version;
  private final Access access;

  private GrantCommands(Request request, CatalogVersion version) {
    this.request = request;
    this.version = version;
    access = version.access();
  }

  static UnaryOperator<CatalogVersion> edit(Request request, AccessChange change) {
    boolean ofAccounts =
        change instanceof AccessChange.OfAccounts || change instanceof AccessChange.SetPassword;
    UnaryOperator<Access> accounts = ofAccounts ? AccountCommands.edit(change) : null;
    return version -> {
      Access before = version.access();
      Access after =
          accounts != null
              ? accounts.apply(before)
              : new GrantCommands(request, version).apply(change);
      if (request.session().identity() != null && before.hasAdmin() && !after.hasAdmin()) {
        throw ErrorCode.DEPENDENT_OBJECTS.error(
            "This would leave the database with no admin; grant ADMIN to another user first");
      }
      return version.withAccess(after);
    };
  }

  private Access apply(AccessChange change) {
    if (change instanceof AccessChange.Give give) {
      return give(give.target(), give.grants());
    } else if (change instanceof AccessChange.Revoke revoke) {
      return revoke(revoke);
    } else if (change instanceof AccessChange.CreateRowFilter create) {
      return createFilter(create.filter(), create.replace());
    }
    AccessChange.DropRowFilter drop = (AccessChange.DropRowFilter) change;
    Access rest = access.withoutRowFilters(filter -> filter.is(drop.name(), drop.table()));
    if (rest.equals(access) && !drop.ifExists()) {
      version.requireRelation(drop.table());
      throw AccountCommands.missing(
          "row filter", drop.name(), Lists.map(access.filtersOn(drop.table()), RowFilter::name));
    }
    return rest;
  }

  private Access give(Target target, List<Grant> grants) {
    requireTarget(target);
    for (Grant grant : grants) {
      requireGrantee(grant.grantee());
      if (grant.column() != null) {
        requireColumn(target.asTable(), grant.column());
      } else if (target.kind() == Target.Kind.MODEL && grant.right() == Right.QUERY) {
        requirePlain(version.requireModel(target.name()));
      }
    }
    return access.withGrants(grants);
  }

  /** One that would change nothing is refused, or its author would believe a right to be gone. */
  private Access revoke(AccessChange.Revoke statement) {
    Access rest = access;
    for (Grant revoked : statement.grants()) {
      Grant whole = withoutColumn(revoked);
      if (revoked.column() != null && access.grants().contains(whole)) {
        throw ErrorCode.WRONG_OBJECT_TYPE.error(
            Names.quote(revoked.grantee())
                + " has QUERY on all of "
                + revoked.target()
                + "; revoke that, and grant the other columns");
      }
      Predicate<Grant> gone =
          grant -> grant.equals(revoked) || withoutColumn(grant).equals(revoked);
      if (!statement.ifExists() && access.grants().stream().noneMatch(gone)) {
        requireTarget(statement.target());
        requireGrantee(revoked.grantee());
        throw ErrorCode.UNDEFINED_OBJECT.error(
            Names.quote(revoked.grantee())
                + " has no grant of "
                + revoked.right()
                + (revoked.column() == null ? "" : " (" + revoked.column() + ")")
                + " on "
                + revoked.target()
                + "; the right may come from a group or a wider grant, which SHOW GRANTS lists");
      }
      rest = rest.withoutGrants(gone);
    }
    return rest;
  }

  private static Grant withoutColumn(Grant grant) {
    return new Grant(grant.grantee(), grant.right(), grant.target(), null);
  }

  private Access createFilter(RowFilter filter, boolean replace) {
    RelationCommands.checkNotSystem(filter.table());
    TableName table =
        RelationCommands.require(version, filter.table(), Statement.RelationKind.TABLE).name();
    filter.grantees().forEach(this::requireGrantee);
    if (!replace && access.rowFilters().stream().anyMatch(old -> old.is(filter.name(), table))) {
      throw ErrorCode.DUPLICATE_OBJECT.error(
          "\""
              + table
              + "\" has a row filter named "
              + Names.quote(filter.name())
              + " already; use CREATE OR REPLACE, or drop it");
    }
    try {
      AnalyzedQuery rows =
          new QueryAnalyzer(new Namespace(version).unrestricted(table.schema()))
              .analyze("SELECT 1 FROM " + table.toSql() + " WHERE (" + filter.condition() + ")");
      new RelTranslator(ZoneOffset.UTC).translate(rows.rel());
    } catch (HaliteException invalid) {
      throw SourceText.withoutPlace(invalid).at("row filter " + Names.quote(filter.name()));
    }
    return access.withRowFilter(
        new RowFilter(filter.name(), table, filter.grantees(), filter.condition()));
  }

  private void requireTarget(Target target) {
    switch (target.kind()) {
      case DATABASE -> {}
      case SCHEMA -> version.requireSchema(target.schema());
      case MODEL -> version.requireModel(target.name());
      case TABLE -> {
        RelationCommands.checkNotSystem(target.asTable());
        version.requireRelation(target.asTable());
      }
    }
  }

  private void requireGrantee(String name) {
    if (!access.hasGrantee(name)) {
      throw AccountCommands.missing(
          "user or group", name, Sets.union(access.users().keySet(), access.groups().keySet()));
    }
  }

  private void requireColumn(TableName table, String column) {
    List<String> names =
        Lists.map(
            Namespace.columns(request.session().tables(version, table.schema()), table),
            Column::name);
    if (names.stream().noneMatch(name -> Names.same(name, column))) {
      throw ErrorCode.UNDEFINED_COLUMN.error(Names.missing("column", column, names));
    }
  }

  private void requirePlain(DataModel model) {
    if (!ModelReach.of(request.database().planner().models().resolve(model, version)).isPlain()) {
      throw ErrorCode.NOT_SUPPORTED.error(
          "Model "
              + Names.quote(model.name())
              + " has a filter, a view or a nested column, so QUERY on its columns would open more"
              + " than it holds; grant a view, tables or columns instead");
    }
  }
}
