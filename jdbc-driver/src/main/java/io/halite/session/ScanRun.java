package io.halite.session;

import io.halite.cluster.Engine;
import io.halite.engine.tablet.LargeScans;
import io.halite.engine.tablet.Quorum;
import io.halite.engine.tablet.ScanPolicy;
import io.halite.planner.AnsweredBy;
import io.halite.planner.BoundQuery;
import io.halite.session.settings.ScanSettings;
import io.halite.session.settings.Settings;
import io.halite.table.Locations;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Applies a session's settings for large scans to a query whose rows go to its user. */
final class ScanRun {
  private ScanRun() {}

  /** Null if the query runs as it would with no such setting. */
  static @Nullable LargeScans of(Request request, BoundQuery bound) {
    Settings settings = request.settings();
    double percent =
        request.session().takesPartialResults()
            ? settings.scans().minScannedPercent()
            : Quorum.WHOLE;
    if ((settings.engine() == Engine.LOCAL && percent == Quorum.WHOLE)
        || bound.answeredBy() == AnsweredBy.INDEX) {
      return null;
    }
    ScanPolicy.Cluster cluster =
        settings.engine() == Engine.LOCAL ? null : cluster(request.database(), settings.scans());
    return new LargeScans(bound.plan(), bound.lookups(), new ScanPolicy(percent, cluster));
  }

  private static ScanPolicy.Cluster cluster(Database database, ScanSettings settings) {
    Path folder = database.folder().toAbsolutePath().normalize();
    return new ScanPolicy.Cluster(
        () -> database.cluster().open().servers(settings.treeDepth()),
        settings.sparkMinRows(),
        location ->
            Locations.isUrl(location)
                || !folder.getFileSystem().getPath(location).normalize().startsWith(folder));
  }
}
