package io.halite.benchmark;

import java.util.List;
import java.util.Optional;

/** Every benchmark, in the order of the table. */
final class Benchmarks {
  /**
   * A benchmark under its name on the command line.
   *
   * @param title the heading of its rows, which gives its standard size
   * @param jvmOptions what its JVM needs
   */
  record Entry(String name, String title, Benchmark benchmark, List<String> jvmOptions) {}

  static final List<Entry> ALL =
      List.of(
          entry("ssb-large", "SSB, 60 million rows", StarRace.large(Workloads.SSB, 600)),
          entry("ssb", "SSB, 6 million rows", StarRace.small(Workloads.SSB)),
          entry("growth", "SSB, from 6 to 60 million rows", new Growth()),
          entry(
              "tpch-large", "TPC-H as a cube, 18 million rows", StarRace.large(Workloads.TPCH, 0)),
          entry("tpch", "TPC-H as a cube, 6 million rows", StarRace.small(Workloads.TPCH)),
          entry("flights-large", "Flights, 15 million rows", StarRace.large(Workloads.FLIGHTS, 0)),
          entry("flights", "Flights, 3 million rows", StarRace.small(Workloads.FLIGHTS)),
          entry(
              "skewed-large",
              "Skewed text keys, 15 million rows",
              StarRace.large(Workloads.SKEWED, 0)),
          entry("skewed", "Skewed text keys, 3 million rows", StarRace.small(Workloads.SKEWED)),
          entry("tpch-source", "TPC-H's queries on the source, scale 1", new TpchOnSource()),
          entry("everyday", "Everyday SQL on the source, 4 million trips", new Everyday()),
          entry("tpch-suite", "TPC-H's queries with models, scale 1", new SuiteRace(Suite.TPCH, 1)),
          entry(
              "tpcds-suite",
              "TPC-DS's queries with a model, scale 0.5",
              new SuiteRace(Suite.TPCDS, 0.5)),
          entry(
              "foodmart-suite", "FoodMart's queries with models", new SuiteRace(Suite.FOODMART, 1)),
          entry("advisor-ssb", "The advisor on SSB's tables, 60 million rows", Advised::ssb),
          entry(
              "advisor-foodmart",
              "The advisor on FoodMart's tables and half of its queries",
              Advised::foodMart),
          entry(
              "choice-large",
              "A new shape among many indexes, on the large stars",
              Choice.at(Workload::largeScale)),
          entry(
              "choice",
              "A new shape among many indexes, on the small stars",
              Choice.at(workload -> 1)),
          entry("estimates", "EXPLAIN BUILD MODEL against the build", new Estimates()),
          entry("measures", "A year of 10 million visits by a million visitors", new Measures()),
          entry(
              "distinct",
              "A year of 15 million visits by 5 million visitors",
              Measures.ofManyIds()),
          entry("fetch", "Fetching 5 million rows of 8 columns", Fetch::visits),
          entry("lookup", "One random id among 60 million rows in 500 files", Lookup::measure),
          entry("nested", "Sums over 5 million records of 30 leaves", new Nested()),
          entry("csv", "A CSV file of 10 million rows and 9 columns, 1 GB", TextFiles.CSV),
          entry("json", "2 million of those rows as JSON lines, 378 MB", TextFiles.JSON),
          entry("server", "SSB, 6 million rows, from a server on loopback", new ServerOverhead()),
          entry("soak", "64 clients of that server for five minutes, during builds", Soak::measure),
          entry("kafka", "A Kafka topic of 200,000 JSON events a second", new KafkaIngestion()),
          entry(
              "spark",
              "Builds on Spark, with two workers of one core",
              new OnSpark("io.halite.spark.BuildTimes")),
          entry(
              "stragglers",
              "An aggregate of 6 million rows in 100 files, of which one takes 5 s to open",
              new OnSpark("io.halite.spark.StragglerTimes")),
          entry("freshness", "Keeping up with new files", new Freshness()),
          entry(
              "memory", "SSB, 60 million rows, in a heap of 512 MB", new SmallHeap(), "-Xmx512m"));

  private Benchmarks() {}

  static List<String> names() {
    return ALL.stream().map(Entry::name).toList();
  }

  static Optional<Entry> named(String name) {
    return ALL.stream().filter(entry -> entry.name.equals(name)).findFirst();
  }

  private static Entry entry(String name, String title, Benchmark benchmark, String... jvmOptions) {
    return new Entry(name, title, benchmark, List.of(jvmOptions));
  }
}
