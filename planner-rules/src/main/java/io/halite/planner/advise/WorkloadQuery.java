package io.halite.planner.advise;

import java.time.ZoneId;
import java.util.List;

/**
 * The queries that differ only in their filters' values.
 *
 * @param sql the text of the latest
 * @param labels one for each, by which the user knows it
 * @param knowsValues false if the values of some parameters are made up
 * @param confidential it is another user's, so no definition may repeat its literals
 */
public record WorkloadQuery(
    String sql, List<Long> labels, ZoneId zone, boolean knowsValues, boolean confidential) {
  public int runs() {
    return labels.size();
  }
}
