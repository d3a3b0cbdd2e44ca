package io.halite.server.postgres;

import io.halite.table.Names;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** PostgreSQL counts a zone's offset westwards, as POSIX does, and Halite counts it eastwards. */
final class PosixZones {
  private static final Pattern NAMED_OFFSET = Pattern.compile("(?i)(?:GMT|UTC)([-+])(\\d.*)");

  /** Only in TimeZone is this westward, and a plain number of hours is eastward even there. */
  private static final Pattern BARE_OFFSET = Pattern.compile("([-+])(\\d\\d:.*)");

  private static final Pattern ANY_OFFSET = Pattern.compile("(?i)(?:GMT|UTC)?([-+])(\\d.*)");

  private PosixZones() {}

  /** Halite's text for the zone that a client gives under this name of the setting. */
  static String eastward(String name, String value) {
    boolean isBare =
        Names.same(name, Parameter.TIME_ZONE) && BARE_OFFSET.matcher(value.strip()).matches();
    Matcher offset = (isBare ? BARE_OFFSET : NAMED_OFFSET).matcher(value.strip());
    return offset.matches() ? opposite(offset.group(1) + offset.group(2)) : value;
  }

  /** The same in an expression, where any offset is westward. */
  static String eastward(String value) {
    Matcher offset = ANY_OFFSET.matcher(value.strip());
    return offset.matches() ? opposite(offset.group(1) + offset.group(2)) : value;
  }

  static String westward(ZoneId zone) {
    if (zone.equals(ZoneOffset.UTC)) {
      return "UTC";
    }
    return zone instanceof ZoneOffset ? "GMT" + opposite(zone.getId()) : zone.getId();
  }

  private static String opposite(String offset) {
    return (offset.startsWith("-") ? "+" : "-") + offset.substring(1);
  }
}
