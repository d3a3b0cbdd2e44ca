package io.halite.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Runs a file of tagged statements. {@code src/test/resources/scripts/README.md} lists the tags.
 */
public final class Script {
  private record Step(int line, String tag, String text) {}

  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  private final Warehouse warehouse;
  private String latestQuery = "";
  private Object[] latestParameters = {};
  private String latestMessage = "";

  public Script(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  /** Runs every step, and then fails with all that went wrong. */
  public static void run(Path file, Path scratch) throws IOException, SQLException {
    List<String> faults = new ArrayList<>();
    Throwable first = null;
    try (Warehouse warehouse = new Warehouse(scratch)) {
      Script script = new Script(warehouse);
      for (Step step : parse(file)) {
        try {
          script.perform(step.tag, step.text);
        } catch (SQLException | IOException | AssertionError fault) {
          first = first == null ? fault : first;
          String state = fault instanceof SQLException sql ? "[" + sql.getSQLState() + "] " : "";
          faults.add(
              "%s:%s: %s: %s%n%s"
                  .formatted(
                      file.getFileName(),
                      step.line,
                      step.tag,
                      step.text,
                      (state + fault.getMessage()).strip().indent(4)));
        }
      }
    }
    if (first != null) {
      throw new AssertionError("\n" + String.join("", faults), first);
    }
  }

  private static List<Step> parse(Path file) throws IOException {
    List<Step> steps = new ArrayList<>();
    List<String> lines = Files.readAllLines(file);
    int start = 0;
    for (int end = 0; end < lines.size(); end++) {
      String line = lines.get(end).strip();
      if (end == start && (line.isEmpty() || line.startsWith("--"))) {
        start++;
      } else if (line.endsWith(";") && !line.startsWith("--")) {
        String whole = String.join("\n", lines.subList(start, end + 1)).strip();
        String[] parts = whole.substring(0, whole.length() - 1).split(":", 2);
        steps.add(new Step(start + 1, parts[0], parts.length == 1 ? "" : parts[1].strip()));
        start = end + 1;
      }
    }
    assertThat(start).as("%s ends without a semicolon", file).isEqualTo(lines.size());
    return steps;
  }

  /** Runs one step. */
  public void perform(String tag, String text) throws SQLException, IOException {
    switch (tag) {
      case "duckdb" -> warehouse.duckdb(text);
      case "halite" -> warehouse.define(text);
      case "as" -> {
        String[] words = text.split("\\s+", 2);
        warehouse.actAs(
            words[0],
            words.length == 1
                ? Map.of()
                : Splitter.on(' ').withKeyValueSeparator('=').split(words[1]));
      }
      case "user" -> warehouse.run(text);
      case "both" -> {
        warehouse.duckdb(text);
        warehouse.define(text);
      }
      case "table" -> {
        String[] words = text.split("\\s+", 3);
        warehouse.declare(words[0], words[1], words[2]);
      }
      case "data" -> {
        String[] words = text.split("\\s+", 2);
        warehouse.table(words[0], words[1]);
      }
      case "write" -> {
        String[] parts = warehouse.expand(text).split("\n", 2);
        Path file = Path.of(parts[0].strip());
        Files.createDirectories(file.getParent());
        Files.writeString(file, parts[1].stripIndent() + "\n");
      }
      case "remove" -> Files.delete(Path.of(warehouse.expand(text)));
      case "cube" -> warehouse.cube(text);
      case "reopen" -> warehouse.reopen();
      case "index", "index+source", "source", "none", "any" -> query(tag, text);
      case "rows" -> {
        String[] sides = text.split("\\s==\\s", 2);
        assertThat(String.join(" | ", warehouse.run(sides[0]).lines()))
            .isEqualTo(warehouse.expand(sides[1]).strip().replaceAll("\\s+", " "));
      }
      case "true" -> assertThat(warehouse.run(text).only()).isEqualTo(true);
      case "layout" -> assertThat(layouts()).isEqualTo(text);
      case "explain" -> assertThat(explanation()).contains(text);
      case "message" -> assertThat(latestMessage).contains(warehouse.expand(text));
      case "secret" -> assertThat(latestMessage).doesNotContain(warehouse.expand(text));
      default -> {
        assertThat(tag).as("the tag").startsWith("error ");
        latestMessage = warehouse.fails(tag.substring("error ".length()), text).getMessage();
      }
    }
  }

  private void query(String answeredBy, String text) throws SQLException, IOException {
    String[] bound = text.split("\\s<<\\s(?=\\s*\\[)", 2);
    String[] sides = bound[0].split("\\s==\\s", 2);
    latestQuery = sides[0];
    latestParameters = JSON.readValue(bound.length == 1 ? "[]" : bound[1], Object[].class);
    Rows expected = warehouse.duckdb(sides[sides.length - 1], latestParameters);
    warehouse.checkAgainst(expected, answeredBy, latestQuery, latestParameters);
  }

  /** The dimensions of each layout that the latest query read. */
  private String layouts() throws SQLException {
    List<String> used = List.of(String.valueOf(warehouse.last("layouts")).split(", ", -1));
    return String.join(
        " | ",
        warehouse.run("SELECT model, layout_id, dimensions FROM sys.layouts").values().stream()
            .filter(row -> used.contains(row.get(0) + ":" + row.get(1)))
            .map(row -> String.valueOf(row.get(2)))
            .toList());
  }

  private String explanation() throws SQLException {
    return String.join("\n", warehouse.run("EXPLAIN " + latestQuery, latestParameters).lines());
  }
}
