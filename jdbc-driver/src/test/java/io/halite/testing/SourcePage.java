package io.halite.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Runs the examples of a page that needs a server, from a connector's folder. */
public final class SourcePage {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(sql|json)\\n(.*?)^```");
  private static final Pattern MODEL = Pattern.compile("^\\{\\s*\"name\": \"(\\w+)\"");
  private static final Pattern END = Pattern.compile("(?m);( +--.*)?$");

  private SourcePage() {}

  /** Gives the rows of each query. A JSON block that is a model is saved as its name says. */
  public static List<List<String>> run(
      String page, Warehouse warehouse, Map<String, String> replacements)
      throws IOException, SQLException {
    String text = Files.readString(Path.of("../../docs", page));
    for (Map.Entry<String, String> replacement : replacements.entrySet()) {
      text = text.replace(replacement.getKey(), replacement.getValue());
    }
    List<List<String>> results = new ArrayList<>();
    for (MatchResult block : BLOCK.matcher(text).results().toList()) {
      if (block.group(1).equals("json")) {
        for (MatchResult model : MODEL.matcher(block.group(2)).results().toList()) {
          Path file = Path.of(warehouse.expand("${dir}"), model.group(1) + ".json");
          Files.writeString(file, block.group(2));
        }
        continue;
      }
      for (String sql : END.splitAsStream(block.group(2).strip()).map(String::strip).toList()) {
        Rows rows = warehouse.run(sql);
        if (sql.startsWith("SELECT")) {
          results.add(rows.lines());
        }
      }
    }
    return results;
  }
}
