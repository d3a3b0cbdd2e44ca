package io.halite.sql.statement;

import io.halite.access.Grant;
import io.halite.access.Need;
import io.halite.access.Right;
import io.halite.access.RowFilter;
import io.halite.access.Target;
import io.halite.table.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement about users, groups, grants or row filters. */
public sealed interface AccessChange {
  Need need();

  /** A change that only an admin of the database may make. */
  sealed interface OfAccounts extends AccessChange {
    @Override
    default Need need() {
      return Need.ADMIN;
    }
  }

  /** A password as it was written, which no message or log can print by accident. */
  record Password(String text) {
    @Override
    public String toString() {
      return "(password)";
    }
  }

  record CreateUser(
      String name, boolean ifNotExists, @Nullable Password password, List<String> groups)
      implements OfAccounts {}

  /** ALTER USER. With no password, the user can no longer log in. */
  record SetPassword(String user, @Nullable Password password) implements AccessChange {
    @Override
    public Need need() {
      return password == null ? Need.ADMIN : new Need.OwnAccount(user);
    }
  }

  record DropUser(String name, boolean ifExists) implements OfAccounts {}

  record CreateGroup(String name, boolean ifNotExists, List<String> members)
      implements OfAccounts {}

  record AlterGroup(String name, boolean add, List<String> members) implements OfAccounts {}

  record DropGroup(String name, boolean ifExists) implements OfAccounts {}

  /** A GRANT of rights on one target. */
  record Give(Target target, List<Grant> grants) implements AccessChange {
    @Override
    public Need need() {
      return new Need.Granted(Right.ADMIN, target);
    }
  }

  record Revoke(Target target, List<Grant> grants, boolean ifExists) implements AccessChange {
    @Override
    public Need need() {
      return new Need.Granted(Right.ADMIN, target);
    }
  }

  /** A subquery reads other tables past their own grants and filters, so it takes more. */
  record CreateRowFilter(RowFilter filter, boolean replace, boolean hasSubquery)
      implements AccessChange {
    @Override
    public Need need() {
      return hasSubquery ? Need.ADMIN : Need.onTable(Right.ADMIN, filter.table());
    }
  }

  record DropRowFilter(String name, TableName table, boolean ifExists) implements AccessChange {
    @Override
    public Need need() {
      return Need.onTable(Right.ADMIN, table);
    }
  }
}
