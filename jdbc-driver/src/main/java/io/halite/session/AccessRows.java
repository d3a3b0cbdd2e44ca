package io.halite.session;

import static io.halite.session.result.Columns.text;

import com.google.common.base.Strings;
import io.halite.access.Access;
import io.halite.access.Group;
import io.halite.access.Right;
import io.halite.access.Target;
import io.halite.planner.logical.Lists;
import io.halite.session.result.Result;
import io.halite.table.Names;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The system tables of users, groups, grants and row filters, as far as one user may see them. */
record AccessRows(Access access, Privileges privileges) {
  static final List<Column> USER_COLUMNS =
      List.of(text("user_name"), new Column("has_password", DataType.BOOLEAN));
  static final List<Column> GROUP_COLUMNS = List.of(text("group_name"), text("user_name"));
  static final List<Column> GRANT_COLUMNS =
      List.of(
          text("grantee"),
          text("privilege"),
          text("target_kind"),
          text("schema_name"),
          text("target_name"),
          text("column_name"));
  static final List<Column> FILTER_COLUMNS =
      List.of(
          text("filter_name"),
          text("schema_name"),
          text("table_name"),
          text("grantees"),
          text("definition"));

  List<List<@Nullable Object>> users() {
    return access.users().values().stream()
        .filter(user -> privileges.knows(user.name()))
        .map(user -> Result.row(user.name(), user.password() != null))
        .toList();
  }

  /** A row for each member, or one with none for an empty group. */
  List<List<@Nullable Object>> groups() {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Group group : access.groups().values()) {
      for (String member : Lists.filter(group.members(), privileges::knows)) {
        rows.add(Result.row(group.name(), access.user(member).orElseThrow().name()));
      }
      if (group.members().isEmpty() && privileges.isAdmin()) {
        rows.add(Result.row(group.name(), null));
      }
    }
    return rows;
  }

  List<List<@Nullable Object>> grants() {
    return access.grants().stream()
        .filter(
            grant ->
                privileges.knows(grant.grantee()) || privileges.holds(Right.ADMIN, grant.target()))
        .map(
            grant ->
                Result.row(
                    grant.grantee(),
                    Names.fold(grant.right().name()),
                    Names.fold(grant.target().kind().name()),
                    Strings.emptyToNull(grant.target().schema()),
                    Strings.emptyToNull(grant.target().name()),
                    grant.column()))
        .toList();
  }

  List<List<@Nullable Object>> rowFilters() {
    return access.rowFilters().stream()
        .filter(filter -> privileges.holds(Right.ADMIN, Target.ofTable(filter.table())))
        .map(
            filter ->
                Result.row(
                    filter.name(),
                    filter.table().schema(),
                    filter.table().name(),
                    String.join(", ", filter.grantees()),
                    filter.condition()))
        .toList();
  }
}
