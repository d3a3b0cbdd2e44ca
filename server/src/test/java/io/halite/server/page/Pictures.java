package io.halite.server.page;

import static io.halite.server.testing.Served.ADMIN;

import io.halite.sample.ssb.Ssb;
import io.halite.sample.ssb.SsbQueries;
import io.halite.server.testing.Served;
import io.halite.server.testing.WithServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Photographs every view on SSB's data, for the README and for the eye. Its name keeps it out of
 * the suites.
 */
@Timeout(600)
class Pictures extends WithServer {
  private static final Path ALBUM = Path.of("target", "pictures");
  private static final String QUERY =
      """
      SELECT d_year, c_nation, SUM(lo_revenue) AS revenue
      FROM lineorder
        JOIN dates ON lo_orderdate = d_datekey
        JOIN customer ON lo_custkey = c_custkey
      WHERE c_region = 'ASIA' AND d_year < 1998
      GROUP BY d_year, c_nation
      ORDER BY d_year, revenue DESC;""";

  private Browser browser;

  @Test
  void takeThemAll() throws Exception {
    Files.createDirectories(ALBUM);
    new Ssb().generate(folder.resolve("ssb"), 0.2);
    try (var model = Ssb.class.getResourceAsStream("ssb.json")) {
      Files.write(folder.resolve("ssb.json"), model.readAllBytes());
    }
    served = new Served(folder, "ana", "bo");
    try (Browser opened = new Browser(folder.resolve(".browser"))) {
      browser = opened;
      browser.open(served.server.uri());
      firstSteps();
      advice();
      models();
      otherViews();
      largeModels();
      browser.checkQuiet();
    }
  }

  private void take(String name, String selector, String text) throws IOException {
    browser.await(selector, text);
    browser.awaitNone(".waiting, .spinner");
    browser.awaitFrames();
    Files.write(ALBUM.resolve(name + ".png"), browser.screenshot());
  }

  private void takeForDocs(String file) throws IOException {
    browser.resize(1280, 720, 1.25);
    browser.script(
        "document.activeElement.blur(); document.documentElement.style.overflow = 'hidden'");
    browser.awaitFrames();
    browser.script("Object.values(Chart.instances).forEach((chart) => chart.resize())");
    Files.write(Path.of("..", "docs", file), browser.screenshot());
    browser.script("document.documentElement.style.overflow = ''");
    browser.resize(1360, 860, 1);
  }

  private void runDashboards(int count) throws Exception {
    Random random = new Random(1);
    for (int i = 0; i < count; i++) {
      List<String> queries = new ArrayList<>();
      SsbQueries.fresh(random).values().forEach(query -> queries.add(query.sql()));
      try (var connection = served.connect("ana")) {
        for (String sql : queries.subList(0, queries.size() - i % 4 * 3)) {
          lines(connection, sql);
        }
      }
    }
  }

  private void firstSteps() throws Exception {
    take("login", ".login", "Log in");
    browser.logIn(ADMIN);
    take("first-steps", ".first-steps", "");
    browser.click("Tables");
    browser.click("ssb");
    take("add-tables", "tbody", "lineorder");
    browser.click("Add 5 tables");
    take("tables", "[aria-label=Tables]", "lineorder");
    run(
        "CREATE GROUP analysts WITH USER ana",
        "GRANT QUERY ON SCHEMA main TO analysts",
        "GRANT QUERY (p_name, p_brand) ON part TO bo");
    browser.click("Query");
    browser.write("SELECT * FROM lineorder WHERE");
    browser.press(" lo_o");
    take("completion", ".CodeMirror-hints", "lo_orderdate");
    browser.run(QUERY);
    take("slow-query", ".reasons", "no model");
  }

  private void advice() throws Exception {
    browser.click("Make it fast");
    take("advice-for-a-query", ".steps", "");
    runDashboards(1);
    browser.click("Advice");
    take("advice", ".steps", "");
  }

  private void models() throws Exception {
    run("CREATE MODEL FROM '" + folder.resolve("ssb.json") + "'", "BUILD MODEL ssb");
    runDashboards(12);
    browser.click("Query");
    for (int i = 0; i < 5; i++) {
      browser.run(QUERY);
      browser.await(".reasons", "model ssb");
    }
    take("query", ".reasons", "model ssb");
    takeForDocs("page.png");
    browser.click("Switch between light and dark");
    browser.choose("Kind of chart", "Stacked");
    take("query-dark", "canvas", "");
    browser.clickOn(".answer a");
    take("layout-dark", ".node.selected", "");
    takeForDocs("lattice.png");
    browser.click("Switch between light and dark");
    browser.click("Models");
    take("models", ".model-cards", "in use");
    browser.clickOn(".model-cards a");
    browser.resize(1360, 1300, 1);
    take("model", ".join-graph", "lineorder");
    browser.resize(1360, 860, 1);
    run("FREEZE SEGMENTS OF ssb FROM '1992-01-01' TO '1993-01-01'");
    Path facts = folder.resolve("ssb/lineorder");
    Files.copy(facts.resolve("1998.parquet"), facts.resolve("late.parquet"));
    run("BUILD MODEL ssb FROM '1997-01-01' TO '1998-01-01'");
    browser.click("Segments");
    browser.clickOn(".segment:last-of-type");
    take("segments", "footer", "partial");
    browser.click("Edit");
    browser.resize(1360, 1100, 1);
    take("editor", ".estimate", "Layouts 49");
    browser.resize(1360, 860, 1);
  }

  private void otherViews() throws Exception {
    run(
        "CREATE ROW FILTER one_maker ON part TO bo USING (p_mfgr = 'MFGR#1')",
        "CREATE MODEL pairs AS SELECT COUNT(*) FROM lineorder JOIN customer a ON lo_linenumber = a.c_custkey % 7"
            + " JOIN customer b ON a.c_region = b.c_region GROUP BY b.c_city",
        "BUILD MODEL pairs ASYNC");
    browser.click("Jobs");
    take("jobs", "tbody", "reading rows");
    browser.click("Cancel");
    browser.await("tbody", "cancelled");
    browser.click("History");
    take("history", "tbody", "index");
    browser.click("Access");
    take("access", "[aria-label='Row filters']", "one_maker");
    browser.click("New grant");
    take("grant", "dialog", "New grant");
    browser.click("Cancel");
    browser.click("Query");
    browser.resize(420, 1500, 1);
    take("narrow", "canvas", "");
    browser.resize(1360, 860, 1);
  }

  private void largeModels() throws Exception {
    run(
        "CREATE MODEL wide AS SELECT COUNT(*) FROM dates GROUP BY CUBE(d_year, d_month, d_dayofweek, d_yearmonth,"
            + " d_weeknuminyear, d_sellingseason, d_holidayfl, d_weekdayfl, d_daynuminmonth)",
        "BUILD MODEL wide",
        "SELECT d_year, d_month, COUNT(*) FROM dates GROUP BY ALL",
        "CREATE MODEL daily PARTITION BY d_datekey FORMAT 'yyyyMMdd' EVERY DAY AS SELECT COUNT(*) FROM dates GROUP BY d_holidayfl",
        "BUILD MODEL daily");
    browser.script("location.hash = '#/models/wide'");
    browser.clickOn(".node.used");
    take("many-layouts", ".node.selected", "");
    browser.script("location.hash = '#/models/daily/segments'");
    take("many-segments", ".timeline", "1995");
    browser.clickOn(".segment:nth-of-type(40)");
    take("many-segments-zoomed", "button", "Show all time");
    run(
        """
        CREATE MODEL FROM JSON '{"name": "seasons", "fact": "dates", "partition":
          {"column": "d_datekey", "format": "yyyyMMdd", "then_by": ["d_sellingseason"]}}'""",
        "BUILD MODEL seasons TO '1995-01-01'");
    browser.script("location.hash = '#/models/seasons/segments'");
    take("two-levels", ".timeline", "Winter");
  }
}
