package io.halite.sample.tpcds;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Splitter;
import io.halite.sample.Resources;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * The weighted lists of values that the data is drawn from, read from the generator's jar so that
 * the queries ask for values that exist. Entries, fields and weights count from 1.
 */
final class Distributions {
  /** Where the generator's name for a list is not the templates'. */
  private static final Map<String, String> FILES =
      Map.of(
          "fips_county", "fips",
          "gender", "genders",
          "i_manager_id", "item_manager_id",
          "marital_status", "marital_statuses",
          "stores", "syllables");

  private record Entry(List<String> fields, List<String> weights) {
    int weight(int number) {
      return Integer.parseInt(weights.get(number - 1));
    }
  }

  private final Map<String, List<Entry>> loaded = new HashMap<>();

  int size(String name) {
    return entries(name).size();
  }

  String member(String name, int entry, int field) {
    return entries(name).get(entry - 1).fields.get(field - 1);
  }

  String draw(String name, int field, int weight, Random random) {
    List<Entry> entries = entries(name);
    int remaining = random.nextInt(entries.stream().mapToInt(entry -> entry.weight(weight)).sum());
    int number = 0;
    while (remaining >= 0) {
      remaining -= entries.get(number++).weight(weight);
    }
    return member(name, number, field);
  }

  private List<Entry> entries(String name) {
    return loaded.computeIfAbsent(FILES.getOrDefault(name, name), Distributions::read);
  }

  /** A line is {@code field, field: weight, weight}. */
  private static List<Entry> read(String file) {
    Splitter commas = Splitter.on(',').trimResults();
    try (InputStream stream =
        Resources.open(Distributions.class, "/io/trino/tpcds/distribution/" + file + ".dst")) {
      return new String(stream.readAllBytes(), ISO_8859_1)
          .lines()
          .filter(line -> !line.isBlank() && !line.strip().startsWith("--"))
          .map(line -> Splitter.on(':').splitToList(line))
          .map(
              halves ->
                  new Entry(commas.splitToList(halves.get(0)), commas.splitToList(halves.get(1))))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
