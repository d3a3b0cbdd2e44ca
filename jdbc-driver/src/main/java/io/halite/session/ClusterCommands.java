package io.halite.session;

import io.halite.cluster.ClusterSettings;
import io.halite.error.ErrorCode;
import io.halite.error.NearMiss;
import io.halite.planner.logical.Lists;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sets the {@code spark.*} properties, which belong to the database. */
final class ClusterCommands {
  /** Other properties can load code or send files, which no user may do beyond their roots. */
  private static final Pattern FOR_ADMINS =
      Pattern.compile(
          "spark\\.(master|halite\\..*|app\\.name|cores\\.max|task\\.(cpus|maxFailures)"
              + "|executor\\.(cores|instances|memory|memoryOverhead)"
              + "|(speculation|dynamicAllocation)(\\..*)?)");

  private static final List<String> COUNTS =
      List.of(
          ClusterSettings.WORKER_TIMEOUT, ClusterSettings.TASK_ROWS, ClusterSettings.TASK_BYTES);

  private ClusterCommands() {}

  static void set(Session session, String key, @Nullable String value) {
    Authorization.require(session.isAdmin(), "ADMIN on the database, whose cluster it is");
    Identity identity = session.identity();
    if (identity != null && !FOR_ADMINS.matcher(key).matches()) {
      throw ErrorCode.PERMISSION_DENIED.error(
          "Permission denied: only the program that opens the database may set " + key);
    }
    if (key.equals(ClusterSettings.STAGING)) {
      if (identity != null && value != null) {
        identity.roots().checkFolder(value, session.folder());
      }
    } else if (COUNTS.contains(key)) {
      ClusterSettings.NONE.with(key, value).count(key, 1);
    } else if (key.startsWith(ClusterSettings.OWN)) {
      List<String> known = Lists.concat(COUNTS, List.of(ClusterSettings.STAGING));
      throw ErrorCode.UNDEFINED_OBJECT.error(
          "There is no setting \"" + key + "\"" + NearMiss.hint(key, known));
    }
    session.database().cluster().set(key, value);
  }
}
