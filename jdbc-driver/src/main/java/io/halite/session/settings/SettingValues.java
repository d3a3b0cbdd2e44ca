package io.halite.session.settings;

import com.google.common.primitives.Ints;
import io.halite.cluster.Engine;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.error.NearMiss;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the text of a setting's value, or refuses it with what would do. */
public final class SettingValues {
  private static final Pattern SIZE =
      Pattern.compile("(\\d{1,19}(?:\\.\\d{1,9})?) *(?:([KMGT])(I?)B?|B?)");
  private static final long LEAST_MEMORY = 1_000_000;

  private SettingValues() {}

  public static boolean truth(Setting setting, String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "on", "true", "yes", "1" -> true;
      case "off", "false", "no", "0" -> false;
      default -> throw invalid(setting, text, "on or off");
    };
  }

  public static Engine engine(Setting setting, String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "local" -> Engine.LOCAL;
      case "spark" -> Engine.SPARK;
      default -> throw invalid(setting, text, "local or spark");
    };
  }

  public static int count(Setting setting, String text, int most) {
    Integer count = Ints.tryParse(text);
    if (count == null || count < 1 || count > most) {
      throw invalid(setting, text, "a whole number from 1 to " + most);
    }
    return count;
  }

  public static long bytes(Setting setting, String text) {
    long bytes = size(text);
    if (bytes < LEAST_MEMORY) {
      throw invalid(setting, text, "a size of at least 1MB, such as '500MB' or '2GiB'");
    }
    return bytes;
  }

  /** In bytes; -1 if the text is no size. */
  public static long size(String text) {
    Matcher size = SIZE.matcher(text.toUpperCase(Locale.ROOT));
    if (size.matches()) {
      int power = size.group(2) == null ? 0 : "KMGT".indexOf(size.group(2)) + 1;
      BigDecimal unit = BigDecimal.valueOf("I".equals(size.group(3)) ? 1024 : 1000).pow(power);
      BigDecimal bytes = new BigDecimal(size.group(1)).multiply(unit);
      return bytes.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
    }
    return -1;
  }

  public static ZoneId zone(Setting setting, String text) {
    Set<String> known = new TreeSet<>(ZoneId.getAvailableZoneIds());
    try {
      return ZoneId.of(known.stream().filter(text::equalsIgnoreCase).findFirst().orElse(text))
          .normalized();
    } catch (DateTimeException unknown) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          message(setting, text, "a zone such as 'Europe/Paris', or an offset such as '+05:30'")
              + NearMiss.hint(text, known),
          unknown);
    }
  }

  public static HaliteException invalid(Setting setting, String text, String wanted) {
    return ErrorCode.INVALID_ARGUMENT.error(message(setting, text, wanted));
  }

  private static String message(Setting setting, String text, String wanted) {
    return setting.key() + " must be " + wanted + ", not '" + text + "'";
  }
}
