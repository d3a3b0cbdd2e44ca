package io.halite.spark;

import java.nio.charset.StandardCharsets;

/** Prints a measuring program's rows for {@code halite benchmark}: work, value, unit, least. */
public final class Figures {
  private Figures() {}

  public static void milliseconds(String work, double value) {
    print(work, value, "ms", "");
  }

  public static void bytes(String work, long value) {
    print(work, value / 1e6, "MB", "");
  }

  public static void count(String work, long count, long total) {
    print(work, (double) count, "of " + total, "");
  }

  public static void factor(String work, double value, double least) {
    print(work, value, "×", Double.toString(least));
  }

  private static void print(String work, double value, String unit, String least) {
    System.out.writeBytes(
        (String.join("\t", work, Double.toString(value), unit, least) + "\n")
            .getBytes(StandardCharsets.UTF_8));
    System.out.flush();
  }
}
