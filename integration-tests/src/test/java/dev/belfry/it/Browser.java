package dev.belfry.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.belfry.harness.Program;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;

/** The system's Chromium, without a window. Each step waits for its page. */
final class Browser implements AutoCloseable {
  final ChromeDriver driver;

  Browser(Path folder) {
    Tools.require(folder, "Chromium", "chromium", "--version");
    Tools.require(folder, "ChromeDriver", "chromedriver", "--version");
    var options =
        new ChromeOptions()
            .setBinary(Tools.onPath("chromium"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-dev-shm-usage",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--window-size=1280,1000");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of("browser", "SEVERE"));
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(Tools.onPath("chromedriver"))
                .build(),
            options);
  }

  /** The link or button with that text. */
  void click(String text) {
    until(
        () ->
            driver
                .findElement(By.xpath("(//a|//button)[normalize-space()='" + text + "']"))
                .click());
  }

  void type(String field, String text) {
    until(
        () -> {
          var box = driver.findElement(By.cssSelector("[name='" + field + "']:not([type=hidden])"));
          box.clear();
          box.sendKeys(text);
        });
  }

  /** Waits without reloading, so the page must change by itself. */
  void shows(String selector, String... texts) {
    until(() -> assertThat(driver.findElement(By.cssSelector(selector)).getText()).contains(texts));
  }

  /** What a script's expression comes to. */
  Object value(String expression) {
    return driver.executeScript("return " + expression);
  }

  /** Waits until the page has been fetched again twice, so that one fetch began after this call. */
  void awaitRefresh() {
    String fetches =
        "performance.getEntriesByType('resource').filter(entry => entry.initiatorType === 'fetch').length";
    long before = (Long) value(fetches);
    until(() -> assertThat((Long) value(fetches)).isGreaterThan(before + 1));
  }

  void pointAt(String selector) {
    new Actions(driver).moveToElement(driver.findElement(By.cssSelector(selector))).perform();
  }

  List<String> attributes(String selector, String name) {
    return ((List<?>)
            driver.executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(element => element.getAttribute(arguments[1]))",
                selector,
                name))
        .stream().map(String::valueOf).toList();
  }

  /** What scripts threw and what the content security policy blocked. */
  List<String> errors() {
    return driver.manage().logs().get("browser").getAll().stream()
        .map(entry -> entry.getMessage())
        .filter(message -> !message.contains("Failed to load resource"))
        .toList();
  }

  private static void until(org.awaitility.core.ThrowingRunnable step) {
    await()
        .atMost(Program.TIMEOUT)
        .pollDelay(Duration.ZERO)
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .untilAsserted(step);
  }

  @Override
  public void close() {
    driver.quit();
  }
}
