package io.halite.cli.kylin;

import com.google.common.base.CharMatcher;
import io.halite.engine.expr.TextForms;
import io.halite.error.HaliteException;
import io.halite.model.ModelDefinition;
import io.halite.model.ModelJson;
import io.halite.table.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What an import does, and what it cannot carry over. */
public final class Report {
  public static final String SCRIPT = "import.sql";

  private record Model(String create, ModelDefinition definition) {}

  private final List<String> lines = new ArrayList<>();
  private final List<String> statements = new ArrayList<>();
  private final List<Model> models = new ArrayList<>();
  private int carried;
  private int leftOut;

  Report(String project) {
    note("Project " + project);
  }

  static String count(int count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  /** Names come from a file, and must not be able to steer a terminal or forge a line. */
  void note(String line) {
    lines.add(CharMatcher.javaIsoControl().replaceFrom(line, ' '));
  }

  void add(String title, String outcome, Notes notes) {
    carried++;
    note(title + ": " + outcome);
    notes.lines().forEach(line -> note("  - " + line));
  }

  void leaveOut(String title, HaliteException reason, Notes notes) {
    leftOut++;
    note(title + " is LEFT OUT: " + reason.getMessage());
    notes.lines().forEach(line -> note("  - " + line));
  }

  void addStatement(String sql) {
    statements.add(sql);
  }

  void addDefinition(String create, ModelDefinition definition) {
    models.add(new Model(create, definition));
  }

  public List<String> lines() {
    return List.copyOf(lines);
  }

  public boolean isEmpty() {
    return carried == 0;
  }

  public String summary() {
    return "%s and %s%s"
        .formatted(
            count(carried - models.size(), "table"),
            count(models.size(), "model"),
            leftOut == 0 ? "" : ", with " + leftOut + " left out");
  }

  /** Writes a script that does the import, a JSON file for each model, and these lines. */
  public void write(Path folder) throws IOException {
    List<String> script = new ArrayList<>(statements);
    Set<String> taken = new HashSet<>();
    for (Model model : models) {
      String name = "model-" + Names.unique(Names.slug(model.definition.name()), taken) + ".json";
      Path file = folder.resolve(name).toAbsolutePath().normalize();
      Files.writeString(
          file, ModelJson.write(model.definition) + "\n", StandardOpenOption.CREATE_NEW);
      script.add(model.create + "MODEL FROM " + TextForms.literal(file.toString()));
    }
    Files.write(
        folder.resolve(SCRIPT),
        script.stream().map(sql -> sql + ";").toList(),
        StandardOpenOption.CREATE_NEW);
    Files.write(folder.resolve("report.txt"), lines, StandardOpenOption.CREATE_NEW);
  }
}
