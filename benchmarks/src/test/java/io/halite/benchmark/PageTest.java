package io.halite.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.benchmark.Table.Section;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PageTest {
  private static final List<String> ORDER = List.of("first", "second");

  @TempDir Path folder;

  @Test
  void rowsPrintWithThreeDigitsAndReadBack() {
    List<Row> rows =
        List.of(
            Row.times("a", 0.42349, 14_649).atLeast(600),
            Row.times("b", 1000, 7999.9).atLeast(8),
            Row.rates("c", 24_680, 1000),
            Row.of("d", Figure.milliseconds(999.7)).atMost(1000),
            Row.of("e", Figure.count(6732, 6761)));
    assertThat(rows)
        .map(Row::toString)
        .containsExactly(
            "| a | 0.423 ms | 14.6 s | 34,600 × | ≥ 600 × |",
            "| b | 1 s | 8 s | 8 × | ≥ 8 ×, **missed** |",
            "| c | 24,700 /s | 1,000 /s | 24.7 × |  |",
            "| d | 1 s |  |  | ≤ 1 s |",
            "| e | 6,732 of 6,761 |  |  |  |")
        .allMatch(line -> Row.parse(line).toString().equals(line));
  }

  @Test
  void aPartialRunReplacesOnlyItsOwnRows() throws Exception {
    Page page = pageOfAnotherMachine();
    Section again = new Section("first", "One", List.of(Row.times("new <$1>", 3, 1)));
    page.write(page.read().with(again, ORDER));

    assertThat(page.read().sections())
        .flatExtracting(Section::rows)
        .extracting(Row::work)
        .containsExactly("new <$1>", "kept", "a win without a target");
    assertThat(Files.readString(page.file())).startsWith("Before\n").endsWith("\nAfter\n");
    String drawn =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(page.chart().toFile())
            .getDocumentElement()
            .getTextContent();
    assertThat(drawn).contains("new <$1>", "0.333 ×", "kept").doesNotContain("stale", "a win");
  }

  @Test
  void figuresThatDoNotBelongInTheTableAreRefused() throws Exception {
    Path file = pageOfAnotherMachine().file();
    String before = Files.readString(file);
    assertThat(refusal("csv", "--write", "--page=" + file)).contains("A table is of one machine");
    assertThat(refusal("--write", "--scale=0.1", "--page=" + file)).contains("standard runs");
    assertThat(refusal("cvs")).contains("The benchmarks are", "csv");
    assertThat(refusal("--write", "--page=" + folder.resolve("absent"))).contains("no file");
    assertThat(file).content(UTF_8).isEqualTo(before);
  }

  @Test
  void theDocumentedChartIsOfTheDocumentedTable() throws Exception {
    Page page = new Page(Path.of("..", "docs", "performance.md"));
    Table table = page.read();
    assertThat(table.sections()).extracting(Section::name).isSubsetOf(Benchmarks.names());
    assertThat(page.chart()).content(UTF_8).isEqualTo(Chart.svg(table));
  }

  private Page pageOfAnotherMachine() throws Exception {
    String text = "Before\n" + Page.START + "\n" + Page.END + "\nAfter\n";
    Page page = new Page(Files.writeString(folder.resolve("page.md"), text));
    List<Row> kept =
        List.of(Row.times("kept", 1, 2).atLeast(3), Row.times("a win without a target", 1, 2));
    page.write(
        new Table("An abacus.", List.of())
            .with(new Section("second", "Two", kept), ORDER)
            .with(new Section("first", "One", List.of(Row.times("stale", 2, 1))), ORDER));
    return page;
  }

  private static String refusal(String... args) {
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    PrintStream stream = new PrintStream(log, true, UTF_8);
    assertThat(new Main(stream, stream).run(args)).isNotZero();
    return log.toString(UTF_8);
  }
}
