package io.halite.cli.kylin;

import io.halite.error.HaliteException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What one table or model lost or had changed on the way, each said once. */
final class Notes {
  private final Set<String> lines = new LinkedHashSet<>();

  void add(String line) {
    lines.add(line);
  }

  /** The result of a step; null, with a note, if Halite refuses it. */
  <T> @Nullable T attempt(String what, Supplier<T> step) {
    try {
      return step.get();
    } catch (HaliteException refusal) {
      add(what + " is left out: " + refusal.getMessage());
      return null;
    }
  }

  List<String> lines() {
    return List.copyOf(lines);
  }
}
