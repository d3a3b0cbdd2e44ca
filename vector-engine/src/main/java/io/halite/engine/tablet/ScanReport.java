package io.halite.engine.tablet;

import com.google.common.collect.Sets;
import io.halite.engine.plan.Plan;
import java.math.BigDecimal;
import java.util.IdentityHashMap;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where one run's scans were read, and how much of them, for EXPLAIN and the history. */
public final class ScanReport {
  private final IdentityHashMap<Plan, String> notes = new IdentityHashMap<>();
  private final Set<Plan> onCluster = Sets.newIdentityHashSet();
  private double percent = Quorum.WHOLE;

  /** On the cluster, unless there is an objection. */
  public void placed(Spine spine, @Nullable String objection) {
    notes.put(spine.scan(), objection == null ? "on Spark" : "local: " + objection);
    if (objection == null) {
      onCluster.add(spine.scan());
    } else {
      onCluster.remove(spine.scan());
    }
  }

  public void mayStopAt(Spine spine, double wanted) {
    if (wanted < Quorum.WHOLE) {
      add(spine, "may stop at " + text(wanted) + "% of its tablets");
    }
  }

  public void merged(Spine spine, Quorum quorum, int tablets, int depth) {
    percent = Math.min(percent, quorum.percent());
    add(
        spine,
        String.format(
            Locale.ROOT,
            "%,d of %,d tablets, in a tree of depth %d",
            quorum.counted().size(),
            tablets,
            depth));
  }

  public void streamed(Spine spine, int tablets) {
    add(spine, String.format(Locale.ROOT, "%,d tablets, in order", tablets));
  }

  private void add(Spine spine, String note) {
    notes.merge(spine.scan(), note, (first, second) -> first + "; " + second);
  }

  public boolean usedCluster() {
    return !onCluster.isEmpty();
  }

  /** Of the scan that left out most. */
  public double scannedPercent() {
    return percent;
  }

  /** What to write after an operator; may be empty. */
  public String note(Plan operator) {
    String note = notes.get(operator);
    return note == null ? "" : "[" + note + "]";
  }

  /** With no needless decimals. */
  public static String text(double percent) {
    return BigDecimal.valueOf(percent).stripTrailingZeros().toPlainString();
  }
}
