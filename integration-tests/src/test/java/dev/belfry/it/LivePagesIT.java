package dev.belfry.it;

import static dev.belfry.harness.Program.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.commands.CommandKind;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.harness.Http;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import dev.belfry.schemas.Json;
import dev.belfry.templates.web.Escapes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only a browser can show: how pages change while someone is using them. */
class LivePagesIT {
  private static final String LOG = "document.getElementById('log')";

  @TempDir static Path folder;
  private static Installation belfry;
  private static Program console;
  private static Http api;

  private Browser browser;

  @BeforeAll
  static void start() {
    belfry = new Installation(folder);
    belfry.launchWithout("console");
    console = belfry.role("console");
    api = Http.console(belfry, "console.token");
    eventually(() -> assertThat(api.get("/readyz").statusCode()).isEqualTo(200));
  }

  @AfterAll
  static void stop() {
    belfry.close();
  }

  @BeforeEach
  void signIn() {
    browser = new Browser(folder);
    open("/login?token=" + belfry.cluster().config().require("console.token"));
  }

  @AfterEach
  void closeBrowser() {
    if (browser != null) {
      try (Browser closing = browser) {
        assertThat(closing.errors()).isEmpty();
      }
    }
  }

  private void open(String path) {
    browser.driver.get(api.root() + path);
  }

  private static void publish(String dagId, String rest) {
    belfry.publish(dagId, rest);
    eventually(
        () ->
            assertThat(api.get("/api/v1/dags/" + Escapes.url(dagId) + "/versions").body())
                .contains("tasks"));
  }

  @Test
  void aNewRowTakesNeitherTheFocusNorThePlaceUnderThePointer() {
    publish("row_m", "tasks: {a: {noop: true}}");
    open("/dags?q=row_");
    browser.value("document.querySelector('[data-key=row_m] button').focus()");
    publish("row_b", "tasks: {a: {noop: true}}");
    browser.shows("tbody", "row_b");
    assertThat(browser.value("document.activeElement.ariaLabel")).isEqualTo("Pause row_m");
    browser.pointAt("[data-key=row_m] button");
    publish("row_a", "tasks: {a: {noop: true}}");
    browser.shows("#pulse", "Paused", "pointer");
    assertThat(browser.attributes("tbody tr", "data-key")).containsExactly("row_b", "row_m");
    assertThat(browser.value("document.querySelector('button:hover').ariaLabel"))
        .isEqualTo("Pause row_m");
    browser.pointAt("h1");
    browser.shows("tbody", "row_a");
  }

  @Test
  void aMouseThatHasRestedSinceItsClickGetsNoOtherRowsButton() {
    publish("rest_m", "tasks: {a: {noop: true}}");
    open("/dags?q=rest_");
    browser.click("Pause");
    browser.shows("#notice", "paused rest_m");
    browser.shows("tbody", "Resume");
    publish("rest_a", "tasks: {a: {noop: true}}");
    browser.shows("#pulse", "pointer");
  }

  @Test
  void aPageSaysWhenItIsPausedOrStaleAndRecoversByItself() throws IOException {
    open("/events");
    browser.value("getSelection().selectAllChildren(document.querySelector('h1'))");
    browser.shows("#pulse", "Paused while text is selected");
    browser.value("getSelection().removeAllRanges()");
    console.signal("STOP");
    try {
      browser.shows("#pulse", "does not answer");
    } finally {
      console.signal("CONT");
    }
    try (Stream<Path> files = Files.walk(folder.resolve("state"))) {
      Files.delete(files.filter(found -> found.endsWith("console.db")).findFirst().orElseThrow());
    }
    publish("afterwards", "tasks: {a: {noop: true}}");
    browser.shows("tbody", "afterwards");
    assertThat(browser.value("document.body.dataset.state")).isEqualTo("live");
    open("/dags/unborn");
    browser.shows("#failure", "there is no DAG unborn");
    publish("unborn", "tasks: {a: {noop: true}}");
    browser.shows("h1", "unborn");
  }

  @Test
  void aLogIsFollowedAtItsEndAndKeepsThePlaceOfAReaderWhoScrolledUp() {
    publish(
        "talker",
        "tasks: {a: {shell: 'for part in 1 2 3; do until [ -f part$part ]; do sleep 0.1; done; seq -f \"part $part line %g\" 9000; done'}}");
    belfry.trigger("talker", "r");
    open("/dags/talker/runs/r/tasks/a");
    belfry.write("part1", "");
    browser.shows("#log", "part 1 line 9000");
    belfry.write("part2", "");
    browser.shows("#log", "part 2 line 9000");
    assertThat(browser.value("isAtEnd()")).isEqualTo(true);
    browser.value(LOG + ".scrollTop = 5000");
    Object start = browser.value(LOG + ".textContent.slice(0, 9000)");
    belfry.write("part3", "");
    browser.shows("#task", "success");
    browser.awaitRefresh();
    assertThat(browser.value(LOG + ".scrollTop")).isEqualTo(5000L);
    assertThat(browser.value(LOG + ".textContent.slice(0, 9000)")).isEqualTo(start);
    browser.click("End");
    browser.shows("#log", "part 3 line 9000");
  }

  @Test
  void aParamKeepsItsLinesAndGoingBackMakesNoSecondRun() {
    publish("lines", "params: {kept: \"\\nfirst\\nsecond\", typed: x}\ntasks: {a: {noop: true}}");
    open("/do/trigger?dag=lines");
    browser.type("param.typed", "one\ntwo");
    browser.click("Preview");
    browser.click("Confirm");
    browser.shows("#run", "success");
    browser.driver.navigate().back();
    browser.driver.navigate().refresh();
    browser.shows("#preview", "done already");
    assertThat(belfry.events("lines", DagRunStateChanged.class))
        .hasSize(3)
        .allSatisfy(
            run ->
                assertThat(Json.readObject(run.getParams()))
                    .isEqualTo(Map.of("kept", "\nfirst\nsecond", "typed", "one\ntwo")));
  }

  @Test
  void longAndJapaneseIdsStayInTheirBoxesAndAPhoneOpensTheGridOnItsNewestRuns() {
    String dag = "売上_" + "W".repeat(90);
    publish(
        dag,
        "owner: %s\ntags: [%1$s]\ntasks: {%s: {noop: true}, %s: {noop: true}}"
            .formatted("o".repeat(90), "日次の売上を集計する".repeat(6), "W".repeat(120)));
    belfry.send(CommandKind.TRIGGER, dag, "r".repeat(100), 30);
    String run = "/dags/" + dag + "/runs/" + "r".repeat(100) + "29";
    open(run);
    browser.shows("#run", "success");
    assertThat(
            browser.value(
                "[...document.querySelectorAll('.graph a')].every(box => box.querySelector('p').getBoundingClientRect().right <= box.querySelector('.box').getBoundingClientRect().right)"))
        .isEqualTo(true);
    for (String page : List.of("/", "/dags", "/runs", "/events", run)) {
      open(page);
      assertThat(
              browser.value(
                  "[...document.querySelectorAll('.scroll:has(table)')].every(box => box.scrollWidth <= box.clientWidth)"))
          .as(page)
          .isEqualTo(true);
    }
    browser.driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", 375, "height", 700, "deviceScaleFactor", 1, "mobile", false));
    for (String page :
        List.of(
            "/",
            "/dags",
            "/runs?dag=" + dag,
            "/events",
            run,
            run + "/tasks/" + "W".repeat(120),
            "/do/trigger?dag=" + dag,
            "/dags/" + dag)) {
      open(page);
      assertThat(browser.value("document.documentElement.scrollWidth <= innerWidth"))
          .as(page)
          .isEqualTo(true);
    }
    assertThat(
            browser.value(
                "document.querySelector('.grid thead th:last-child').getBoundingClientRect().right <= innerWidth"))
        .isEqualTo(true);
  }
}
