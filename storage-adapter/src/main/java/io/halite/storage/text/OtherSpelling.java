package io.halite.storage.text;

import com.google.common.collect.Maps;
import io.halite.engine.expr.CommonTypes;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The ways to write numbers and dates that inference tries on text that is otherwise neither. */
enum OtherSpelling {
  THOUSANDS_COMMAS,
  DECIMAL_COMMA,
  DECIMAL_COMMA_AND_POINTS,
  DECIMAL_COMMA_AND_SPACES,
  DAY_FIRST,
  MONTH_FIRST,
  /** It can be recognized, but only a pattern can read it. */
  SHORT_YEAR;

  private static final Map<OtherSpelling, Spelling> SPELLINGS =
      Maps.toMap(List.of(values()), other -> Spelling.of(other.options()));

  boolean isOfNumbers() {
    return compareTo(DAY_FIRST) < 0;
  }

  Map<String, String> options() {
    return switch (this) {
      case THOUSANDS_COMMAS -> Map.of("thousands", ",");
      case DECIMAL_COMMA -> Map.of("decimal_separator", ",");
      case DECIMAL_COMMA_AND_POINTS -> Map.of("decimal_separator", ",", "thousands", ".");
      case DECIMAL_COMMA_AND_SPACES -> Map.of("decimal_separator", ",", "thousands", " ");
      case DAY_FIRST -> Map.of("date_order", "dmy");
      case MONTH_FIRST -> Map.of("date_order", "mdy");
      case SHORT_YEAR -> Map.of();
    };
  }

  boolean fits(String text) {
    if (this == SHORT_YEAR) {
      return DateSpellings.hasShortYear(text);
    }
    Spelling spelling = Objects.requireNonNull(SPELLINGS.get(this));
    return isOfNumbers()
        ? TypeGuess.isNumber(spelling.number(text))
        : CommonTypes.isOnTimeLine(TypeGuess.typeOf(text, spelling));
  }
}
