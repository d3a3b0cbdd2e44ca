package io.halite.server.page;

import static io.halite.server.testing.Served.ADMIN;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.server.testing.Served;
import io.halite.server.testing.WithServer;
import io.halite.table.Names;
import io.halite.testing.Client;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The page in Chromium, on a real server. Its names and values hold HTML and quotes throughout. */
@Tag("cluster")
class BrowserTest extends WithServer {
  private static final String TABLE = "<img src=x onerror=alert(1)>\"'s";
  private static final String COLUMN = "<b>city";
  private static final List<String> CITIES =
      List.of("<script>alert(2)</script>", "=1+1", "Lyon & <i>co</i>");
  private static final String SALES = Names.quote(TABLE);
  private static final String CITY = Names.quote(COLUMN);
  private static final String BY_CITY =
      "SELECT " + CITY + ", SUM(amount) AS total FROM " + SALES + " GROUP BY 1 ORDER BY 1";
  private static final List<String> TOTALS =
      List.of(CITIES.get(0) + " 10000", CITIES.get(1) + " 20000", CITIES.get(2) + " 30000");
  private static final String ROWS = ".grid tbody tr";

  @TempDir static Path downloads;
  private static Browser browser;

  @BeforeAll
  static void startBrowser() {
    browser = new Browser(downloads);
  }

  @AfterAll
  static void stopBrowser() {
    if (browser != null) {
      browser.close();
    }
  }

  @BeforeEach
  void openPage() throws Exception {
    start(new Served(folder, "guest"));
    Files.createDirectory(folder.resolve("sales"));
    writeSales("a.csv", 30_000);
    browser.open(served.server.uri());
  }

  /** Each city has a third of the rows, over the first three months of 2025. */
  private void writeSales(String file, int rows) throws Exception {
    LocalDate first = LocalDate.of(2025, 1, 1);
    Files.writeString(
        folder.resolve("sales").resolve(file),
        IntStream.range(0, rows)
            .mapToObj(
                i ->
                    first.plusDays(i % 89)
                        + ","
                        + CITIES.get(i % 3)
                        + ","
                        + i % 7
                        + ","
                        + (1 + i % 3))
            .collect(joining("\n", "sold_on," + COLUMN + ",k,amount\n", "\n")));
  }

  private void createSales() throws Exception {
    run(
        "CREATE EXTERNAL TABLE "
            + SALES
            + " STORED AS CSV LOCATION '"
            + folder.resolve("sales")
            + "'");
  }

  private static void checkNothingBecameMarkup(int... meantStatuses) throws Exception {
    assertThat(browser.texts("body :is(img[src=x], script, b, i)")).isEmpty();
    browser.checkQuiet(meantStatuses);
  }

  @Test
  void aNewcomerGoesFromAFolderThroughASlowQueryAndItsAdviceToAFastOne() throws Exception {
    browser.logIn(ADMIN, "a guess");
    browser.await("[role=alert]", "The user name or the password is wrong");
    browser.logIn(ADMIN);
    assertThat(browser.script("return document.cookie")).isEqualTo("");

    browser.click("Tables");
    browser.click("Add tables");
    browser.type("Table name for sales", TABLE);
    browser.click("Add 1 table");
    browser.await("tbody tr", TABLE + " csv 4");
    browser.click("Run your queries");

    browser.await(".schema", TABLE);
    browser.write("SELECT 1 FROM");
    browser.press(" img");
    browser.await(".CodeMirror-hint", TABLE);
    browser.press(Keys.ENTER);
    browser.await(".CodeMirror-line", "FROM " + SALES);

    browser.run(BY_CITY);
    browser.await(".answer", "Read from the source files");
    browser.await(".reasons", "no model has one of these tables");
    assertThat(browser.texts(ROWS)).isEqualTo(TOTALS);
    assertThat(
            browser.script("return Chart.getChart(document.querySelector('canvas')).data.labels"))
        .isEqualTo(CITIES);

    browser.click("Make it fast");
    browser.await(".steps", "MODEL");
    browser.click("Apply and build");
    browser.await(".answer", "Answered by an index");
    browser.await(".answer", "Rows scanned 3 was 30,000");
    assertThat(browser.texts(ROWS)).isEqualTo(TOTALS);

    browser.click("CSV");
    Path saved = downloads.resolve("result.csv");
    Client.await(() -> Files.exists(saved) && Files.size(saved) > 0);
    assertThat(Files.readAllLines(saved))
        .hasSize(4)
        .anyMatch(line -> line.matches("\"?'=1\\+1\"?,20000"));

    browser.clickOn(".answer a");
    browser.await(".with-details aside", "Reads 2");
    browser.await(".join-graph", TABLE);
    checkNothingBecameMarkup(401);
  }

  @Test
  void adviceOnTheHistoryIsAppliedWithAClick() throws Exception {
    createSales();
    browser.logIn(ADMIN);
    browser.write(
        BY_CITY
            + "; -- it's a comment;\nSELECT k, MAX(amount) FROM "
            + SALES
            + " WHERE ';' <> '' GROUP BY k");
    browser.click("Run all");
    browser.click("Get advice on your queries");
    browser.await(".figures", "Queries served 2");
    browser.click("Apply and build");
    browser.await("[role=status]", "Applied");
    assertThat(run(BY_CITY, "SELECT answered_by FROM sys.last_query")).containsExactly("index");

    browser.click("History");
    browser.await(".figures", "1 of 3");
    browser.click("Index");
    assertThat(browser.texts("tbody tr")).singleElement().asString().contains(BY_CITY);
    browser.clickOn("tbody button");
    browser.clickOn(".editing .primary");
    browser.await(".answer", "Answered by an index");
    checkNothingBecameMarkup();
  }

  @Test
  void adviceIsForTheChosenSchemaAndDropsNothingThatHasBecomeAPersons() throws Exception {
    run(
        "CREATE SCHEMA other",
        "CREATE EXTERNAL TABLE other.t STORED AS CSV LOCATION '" + folder.resolve("sales") + "'");
    browser.logIn(ADMIN);
    browser.run("SET \"schema\" = other");
    browser.await(".chip", "schema = other");
    browser.run("SELECT k, SUM(amount) FROM t GROUP BY k");
    browser.click("Make it fast");
    browser.click("Apply and build");
    browser.await(".answer", "Answered by an index");

    run("ALTER MODEL advised_t ADD INDEX (sold_on) MEASURES (COUNT(*))", "BUILD MODEL advised_t");
    browser.click("Advice");
    browser.type("Disk budget", "1B\n");
    browser.await(".steps", "DROP LAYOUT");
    run("ALTER MODEL advised_t ADD INDEX (k) MEASURES (SUM(amount))");
    browser.click("Apply and build");
    browser.click("Drop and apply");
    browser.await("[role=alert]", "is no longer advised");

    run("CREATE ADVISED MODEL a AS SELECT SUM(amount) FROM other.t GROUP BY k");
    browser.script("location.hash = '#/models/a'; location.reload()");
    browser.click("Edit");
    browser.type("Add a dimension to index 1", "sold_on\n");
    browser.click("Save");
    Client.await(() -> !run("SHOW CREATE MODEL a").get(0).contains("advised"));
    browser.checkQuiet();
  }

  @Test
  void escapedTextIsNotSplitAndTheGridSortsByValue() throws Exception {
    browser.logIn(ADMIN);
    browser.run("SELECT E'it\\'s; DROP TABLE t; --'");
    browser.await(ROWS, "it's; DROP TABLE t; --");

    browser.run("VALUES ('NULL', 1), (NULL, 2)");
    browser.await("canvas", "");
    assertThat(
            browser.script("return Chart.getChart(document.querySelector('canvas')).data.labels"))
        .isEqualTo(List.of("'NULL'", "NULL"));

    browser.run(
        "FROM (VALUES (2030, 1e0), (NULL, 2), (2010, 'inf'::DOUBLE), (2020, 4)) t(year, x)");
    browser.await(".chart", "infinite or not a number are left out");
    assertThat(
            browser.script("return Chart.getChart(document.querySelector('canvas')).data.labels"))
        .isEqualTo(List.of("2010", "2020", "2030", "NULL"));

    checkSorts("DOUBLE", "nan", "inf", "1e+300", "2.0", "-inf");
    checkSorts("TIME", "09:00:00", "10:00:00", "10:00:00.25", "10:00:00.5");
    checkSorts("DATE", "0044-03-15 (BC)", "0003-01-01 (BC)", "0014-08-19", "10000-01-01");
    browser.write("SET TIME ZONE 'Asia/Tokyo'; SET timezone = 'UTC'; SET TIME ZONE 'Europe/Paris'");
    browser.click("Run all");
    browser.await(".chip", "Europe/Paris");
    checkSorts("TIMESTAMPTZ", "2025-10-26 02:30:00+02", "2025-10-26 02:10:00+01");
    browser.checkQuiet();
  }

  /** The values are in the order that one click on the column's title gives. */
  private static void checkSorts(String type, String... values) {
    List<String> reversed = new ArrayList<>(List.of(values));
    Collections.reverse(reversed);
    browser.run(
        reversed.stream()
            .map(value -> "(CAST('" + value + "' AS " + type + "))")
            .collect(joining(", ", "VALUES ", "")));
    browser.await(ROWS, values[0]);
    browser.clickOn("th button");
    assertThat(browser.texts(ROWS)).containsExactly(values);
  }

  @Test
  void resultsAreExactCappedAndCancellable() throws Exception {
    browser.logIn(ADMIN);
    browser.run(
        "VALUES (9007199254740993, 1234567890123456789012.30, NULL), (9007199254740992, -0.10, 'NULL')");
    browser.await(".result", "2 rows");
    List<String> rows =
        List.of("9007199254740993 1234567890123456789012.30 NULL", "9007199254740992 -0.10 NULL");
    assertThat(browser.texts(ROWS)).isEqualTo(rows);
    assertThat(browser.texts(".null")).hasSize(1);
    browser.clickOn("th button");
    browser.clickOn("th button");
    assertThat(browser.texts(ROWS)).containsExactly(rows.get(1), rows.get(0));

    browser.run("SELECT a.x FROM t a, t b");
    browser.await(".result", "The first 5,000 rows");

    browser.run("SELECT 1;\nSELECT x,\n  wrong FROM t");
    browser.await("[role=alert]", "42703");
    assertThat(browser.texts(".mistake")).containsExactly("wrong");

    browser.run("SET TIME ZONE 'Asia/Tokyo'");
    browser.await(".chip", "time_zone = Asia/Tokyo");
    browser.run("SELECT CAST('2025-01-01 00:00:00+00' AS TIMESTAMPTZ)");
    browser.await(ROWS, "2025-01-01 09:00:00+09");

    writeSales("b.csv", 30_000);
    createSales();
    browser.run("SET min_scanned_percent = 50");
    browser.await(".chip", "min_scanned_percent");
    browser.run("SELECT COUNT(*) FROM " + SALES);
    browser.await(".notice", "Partial result");
    browser.click("Reset min_scanned_percent");

    browser.run(ENDLESS);
    awaitEndless(1, "elapsed_ms IS NULL");
    browser.click("Cancel");
    awaitEndless(1, "sql_state = '57014'");

    browser.resize(390, 800, 1);
    for (String view : List.of("Tables", "History", "Access", "Query")) {
      browser.click(view);
      browser.await("h1", view);
      browser.awaitNone(".waiting");
      assertThat(browser.script("return document.documentElement.scrollWidth <= innerWidth"))
          .as(view)
          .isEqualTo(true);
    }
    browser.resize(1360, 860, 1);
    browser.checkQuiet(400);
  }

  @Test
  void aModelIsExploredRefreshedAndEdited() throws Exception {
    createSales();
    run(
        "CREATE MODEL \"<i>m/#\" PARTITION BY sold_on EVERY MONTH AS SELECT SUM(amount) FROM %s s JOIN t ON s.k = t.x GROUP BY CUBE(%s, t.k)"
            .formatted(SALES, CITY),
        "BUILD MODEL \"<i>m/#\"");
    browser.logIn(ADMIN);
    browser.click("Models");
    browser.clickOn(".model-cards a");
    browser.await(".join-graph .fact", COLUMN);
    browser.await(".join-graph .join", "k = x");
    assertThat(browser.texts(".node")).hasSize(3);
    browser.clickOn(".node:last-of-type");
    browser.await(".with-details aside", "Rows 27");
    browser.press(Keys.ARROW_DOWN);
    browser.await(".with-details aside", "Rows 9");

    writeSales("b.csv", 3);
    browser.click("Segments");
    browser.await("[aria-pressed]", "3 partial");
    assertThat(browser.texts("tbody button")).containsExactly("2025-01", "2025-02", "2025-03");
    browser.clickOn(".segment");
    browser.clickOn("footer button");
    browser.await("dialog", "FROM '2025-01-01' TO '2025-02-01'");
    browser.click("Build");
    browser.await("[aria-pressed]", "3 fresh");

    browser.click("Edit");
    browser.await(".estimate", "Layouts 3");
    browser.type("Add a dimension to group 1", "amount\n");
    browser.await(".estimate", "Layouts 7 4 more");
    browser.choose("Rule for amount", "always");
    browser.await(".estimate", "Layouts 4 1 more");
    browser.click("JSON");
    browser.await(".CodeMirror", "\"mandatory\"");
    browser.click("Save");
    browser.await(".heading", "4 layouts");
    assertThat(run("SELECT COUNT(*) FROM sys.layouts WHERE dimensions LIKE '%amount%'"))
        .containsExactly("4");

    browser.click("Models");
    browser.click("New model");
    browser.type("Add a dimension to group 1", "amount\n");
    browser.click("Measure");
    browser.type("Aggregate", "MAX(wrong)");
    browser.await(".estimate [role=alert]", "wrong");
    browser.type("Aggregate", "MAX(k)");
    browser.await(".estimate", "Layouts 1");
    browser.click("Save");
    browser.await(".heading", "new_model");
    checkNothingBecameMarkup(400);
  }

  @Test
  void aJobIsFollowedCancelledAndRetried() throws Exception {
    run(ENDLESS_MODEL);
    browser.logIn(ADMIN);
    browser.click("Models");
    browser.clickOn(".model-cards a");
    browser.click("Build");
    browser.await("progress", "");
    browser.click("Jobs");
    browser.await("tbody tr", "running");
    browser.click("Cancel");
    browser.await("tbody tr", "cancelled");
    browser.click("Retry");
    browser.await("tbody tr", "reading rows");
    browser.click("Cancel");
    browser.await("tbody tr", "cancelled");
    assertThat(run("SELECT state FROM sys.jobs")).containsExactly("cancelled");
    browser.click("Steps");
    browser.await("dialog", "detect resources");
    browser.checkQuiet();
  }

  @Test
  void aUserSeesWhatTheyAreGrantedUntilTheirLoginEnds() throws Exception {
    createSales();
    String user = "<b>o'\"neil";
    browser.logIn(ADMIN);
    browser.click("Access");
    browser.click("New user");
    browser.type("Name", user);
    browser.type("Password", Served.password(user));
    browser.click("Create");
    browser.await("[aria-label=Users]", user);
    browser.click("New grant");
    browser.type("User or group", user);
    browser.choose("On", "table " + TABLE);
    browser.click(COLUMN);
    browser.click("amount");
    browser.click("Grant");
    browser.await("[aria-label=Grants]", "column amount of table " + TABLE);
    browser.click("New row filter");
    browser.type("Name", "few");
    browser.type("User or group", user);
    browser.type("Condition, in SQL", "amount > 2");
    browser.click("Create");
    browser.await("[aria-label='Row filters']", "amount > 2");
    run("GRANT QUERY (x) ON t TO guest");
    browser.click("Query");
    browser.click("Access");
    browser.await("[aria-label=Grants]", "column x of table t");
    browser.clickOn("[aria-label=Grants] tbody tr:last-child button");
    browser.click("Revoke");
    browser.awaitNone("dialog[open]");
    assertThat(run("SELECT 1 FROM sys.grants WHERE grantee = 'guest'")).isEmpty();
    browser.click("Log out");

    browser.logIn(user);
    browser.await("[aria-label=Users]", user);
    assertThat(browser.texts("nav a"))
        .containsExactly("Query", "Models", "Tables", "History", "Access");
    assertThat(browser.texts("main button:not(th *)")).containsExactly("Set password");
    browser.click("Query");
    browser.run(BY_CITY);
    browser.await(ROWS, TOTALS.get(2));
    assertThat(browser.texts(ROWS)).hasSize(1);
    browser.await(".schema", TABLE);
    assertThat(browser.texts(".schema .names button")).containsExactly(TABLE + " 2");

    run("ALTER USER " + Names.quote(user) + " PASSWORD 'another'");
    browser.run(BY_CITY);
    browser.await(".login", "Your login has ended");
    browser.logIn(user, "another");
    browser.await(".CodeMirror-line", BY_CITY);
    checkNothingBecameMarkup(401);
  }
}
