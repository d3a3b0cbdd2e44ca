package io.halite.access;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import io.halite.table.Names;
import io.halite.table.TableName;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Who may do what. Users and groups share one set of names.
 *
 * @param users by folded name, as {@code groups} are
 * @param secret random, and the same from the first user on; empty before
 */
public record Access(
    Map<String, User> users,
    Map<String, Group> groups,
    List<Grant> grants,
    List<RowFilter> rowFilters,
    String secret) {
  public static final Access EMPTY = new Access(Map.of(), Map.of(), List.of(), List.of(), "");

  /** The group that every user is in. */
  public static final String PUBLIC = "public";

  public Access {
    users = ImmutableSortedMap.copyOf(users);
    groups = ImmutableSortedMap.copyOf(groups);
    grants = List.copyOf(grants);
    rowFilters = List.copyOf(rowFilters);
  }

  public Optional<User> user(String name) {
    return Optional.ofNullable(users.get(Names.fold(name)));
  }

  /** Whether the user is still there, and not another of the same name. */
  public boolean has(User user) {
    return user(user.name()).filter(now -> now.id().equals(user.id())).isPresent();
  }

  public Optional<Group> group(String name) {
    return Optional.ofNullable(groups.get(Names.fold(name)));
  }

  public boolean hasGrantee(String name) {
    return Names.same(name, PUBLIC) || user(name).isPresent() || group(name).isPresent();
  }

  /** The folded names under which a user gets grants and row filters. */
  public Set<String> granteesFor(User user) {
    String own = Names.fold(user.name());
    Set<String> names = new HashSet<>(List.of(own, PUBLIC));
    groups.forEach(
        (name, group) -> {
          if (group.members().contains(own)) {
            names.add(name);
          }
        });
    return names;
  }

  /** Whether some user has ADMIN on the database. */
  public boolean hasAdmin() {
    return grants.stream()
        .filter(grant -> grant.right() == Right.ADMIN && grant.target().equals(Target.DATABASE))
        .anyMatch(
            grant ->
                users.values().stream()
                    .anyMatch(user -> granteesFor(user).contains(grant.grantee())));
  }

  public List<RowFilter> filtersOn(TableName table) {
    return rowFilters.stream().filter(filter -> filter.table().equals(table)).toList();
  }

  public Access withUser(User user) {
    String kept = secret.isEmpty() ? UUID.randomUUID().toString() : secret;
    return new Access(put(users, user.name(), user), groups, grants, rowFilters, kept);
  }

  public Access withGroup(Group group) {
    return new Access(users, put(groups, group.name(), group), grants, rowFilters, secret);
  }

  /** Drops a user or group, with its grants and its places in groups and row filters. */
  public Access withoutGrantee(String name) {
    String gone = Names.fold(name);
    return new Access(
        Maps.filterKeys(users, key -> !key.equals(gone)),
        Maps.transformValues(
            Maps.filterKeys(groups, key -> !key.equals(gone)),
            group -> new Group(group.name(), except(group.members(), gone::equals))),
        except(grants, grant -> grant.grantee().equals(gone)),
        rowFilters.stream()
            .map(
                filter ->
                    new RowFilter(
                        filter.name(),
                        filter.table(),
                        except(filter.grantees(), gone::equals),
                        filter.condition()))
            .toList(),
        secret);
  }

  public Access withGrants(Collection<Grant> more) {
    List<Grant> all = Stream.concat(grants.stream(), more.stream()).distinct().toList();
    return new Access(users, groups, all, rowFilters, secret);
  }

  public Access withoutGrants(Predicate<Grant> gone) {
    return new Access(users, groups, except(grants, gone), rowFilters, secret);
  }

  /** Replaces any of its name on its table. */
  public Access withRowFilter(RowFilter filter) {
    List<RowFilter> others = except(rowFilters, old -> old.is(filter.name(), filter.table()));
    return new Access(
        users, groups, grants, Stream.concat(others.stream(), Stream.of(filter)).toList(), secret);
  }

  public Access withoutRowFilters(Predicate<RowFilter> gone) {
    return new Access(users, groups, grants, except(rowFilters, gone), secret);
  }

  /** Without the grants and row filters on something that has been dropped. */
  public Access withoutTarget(Target target) {
    return withoutGrants(grant -> grant.target().equals(target))
        .withoutRowFilters(filter -> Target.ofTable(filter.table()).equals(target));
  }

  private static <T> List<T> except(List<T> all, Predicate<T> gone) {
    return all.stream().filter(gone.negate()).toList();
  }

  private static <T> Map<String, T> put(Map<String, T> map, String name, T value) {
    Map<String, T> copy = new HashMap<>(map);
    copy.put(Names.fold(name), value);
    return copy;
  }
}
