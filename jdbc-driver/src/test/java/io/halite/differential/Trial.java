package io.halite.differential;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.halite.differential.Judge.Fault;
import io.halite.testing.Warehouse;
import java.io.IOException;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The life of one database: its tables and models, then queries with changes between them. */
final class Trial {
  private static final int MOST_FAULTS = 5;
  private static final String ALL_DATES = " TO '2100-01-01'";
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Dice dice;
  private final Schema schema;
  private final Tally tally;
  private final Transcript transcript;
  private final Judge judge;
  private final List<Cube> cubes = new ArrayList<>();
  private final List<String> bloomIndexes = new ArrayList<>();
  private final TableFiles files;
  private final String usualZone;

  /** The latest that took a cached route. It is asked again on both sides of each change. */
  private Query routed;

  private final RowFilters rowFilters = new RowFilters();
  private boolean filtered;
  private int queries;
  private int asked;

  Trial(long seed, Warehouse warehouse, Tally tally) {
    this.tally = tally;
    dice = new Dice(seed);
    schema = new Schema(dice, Size.of(seed));
    queries = Size.of(seed).queries;
    transcript = new Transcript(seed, warehouse, tally);
    files = new TableFiles(schema, Format.of(seed), dice, transcript);
    judge = new Judge(warehouse, schema.values.hazard(), tally);
    usualZone = dice.pick(schema.values.zones());
  }

  /** The queries are those of a user with row filters, and DuckDB has only the rows that pass. */
  void runFiltered(int count) throws IOException {
    filtered = true;
    queries = count;
    run();
  }

  void run() throws IOException {
    try {
      setUp();
      while (asked < queries && transcript.faults() < MOST_FAULTS) {
        askOneShape();
        if (dice.percent(5)) {
          askRoutedAgain();
          change();
          askRoutedAgain();
        }
      }
    } catch (SQLException failure) {
      // After an internal error of its own, DuckDB refuses everything.
      if (String.valueOf(failure.getMessage()).contains("database has been invalidated")) {
        tally.count(Tally.Event.FAILED_ONLY_ON_DUCKDB);
        return;
      }
      transcript.report(
          "the last step failed: " + failure.getSQLState() + " " + failure.getMessage(), "");
    } catch (AssertionError failure) {
      transcript.report("the last step failed: " + failure.getMessage(), "");
    }
  }

  private void setUp() throws SQLException, IOException {
    step("duckdb", "SET threads = 1");
    step("duckdb", "CREATE MACRO nonzero(x) AS CASE WHEN x = 0 THEN error('zero') ELSE x END");
    step("duckdb", "CREATE MACRO remainder(x, y) AS CASE WHEN y IS NOT NULL THEN x % y END");
    step("duckdb", "CREATE MACRO or_else(x, y) AS CASE WHEN x THEN TRUE ELSE x OR y END");
    for (String rounding : List.of("floor", "ceil", "round")) {
      step("duckdb", "CREATE MACRO scaled_%1$s(x) AS %1$s(x) + 0.000000".formatted(rounding));
    }
    for (String macro : Measure.MACROS) {
      step("duckdb", "CREATE MACRO " + macro);
    }
    for (Table table : schema.tables) {
      files.create(table);
      load(table);
      step("both", schema.view(table));
    }
    for (int i = dice.pick(List.of(0, 0, 2, 4)); i > 0; i--) {
      Table table = dice.percent(70) ? schema.fact : dice.pick(schema.tables);
      String create =
          "CREATE INDEX %s ON %s USING BLOOM (%s)"
              .formatted("b" + i, table.name(), dice.pick(table.columns()).name());
      // The column may have one already.
      if (transcript.attempt(create, Set.of("42710")).isEmpty()) {
        bloomIndexes.add("b" + i);
      }
    }
    setZone(usualZone);
    if (schema.values.crowded()) {
      setSizes();
    }
    for (int i = dice.pick(List.of(1, 1, 2, 3)); i > 0; i--) {
      Cube cube = new Cube("m" + i, schema, zone(), dice);
      cubes.add(cube);
      define(cube);
      build(cube, dice.percent(15));
    }
    if (filtered) {
      step("halite", "CREATE USER reader");
      step("halite", "GRANT QUERY ON DATABASE TO reader");
      step("reopen", "");
      filter(schema.fact);
      filter(dice.pick(schema.tables));
    }
  }

  private void filter(Table table) throws SQLException, IOException {
    step("halite", rowFilters.define(table, cubes, dice));
    load(table);
  }

  /** A shape is asked again with other literals, most of all where a cached plan has indexes. */
  private void askOneShape() throws SQLException, IOException {
    long shape = dice.seed();
    Dice repeats = new Dice(dice.seed());
    tally.count(Tally.Event.SHAPES);
    Set<String> earlier = new LinkedHashSet<>();
    do {
      Query query = Queries.generate(schema, cubes, shape, repeats.seed());
      String text = text(query);
      if (earlier.contains(text)) {
        return;
      }
      asked++;
      Optional<Fault> fault = check(query);
      if (fault.isPresent()) {
        StringBuilder lastSteps = new StringBuilder();
        earlier.forEach(before -> lastSteps.append("any: ").append(before).append(";\n"));
        transcript.report(
            fault.get().description(), lastSteps + fault.get().tag() + ": " + text + ";\n");
        return;
      }
      earlier.add(text);
      routed = judge.wasCached() ? query : routed;
    } while (repeats.percent(chanceOfRepeating()));
  }

  private void askRoutedAgain() throws SQLException, IOException {
    if (routed != null) {
      Optional<Fault> fault = check(routed);
      if (fault.isPresent()) {
        transcript.report(
            fault.get().description(), fault.get().tag() + ": " + text(routed) + ";\n");
      }
      transcript.note(("any: " + text(routed) + ";\n").repeat(2));
    }
  }

  /** A window's partition cannot spill, and a crowd's may be past the small memory limit. */
  private Optional<Fault> check(Query query) throws SQLException, IOException {
    Optional<Fault> fault = judge.check(query);
    if (fault.isEmpty() || !fault.get().description().contains("53200 One partition of a window")) {
      return fault;
    }
    step("halite", "SET memory_limit = DEFAULT");
    return judge.check(query);
  }

  private static String text(Query query) throws IOException {
    return query.parameters().isEmpty()
        ? query.sql()
        : query.sql() + " << " + JSON.writeValueAsString(query.parameters());
  }

  private int chanceOfRepeating() {
    return switch (judge.answeredBy()) {
      case "index" -> schema.values.crowded() ? 70 : 93;
      case "index+source" -> 55;
      default -> 15;
    };
  }

  private void change() throws SQLException, IOException {
    if (filtered && dice.percent(40)) {
      filter(dice.percent(50) ? schema.fact : dice.pick(schema.tables));
      return;
    }
    Cube cube = dice.pick(cubes);
    switch (dice.between(0, 17)) {
      case 0, 1, 2 -> changeFiles(schema.fact);
      case 3, 11 -> changeFiles(dice.pick(schema.tables));
      case 4 -> step("reopen", "");
      case 5 -> setZone(zone());
      case 6 -> setSizes();
      case 7 -> {
        cube.edit();
        define(cube);
        askOneShape();
        build(cube, dice.percent(50));
      }
      case 8 -> build(cube, true);
      case 9 -> replace(cube);
      case 10 -> step("both", schema.view(dice.pick(schema.tables)));
      case 12, 13 -> maintain("MERGE", cube, dice.percent(50) ? someMonths() : "");
      case 14 -> {
        maintain("DROP", cube, someMonths());
        askBeforeCatchingUp();
      }
      case 15 -> askWhileFrozen(cube);
      default -> buildAll();
    }
  }

  /** Frozen history keeps the rows of a removed file, which DuckDB lacks, so it is built first. */
  private void askWhileFrozen(Cube cube) throws SQLException, IOException {
    if (build(cube, false)) {
      maintain("FREEZE", cube, dice.percent(50) ? someMonths() : ALL_DATES);
      askOneShape();
      askOneShape();
      maintain("THAW", cube, ALL_DATES);
    }
  }

  /** Another model under the same name, which must not use what the old one built. */
  private void replace(Cube old) throws SQLException, IOException {
    Cube cube = new Cube(old.name, schema, zone(), dice);
    define(cube);
    askOneShape();
    cubes.set(cubes.indexOf(old), cube);
    askOneShape();
    build(cube, false);
  }

  private void changeFiles(Table table) throws SQLException, IOException {
    files.change(table);
    load(table);
    askBeforeCatchingUp();
  }

  /** Without the builds, most queries would meet stale cubes. */
  private void askBeforeCatchingUp() throws SQLException, IOException {
    askRoutedAgain();
    for (int shapes = dice.between(2, 6); shapes > 0; shapes--) {
      askOneShape();
    }
    if (dice.percent(85)) {
      buildAll();
    }
  }

  private void load(Table table) throws SQLException, IOException {
    // Any table's filter may read the cities.
    for (Table each : filtered && !cubes.isEmpty() ? schema.tables : List.of(table)) {
      step(
          "duckdb",
          "CREATE OR REPLACE TABLE %s AS FROM '%s'%s"
              .formatted(
                  each.name(),
                  TableFiles.glob(each),
                  rowFilters.whereOnDuckdb(each, "'${dir}/city-*.parquet'")));
    }
  }

  private void setSizes() throws SQLException, IOException {
    if (schema.values.crowded()) {
      step("halite", "SET batch_size = " + dice.pick("250", "16384", "DEFAULT"));
      step("halite", "SET memory_limit = " + dice.pick("'8MB'", "DEFAULT", "DEFAULT"));
      step("halite", "SET threads = " + dice.pick("1", "4", "DEFAULT"));
    } else {
      step("halite", "SET batch_size = " + dice.pick("2", "7", "DEFAULT"));
    }
  }

  private String zone() {
    return dice.percent(70) ? usualZone : dice.pick(schema.values.zones());
  }

  private void setZone(String zone) throws SQLException, IOException {
    step("both", "SET TimeZone = '" + zone + "'");
  }

  private void define(Cube cube) throws SQLException, IOException {
    step("write", "${dir}/model.json\n  " + cube.json());
    step("halite", "CREATE OR REPLACE MODEL FROM '${dir}/model.json'");
  }

  private void buildAll() throws SQLException, IOException {
    for (Cube cube : cubes) {
      build(cube, false);
    }
    for (String index : bloomIndexes) {
      step("halite", "BUILD INDEX " + index);
    }
  }

  private void maintain(String verb, Cube cube, String range) throws SQLException, IOException {
    if (!cube.partition.isEmpty()) {
      // The range may cut a segment in two, and a merge may have to build.
      transcript.attempt(
          verb + " SEGMENTS OF " + cube.name + range,
          Set.of("22023", "2BP01", schema.values.hazard().state));
    }
  }

  private String someMonths() {
    LocalDate start = schema.values.day(dice).withDayOfMonth(1);
    return range(start, start.plusMonths(dice.between(1, 12)));
  }

  private static String range(LocalDate start, LocalDate end) {
    return " FROM '" + start + "' TO '" + end + "'";
  }

  /** Returns whether it succeeded. */
  private boolean build(Cube cube, boolean inPart) throws SQLException, IOException {
    LocalDate start = schema.values.day(dice);
    String build =
        "BUILD MODEL "
            + cube.name
            + (inPart && !cube.partition.isEmpty()
                ? range(start, start.plusDays(dice.pick(List.of(1, 3, 400))))
                : "")
            + (dice.percent(5) ? " FORCE" : "");
    // A model's expressions may fail as a query's do. And a build refuses to discard segments whose
    // files are gone, but says how to.
    Set<String> allowed = new HashSet<>(List.of(schema.values.hazard().state, "2BP01"));
    if (cube.json().contains("partition_by")) {
      allowed.add(
          "54000"); // Over many rows, that column may have more values than files are allowed.
    }
    String refusal = transcript.attempt(build, allowed);
    if (refusal.contains("DROP SEGMENTS")) {
      step("halite", refusal.substring(refusal.indexOf("DROP SEGMENTS")));
      return build(cube, inPart);
    }
    return refusal.isEmpty();
  }

  private void step(String tag, String text) throws SQLException, IOException {
    transcript.perform(tag, text);
    if (tag.equals("reopen")) {
      if (filtered) {
        step("as", "reader one=1");
      }
      setZone(usualZone);
    }
  }
}
