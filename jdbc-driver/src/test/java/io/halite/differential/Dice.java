package io.halite.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Seeded choices. */
final class Dice {
  private static final Pattern ALTERNATIVES = Pattern.compile("\\{([^{}]*)}");

  private static final int RARE = 15;

  private final SplittableRandom random;
  private final boolean takesRareChances;

  Dice(long seed) {
    this(new SplittableRandom(seed), true);
  }

  private Dice(SplittableRandom random, boolean takesRareChances) {
    this.random = random;
    this.takesRareChances = takesRareChances;
  }

  /** The same choices, except that a rare one is never made. */
  Dice usual() {
    return new Dice(random, false);
  }

  long seed() {
    return random.nextLong();
  }

  /** Both ends are included. */
  int between(int low, int high) {
    return random.nextInt(low, high + 1);
  }

  boolean percent(int chance) {
    boolean isRare = Math.min(chance, 100 - chance) <= RARE;
    return (isRare && !takesRareChances) ? chance > RARE : random.nextInt(100) < chance;
  }

  <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }

  String pick(String... items) {
    return pick(List.of(items));
  }

  /** The text with each <code>{a;b;c}</code> replaced by one of its alternatives. */
  String spell(String text) {
    return ALTERNATIVES
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(pick(found.group(1).split(";", -1))));
  }

  <T> List<T> shuffled(List<T> items) {
    List<T> shuffled = new ArrayList<>();
    items.forEach(item -> shuffled.add(between(0, shuffled.size()), item));
    return shuffled;
  }

  /** Different items, as many as asked for if there are enough. */
  <T> List<T> some(List<T> items, int low, int high) {
    return shuffled(items).subList(0, Math.min(items.size(), between(low, high)));
  }

  <T> List<T> times(int low, int high, Supplier<T> item) {
    return Stream.generate(item).limit(between(low, high)).toList();
  }
}
