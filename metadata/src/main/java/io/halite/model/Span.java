package io.halite.model;

import io.halite.table.Names;
import java.io.Serializable;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A length of time on the calendar, written as in "90 days". */
public record Span(int count, ChronoUnit unit) implements Serializable {
  private static final Pattern TEXT =
      Pattern.compile(" *([0-9]{1,6}) *(second|minute|hour|day|week|month|year)s? *");

  public static Optional<Span> parse(String text) {
    Matcher parts = TEXT.matcher(Names.fold(text));
    return parts.matches()
        ? Optional.of(
            new Span(
                Integer.parseInt(parts.group(1)),
                ChronoUnit.valueOf(parts.group(2).toUpperCase(Locale.ROOT) + "S")))
        : Optional.empty();
  }

  /** With months and years of average length. */
  public Duration length() {
    return unit.getDuration().multipliedBy(count);
  }

  public LocalDateTime before(LocalDateTime time) {
    return time.minus(count, unit);
  }

  @Override
  public String toString() {
    String plural = Names.fold(unit.name());
    return count + " " + (count == 1 ? plural.substring(0, plural.length() - 1) : plural);
  }
}
