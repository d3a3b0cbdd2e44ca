package io.halite.session.settings;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import io.halite.engine.tablet.Quorum;
import io.halite.engine.tablet.ScanReport;
import io.halite.engine.tablet.Tree;
import java.util.Map;

/**
 * A session's settings for large scans.
 *
 * @param treeDepth or {@link Tree#AUTO}
 */
public record ScanSettings(double minScannedPercent, long sparkMinRows, int treeDepth) {
  /** One machine reads this many rows in about the time that a Spark job takes to get going. */
  static final ScanSettings DEFAULTS = new ScanSettings(Quorum.WHOLE, 100_000_000, Tree.AUTO);

  private static final String AUTO = "auto";

  Map<String, String> texts() {
    return Map.of(
        Setting.MIN_SCANNED_PERCENT.key(), ScanReport.text(minScannedPercent),
        Setting.SPARK_MIN_ROWS.key(), Long.toString(sparkMinRows),
        Setting.SPARK_TREE_DEPTH.key(),
            treeDepth == Tree.AUTO ? AUTO : Integer.toString(treeDepth));
  }

  public ScanSettings whole() {
    return new ScanSettings(Quorum.WHOLE, sparkMinRows, treeDepth);
  }

  public ScanSettings withMinScannedPercent(String text) {
    double percent = text.matches("\\d{1,3}(\\.\\d{1,2}0*)?") ? Double.parseDouble(text) : 0;
    if (percent <= 0 || percent > Quorum.WHOLE) {
      throw SettingValues.invalid(
          Setting.MIN_SCANNED_PERCENT,
          text,
          "a number above 0 and at most 100, with up to two decimals");
    }
    return new ScanSettings(percent, sparkMinRows, treeDepth);
  }

  public ScanSettings withSparkMinRows(String text) {
    Long rows = Longs.tryParse(text);
    if (rows == null || rows < 0) {
      throw SettingValues.invalid(Setting.SPARK_MIN_ROWS, text, "a whole number, 0 or more");
    }
    return new ScanSettings(minScannedPercent, rows, treeDepth);
  }

  public ScanSettings withTreeDepth(String text) {
    if (text.equalsIgnoreCase(AUTO)) {
      return new ScanSettings(minScannedPercent, sparkMinRows, Tree.AUTO);
    }
    Integer depth = Ints.tryParse(text);
    if (depth == null || depth < 1 || depth > Tree.MOST_DEPTH) {
      throw SettingValues.invalid(
          Setting.SPARK_TREE_DEPTH, text, "auto, or a whole number from 1 to " + Tree.MOST_DEPTH);
    }
    return new ScanSettings(minScannedPercent, sparkMinRows, depth);
  }
}
