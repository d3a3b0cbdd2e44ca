package io.halite.session;

import io.halite.access.User;
import io.halite.catalog.CatalogVersion;
import io.halite.planner.model.Models;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Each user's privileges, worked out once for each version of the definitions. */
final class PrivilegeCache {
  /** Any grant or revocation raises the version. */
  private record Generation(long definitionVersion, Map<String, Privileges> byUserId) {}

  private final Models models;
  private volatile Generation latest = new Generation(-1, Map.of());

  PrivilegeCache(Models models) {
    this.models = models;
  }

  Privileges of(User user, CatalogVersion version) {
    Generation known = latest;
    if (known.definitionVersion != version.definitionVersion()) {
      known = new Generation(version.definitionVersion(), new ConcurrentHashMap<>());
      latest = known;
    }
    return known.byUserId.computeIfAbsent(user.id(), id -> Privileges.of(user, version, models));
  }
}
