package io.halite.session;

import io.halite.access.Access;
import io.halite.access.Group;
import io.halite.access.PasswordVerifier;
import io.halite.access.User;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.planner.logical.Lists;
import io.halite.sql.statement.AccessChange;
import io.halite.table.Names;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** CREATE, ALTER and DROP for users and groups. */
final class AccountCommands {
  private AccountCommands() {}

  /** Hashes any password at once, so that no other writer waits for that. */
  static UnaryOperator<Access> edit(AccessChange change) {
    if (change instanceof AccessChange.CreateUser create) {
      User user = User.create(create.name(), hash(create.password()));
      return access ->
          isTaken(
                  access,
                  create.name(),
                  access.user(create.name()).isPresent() && create.ifNotExists())
              ? access
              : join(access.withUser(user), create.groups(), user);
    } else if (change instanceof AccessChange.SetPassword set) {
      PasswordVerifier password = hash(set.password());
      return access -> access.withUser(user(access, set.user()).withPassword(password));
    } else if (change instanceof AccessChange.DropUser drop) {
      return access ->
          drop.ifExists() && access.user(drop.name()).isEmpty()
              ? access
              : access.withoutGrantee(user(access, drop.name()).name());
    } else if (change instanceof AccessChange.CreateGroup create) {
      return access ->
          isTaken(
                  access,
                  create.name(),
                  access.group(create.name()).isPresent() && create.ifNotExists())
              ? access
              : add(access, new Group(create.name(), List.of()), create.members());
    } else if (change instanceof AccessChange.AlterGroup alter) {
      return access ->
          alter.add()
              ? add(access, group(access, alter.name()), alter.members())
              : remove(access, group(access, alter.name()), alter.members());
    }
    AccessChange.DropGroup drop = (AccessChange.DropGroup) change;
    return access ->
        drop.ifExists() && access.group(drop.name()).isEmpty()
            ? access
            : access.withoutGrantee(group(access, drop.name()).name());
  }

  private static @Nullable PasswordVerifier hash(AccessChange.@Nullable Password password) {
    return password == null ? null : PasswordVerifier.of(password.text());
  }

  /** Refuses a name that is taken, unless the statement lets it be. */
  private static boolean isTaken(Access access, String name, boolean allowed) {
    if (name.isBlank() || name.chars().anyMatch(c -> c == ':' || Character.isISOControl(c))) {
      // HTTP's basic authentication ends a name at its first colon.
      throw ErrorCode.INVALID_ARGUMENT.error(
          "The name of a user or group cannot be blank, or hold a colon or a control character");
    }
    if (access.hasGrantee(name) && !allowed) {
      throw ErrorCode.DUPLICATE_OBJECT.error(
          "A user or group named " + Names.quote(name) + " exists already");
    }
    return allowed;
  }

  private static Access join(Access access, List<String> groups, User user) {
    Access joined = access;
    for (String group : groups) {
      joined = add(joined, group(joined, group), List.of(user.name()));
    }
    return joined;
  }

  private static Access add(Access access, Group group, List<String> users) {
    List<String> more = Lists.map(users, name -> user(access, name).name());
    return access.withGroup(new Group(group.name(), Lists.concat(group.members(), more)));
  }

  private static Access remove(Access access, Group group, List<String> users) {
    List<String> gone = Lists.map(users, name -> Names.fold(user(access, name).name()));
    return access.withGroup(
        new Group(group.name(), Lists.filter(group.members(), name -> !gone.contains(name))));
  }

  private static User user(Access access, String name) {
    return access.user(name).orElseThrow(() -> missing("user", name, access.users().keySet()));
  }

  private static Group group(Access access, String name) {
    if (Names.same(name, Access.PUBLIC)) {
      throw ErrorCode.WRONG_OBJECT_TYPE.error("The group public always holds every user");
    }
    return access.group(name).orElseThrow(() -> missing("group", name, access.groups().keySet()));
  }

  static HaliteException missing(String kind, String name, Iterable<String> known) {
    return ErrorCode.UNDEFINED_OBJECT.error(Names.missing(kind, name, known));
  }
}
