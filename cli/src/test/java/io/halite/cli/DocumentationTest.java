package io.halite.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.google.common.io.MoreFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs each page's {@code sql} and {@code java} blocks, in order, on a database of its own. What a
 * page takes for granted is in {@code src/test/examples/<page>}: files that it names, and a {@code
 * setup.sql} that runs first. A JSON block that is a whole model is saved as {@code <name>.json}.
 * Syntax that is not meant to run goes in a {@code text} block.
 */
class DocumentationTest {
  private static final Path FIXTURES = Path.of("cli/src/test/examples");
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w+)\\n(.*?)^```");
  private static final Pattern MODEL = Pattern.compile("^\\{\\s*\"name\": \"(\\w+)\"");
  private static final Pattern LINK = Pattern.compile("]\\((?!\\w+:)([^)#]+)[^)]*\\)");
  private static final Pattern SECTION_LINK = Pattern.compile("]\\((?!\\w+:)([^)#]*)#([^)]+)\\)");
  private static final Pattern RELATIVE_FILE =
      Pattern.compile("(LOCATION|MODEL FROM|COPY .* TO)\\s+'(?!sample-models/)");
  private static final String PROGRAM =
      """
      import io.halite.*;
      import io.halite.jdbc.*;
      import java.nio.file.*;
      import java.sql.*;
      import java.time.*;
      import java.util.*;
      import org.apache.arrow.memory.*;
      import org.apache.arrow.vector.ipc.*;

      public class Example {
        public static void run(java.io.PrintStream output) throws Exception {
          // The example
        }
      }
      """;

  /** Their connectors' tests run these. */
  private static final Set<String> NEED_CONNECTORS =
      Set.of(
          "databases.md",
          "hive.md",
          "iceberg.md",
          "kafka.md",
          "orc.md",
          "remote-files.md",
          "spark.md");

  @TempDir Path folder;

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(Path.of("docs"))) {
      return Stream.concat(
              Stream.of(Path.of("README.md")),
              docs.filter(page -> page.toString().endsWith(".md")).sorted())
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void examplesRun(Path page) throws Exception {
    assumeFalse(NEED_CONNECTORS.contains(page.getFileName().toString()));
    List<MatchResult> blocks = BLOCK.matcher(Files.readString(page)).results().toList();
    for (MatchResult block : blocks) {
      Matcher model = MODEL.matcher(block.group(2));
      if (model.find()) {
        Files.writeString(folder.resolve(model.group(1) + ".json"), block.group(2));
      }
    }
    setUp(FIXTURES.resolve(MoreFiles.getNameWithoutExtension(page)));
    for (MatchResult block : blocks) {
      if (block.group(1).equals("sql") && !block.group(2).startsWith("-- In DuckDB")) {
        runSql(block.group(2));
      } else if (block.group(1).equals("java")) {
        runJava(block.group(2));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksLeadToFiles(Path page) throws IOException {
    assertThat(
            LINK.matcher(Files.readString(page))
                .results()
                .map(link -> page.resolveSibling(link.group(1))))
        .allMatch(Files::exists);
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksLeadToHeadings(Path page) throws IOException {
    for (MatchResult link : SECTION_LINK.matcher(Files.readString(page)).results().toList()) {
      Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
      assertThat(firstGroups("(?m)^#+ (.*)", Files.readString(target)))
          .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
          .as(link.group())
          .contains(link.group(2));
    }
  }

  @Test
  void theReadmePrintsWhatItSays() throws Exception {
    List<String> blocks =
        BLOCK
            .matcher(Files.readString(Path.of("README.md")))
            .results()
            .map(block -> block.group(2))
            .toList();
    assertThat(runSql(blocks.get(1))).contains("France,19\n").endsWith("\nindex\n");
    assertThat(runJava(blocks.get(2)).lines()).containsExactlyInAnyOrder("Lyon 9", "Paris 10");
    assertThat(runJava(blocks.get(3))).contains("Kraków\tPoland");
  }

  @Test
  void theTutorialIsAnsweredAsItSays() throws IOException {
    String page = Files.readString(Path.of("docs/tutorial.md"));
    String sql =
        BLOCK
            .matcher(page)
            .results()
            .filter(block -> block.group(1).equals("sql"))
            .map(block -> block.group(2))
            .collect(Collectors.joining());
    assertThat(firstGroups("(?m)^answered_by\n(.*)", runSql(sql)))
        .isNotEmpty()
        .isEqualTo(firstGroups("last_query; +-- (.*)", sql));
  }

  private static List<String> firstGroups(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(found -> found.group(1)).toList();
  }

  private void setUp(Path fixture) throws IOException {
    if (!Files.isDirectory(fixture)) {
      return;
    }
    for (Path file : MoreFiles.fileTraverser().breadthFirst(fixture)) {
      if (!file.equals(fixture)) {
        Files.copy(file, folder.resolve(fixture.relativize(file)));
      }
    }
    if (Files.exists(folder.resolve("setup.sql"))) {
      runSql(Files.readString(folder.resolve("setup.sql")));
    }
  }

  private String runSql(String sql) {
    String placed =
        RELATIVE_FILE.matcher(sql).replaceAll("$0" + Matcher.quoteReplacement(folder + "/"));
    Run run =
        Run.withInput(placed, "sql", folder.resolve("warehouse").toString(), "--format", "csv");
    assertThat(run.status()).as("%s%s", sql, run.err()).isZero();
    return run.out();
  }

  private String runJava(String statements) throws Exception {
    Path classes = Files.createTempDirectory(folder, "example");
    String placed =
        statements
            .replace("warehouse", folder.resolve("warehouse").toString())
            .replace("System.out", "output");
    Path source =
        Files.writeString(
            classes.resolve("Example.java"), PROGRAM.replace("// The example", placed));
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                output,
                output,
                "-proc:none",
                "-nowarn",
                "-encoding",
                "UTF-8",
                source.toString());
    assertThat(status).as(output.toString(StandardCharsets.UTF_8)).isZero();
    output.reset();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
      loader
          .loadClass("Example")
          .getMethod("run", PrintStream.class)
          .invoke(null, new PrintStream(output, true, StandardCharsets.UTF_8));
    }
    return output.toString(StandardCharsets.UTF_8);
  }
}
