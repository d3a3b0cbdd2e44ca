package io.halite.benchmark;

import io.halite.sample.SampleFiles;
import io.halite.sample.Star;
import io.halite.sample.Star.Lookup;
import io.halite.sample.Star.Measure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Three million real flights from half a year in the United States. Each further unit of scale is
 * the same flights a year later, and a fraction is a sample of them.
 *
 * @param source a folder with the files of the vega-datasets package
 */
record Flights(Path source) implements WrittenByDuckDb {
  static final String FLIGHTS = "flights-3m.parquet";
  static final String AIRPORTS = "airports.csv";

  static final Star STAR =
      new Star(
          "flights",
          List.of(
              new Lookup("origins", "from_", "origin = from_iata"),
              new Lookup("destinations", "to_", "destination = to_iata")),
          Map.of(
              "flown_on", "CAST(date AS DATE)",
              "flown_year", "YEAR(date)",
              "flown_month", "MONTH(date)",
              "flown_day", "DAY(date)",
              "flown_weekday", "DAYOFWEEK(date)",
              "flown_hour", "HOUR(date)",
              "flown_minute", "MINUTE(date)"),
          List.of(
              new Measure("minutes", "SUM(delay)", "BIGINT"),
              new Measure("miles", "SUM(distance)", "BIGINT"),
              Measure.FACTS));

  static final Dashboard DASHBOARD =
      new Dashboard(STAR)
          .all("total", "", "minutes, facts", "flown_on BETWEEN ? AND ?")
          .all("days", "flown_on", "minutes, facts", "origin = ?", "flown_on BETWEEN ? AND ?")
          .all("hours", "flown_hour", "minutes, facts", "from_state = ?")
          .all("states", "to_state", "miles", "from_state = ?", "flown_on = ?")
          .top("airports", "origin", "minutes", "flown_on BETWEEN ? AND ?")
          .top("routes", "origin, destination", "facts", "from_state IN (?, ?)")
          .all("route", "flown_hour", "minutes, facts", "origin = ?", "destination = ?");

  static Flights of(Run run) {
    Path source = run.flights();
    if (source == null
        || !Files.exists(source.resolve(FLIGHTS))
        || !Files.exists(source.resolve(AIRPORTS))) {
      throw new Run.Skipped(
          "--flights must name a folder with %s and %s of the vega-datasets package"
              .formatted(FLIGHTS, AIRPORTS));
    }
    return new Flights(source);
  }

  @Override
  public String name() {
    return "flights";
  }

  @Override
  public List<String> rows(double scale) {
    return IntStream.range(0, (int) Math.ceil(scale))
        .mapToObj(
            years ->
                """
                SELECT * REPLACE (date::TIMESTAMP + INTERVAL %s YEAR AS date) FROM %s
                WHERE hash(date, origin, destination) %% 1000 < %s
                """
                    .formatted(years, file(FLIGHTS), 1000 * (scale - years)))
        .toList();
  }

  @Override
  public Map<String, String> lookups(double scale) {
    String airports = "SELECT iata AS %1$s_iata, state AS %1$s_state FROM %2$s";
    return Map.of(
        "origins", airports.formatted("from", file(AIRPORTS)),
        "destinations", airports.formatted("to", file(AIRPORTS)));
  }

  @Override
  public List<String> models() {
    return List.of("routes");
  }

  private String file(String name) {
    return SampleFiles.literal(source.resolve(name));
  }
}
