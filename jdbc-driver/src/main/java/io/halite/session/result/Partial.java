package io.halite.session.result;

import io.halite.engine.tablet.ScanReport;
import java.util.Map;

/**
 * Marks a result that {@code min_scanned_percent} let leave some tablets out.
 *
 * @param scannedPercent no more than the share that it covers
 */
public record Partial(double scannedPercent) {
  public static final String SQL_STATE = "01000";

  public String percentText() {
    return ScanReport.text(scannedPercent);
  }

  public String message() {
    return "Partial result: it covers at least "
        + percentText()
        + "% of the scan, as min_scanned_percent allows";
  }

  /** For an Arrow schema. */
  public Map<String, String> metadata() {
    return Map.of("halite.scanned_percent", percentText(), "halite.warning", message());
  }
}
