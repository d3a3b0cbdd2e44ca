package io.halite.server.page;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.sun.security.auth.module.UnixSystem;
import io.halite.server.http.Exchange;
import io.halite.server.testing.Served;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.openqa.selenium.By;
import org.openqa.selenium.ElementNotInteractableException;
import org.openqa.selenium.JavascriptException;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.support.ui.Select;
import org.openqa.selenium.support.ui.WebDriverWait;

/**
 * Headless Chromium, used as a person would: controls are found by the words on them, and every
 * step waits until it can be taken. Both programs come from the PATH, so nothing is downloaded.
 */
final class Browser implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Duration POLL = Duration.ofMillis(50);
  private static final String FIND_BY_NAME =
      """
      const [selector, name] = arguments;
      const names = (element) => [element.ariaLabel, element.textContent, element.labels?.[0]?.firstElementChild?.textContent,
          element.labels?.[0]?.textContent].map((text) => text?.replace(/\\s+/g, ' ').trim());
      const scope = document.querySelector('dialog[open]') ?? document;
      return [...scope.querySelectorAll(selector)].find((element) => !element.disabled && names(element).includes(name));
      """;

  /** Selenium would warn that it has no bindings for this Chromium's DevTools, which go unused. */
  private static final Logger DEVTOOLS_LOG = Logger.getLogger("org.openqa.selenium.devtools");

  private final ChromeDriver driver;
  private URI origin = URI.create("about:blank");

  /** Its profile and its downloads go into the folder. */
  Browser(Path folder) {
    DEVTOOLS_LOG.setLevel(Level.SEVERE);
    ChromeOptions options = new ChromeOptions().setBinary(onPath("chromium"));
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--user-data-dir=" + folder.resolve("profile"));
    if (new UnixSystem().getUid() == 0) {
      options.addArguments("--no-sandbox");
    }
    options.setExperimentalOption(
        "prefs",
        Map.of(
            "download.default_directory", folder.toString(), "credentials_enable_service", false));
    options.setCapability(
        "goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL", LogType.PERFORMANCE, "ALL"));
    ChromeDriverService service =
        new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver")).build();
    driver = new ChromeDriver(service, options);
    resize(1360, 860, 1);
  }

  private static File onPath(String program) {
    return Splitter.on(File.pathSeparator)
        .splitToStream(System.getenv("PATH"))
        .map(folder -> Path.of(folder, program))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> new AssertionError(program + " is not on the PATH; see .ci/run"))
        .toFile();
  }

  void resize(int width, int height, double scale) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", scale, "mobile", false));
  }

  void open(URI server) {
    driver.get("about:blank");
    driver.manage().logs().get(LogType.BROWSER);
    driver.manage().logs().get(LogType.PERFORMANCE);
    origin = server;
    driver.get(server + "/");
  }

  void logIn(String user) {
    logIn(user, Served.password(user));
    await(".account", user);
  }

  void logIn(String user, String password) {
    type("User", user);
    type("Password", password);
    click("Log in");
  }

  void click(String name) {
    retry("click " + name, () -> act(named("button, a, input, summary", name), WebElement::click));
  }

  /** Clicks the first that a CSS selector finds. */
  void clickOn(String selector) {
    retry(
        "click " + selector,
        () -> act(driver.findElement(By.cssSelector(selector)), WebElement::click));
  }

  /** Replaces a field's text. */
  void type(String label, String text) {
    retry(
        "type into " + label,
        () ->
            act(
                named("input", label),
                input -> input.sendKeys(Keys.chord(Keys.CONTROL, "a"), text)));
  }

  void choose(String label, String option) {
    retry(
        "choose " + option,
        () -> act(named("select", label), list -> new Select(list).selectByVisibleText(option)));
  }

  /** Sends keys to whatever has the focus. */
  void press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  /** Replaces the editor's text, and leaves the cursor at its end. */
  void write(String text) {
    await(".CodeMirror", "");
    script(
        """
        const editor = document.querySelector('.CodeMirror').CodeMirror;
        editor.setValue(arguments[0]);
        editor.execCommand('goDocEnd');
        editor.focus();
        """,
        text);
  }

  void run(String sql) {
    write(sql);
    new Actions(driver).keyDown(Keys.CONTROL).sendKeys(Keys.ENTER).keyUp(Keys.CONTROL).perform();
  }

  /** Waits until something that a CSS selector finds has this text in it. */
  void await(String selector, String text) {
    retry(
        "see '" + text + "' in " + selector,
        () -> texts(selector).stream().anyMatch(each -> each.contains(text)));
  }

  void awaitNone(String selector) {
    retry("see no " + selector, () -> texts(selector).isEmpty());
  }

  /** With each run of white space, and each border between cells, as one space. */
  List<String> texts(String selector) {
    Object found =
        script(
            """
            return [...document.querySelectorAll(arguments[0])]
                .map((element) => (element.innerText ?? element.textContent).replace(/\\s+/g, ' ').trim());
            """,
            selector);
    return ((List<?>) found).stream().map(String::valueOf).toList();
  }

  Object script(String body, Object... arguments) {
    return driver.executeScript(body, arguments);
  }

  /** Waits until a chart has had its turn to follow a change of size. */
  void awaitFrames() {
    driver.executeAsyncScript(
        "const frame = requestAnimationFrame; frame(() => frame(() => frame(arguments[0])))");
  }

  byte[] screenshot() {
    return driver.getScreenshotAs(OutputType.BYTES);
  }

  private WebElement named(String selector, String name) {
    return (WebElement) script(FIND_BY_NAME, selector, name);
  }

  private static boolean act(WebElement element, Consumer<WebElement> action) {
    if (element != null) {
      action.accept(element);
    }
    return element != null;
  }

  private void retry(String what, Supplier<Boolean> attempt) {
    new WebDriverWait(driver, PATIENCE, POLL)
        .ignoring(StaleElementReferenceException.class, ElementNotInteractableException.class)
        // A script fails if the page is reloading.
        .ignoring(JavascriptException.class)
        .withMessage(
            () ->
                "to "
                    + what
                    + ", on a page that says "
                    + texts("body")
                    + " and logs "
                    + complaints())
        .until(unused -> attempt.get());
  }

  private List<String> complaints() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .filter(entry -> entry.getLevel().intValue() >= Level.WARNING.intValue())
        .map(LogEntry::getMessage)
        .toList();
  }

  /**
   * Checks that the page has asked only its own server since it was opened, and has logged nothing
   * but the statuses of requests that the test meant to fail.
   */
  void checkQuiet(int... meantStatuses) throws IOException {
    List<String> complaints = new ArrayList<>(complaints());
    for (int status : meantStatuses) {
      complaints.removeIf(message -> message.contains("responded with a status of " + status));
    }
    assertThat(complaints).isEmpty();
    List<String> asked = new ArrayList<>();
    for (LogEntry entry : driver.manage().logs().get(LogType.PERFORMANCE)) {
      JsonNode event = Exchange.JSON.readTree(entry.getMessage()).path("message");
      if (event.path("method").asText().equals("Network.requestWillBeSent")) {
        asked.add(event.at("/params/request/url").asText());
      }
    }
    // The browser draws some of its own controls from data: URLs.
    asked.removeIf(url -> url.startsWith("data:"));
    assertThat(asked).isNotEmpty().allMatch(url -> url.startsWith(origin + "/"));
  }

  @Override
  public void close() {
    driver.quit();
  }
}
