package dev.belfry.it;

import static dev.belfry.harness.Program.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.belfry.commands.CommandKind;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.harness.Http;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import dev.belfry.schemas.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Dimension;

class ConsoleIT {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";
  private static final String ODD_RUN = "é+1:2";

  @TempDir static Path folder;
  private static Installation belfry;
  private static Program console;
  private static Http api;

  @BeforeAll
  static void start() {
    belfry = new Installation(folder);
    belfry.launchWithout("console");
    console = belfry.role("console");
    api = Http.console(belfry, "console.token");
    belfry.run("pool", "p", 1);
    belfry.publish(
        "sample",
        """
        description: "%s"
        owner: "<i>o</i>"
        tags: [t]
        schedule: "@yearly"
        sla: 1ms
        params: {n: 1}
        on_failure_callback: {shell: exit 1, retries: 0}
        tasks:
          a: {shell: "echo '%1$s'; echo k=v >> $BELFRY_OUTPUT; exit 3", pool: p}
          b: {noop: true, upstream: a}
        """
            .formatted(MARKUP));
    belfry.trigger("sample", "r");
    belfry.trigger("sample", ODD_RUN);
    eventually(() -> assertThat(items("/dead-letters")).hasSize(2));
    eventually(
        () ->
            assertThat(api.get("/api/v1/dags/sample/runs/r/tasks/a/log").body())
                .contains("onerror"));
  }

  @AfterAll
  static void stop() {
    belfry.close();
  }

  private static List<?> items(String path) {
    return (List<?>)
        Json.readObject(api.get("/api/v1" + path).body()).getOrDefault("items", List.of());
  }

  private static String setting(String key) {
    return belfry.cluster().config().require(key);
  }

  @Test
  void aPersonSignsInTriggersARunReadsItsLogAndRepairsIt() {
    belfry.publish(
        "etl",
        """
        params: {word: usual}
        tasks:
          first: {shell: "echo said {{ params.word }}; until [ -f go ]; do sleep 0.1; done; echo went on"}
          second: {shell: "test -f mended", upstream: first}
        """);
    try (var browser = new Browser(folder)) {
      browser.driver.get(api.root() + "/dags");
      browser.type("token", "not the token at all");
      browser.click("Sign in");
      browser.shows("[role=alert]", "not the token");
      browser.type("token", setting("console.token"));
      browser.click("Sign in");
      browser.click("DAGs");
      browser.click("etl");
      browser.click("Trigger…");
      browser.type("param.word", MARKUP);
      browser.click("Preview");
      browser.shows("#preview", "Nothing has changed yet");
      assertThat(belfry.events("etl", DagRunStateChanged.class)).isEmpty();
      browser.click("Confirm");

      browser.shows("#run", "running");
      browser.click("first");
      browser.shows(".log", "said " + MARKUP);
      belfry.write("go", "");
      browser.shows(".log", "went on");
      browser.driver.navigate().back();
      browser.shows("#run", "failed");

      belfry.write("mended", "");
      browser.click("Clear…");
      browser.shows("#preview", "1 task", "second");
      browser.click("Confirm");
      browser.shows("#run", "success");
      assertThat(browser.attributes("img", "src")).isEmpty();
      assertThat(browser.errors()).isEmpty();

      browser.click("Sign out");
      browser.shows("[role=alert]", "needs a token");
    }
  }

  @Test
  void theCalendarShowsTheTimetablesSlotsAndEveryPageFitsANarrowWindow() {
    YearMonth month = YearMonth.now(ZoneOffset.UTC).plusMonths(4);
    belfry.publish(
        "thrice",
        "allow_manual: false\ntimezone: Pacific/Auckland\nschedule: {cron: '0 1 3,4,L * *', holidays: {dates: [%s]}, on_holiday: skip}\ntasks: {a: {noop: true}}"
            .formatted(month.atDay(4)));
    try (var browser = new Browser(folder)) {
      browser.driver.get(api.root() + "/login?token=" + setting("console.token"));
      browser.click("DAGs");
      browser.click("thrice");
      browser.shows("main", "Backfill…");
      assertThat(browser.attributes("a[href*=trigger]", "href")).isEmpty();
      browser.driver.get(api.root() + "/dags/thrice/calendar?month=" + month);
      assertThat(browser.attributes(".day:has(.dot)", "data-date"))
          .filteredOn(date -> date.startsWith(month.toString()))
          .containsExactly(month.atDay(3).toString(), month.atEndOfMonth().toString());
      assertThat(browser.attributes(".day.holiday", "data-date"))
          .containsExactly(month.atDay(4).toString());

      browser.driver.get(api.root() + "/runs?dag=sample");
      browser.click(ODD_RUN);
      browser.click("a");
      browser.shows(".log", MARKUP);

      browser.driver.manage().window().setSize(new Dimension(500, 900));
      for (String page :
          "/ /attention/failed /dags /runs /events /workers /dead-letters /dags/sample /dags/sample/graph /dags/sample/calendar /dags/sample/durations /dags/sample/versions /dags/sample/runs/r /dags/sample/runs/r/tasks/a /do/backfill?dag=sample"
              .split(" ", -1)) {
        browser.driver.get(api.root() + page);
        assertThat(browser.driver.getTitle()).as(page).doesNotContain("Cannot");
        assertThat(browser.attributes("img, i", "src")).as(page).isEmpty();
        assertThat(
                browser.driver.executeScript(
                    "return document.documentElement.scrollWidth <= innerWidth"))
            .as(page)
            .isEqualTo(true);
      }
      assertThat(browser.errors()).isEmpty();
    }
  }

  @Test
  void everyOperationAnswersAsTheOpenApiDocumentSaysAndOnlyToItsToken() throws IOException {
    Http viewer = Http.console(belfry, "console.viewer.token");
    JsonNode paths =
        new ObjectMapper().readTree(api.get("/api/v1/openapi.json").body()).get("paths");
    assertThat(paths.size()).isGreaterThan(30);
    paths
        .properties()
        .forEach(
            path ->
                path.getValue()
                    .properties()
                    .forEach(
                        operation -> {
                          String method = operation.getKey().toUpperCase(Locale.ROOT);
                          String address =
                              "/api/v1"
                                  + path.getKey()
                                      .replace("{dag_id}", "sample")
                                      .replace("{run_id}", "r")
                                      .replace("{task_id}", "a")
                                      .replace("{pool}", "p")
                                      .replace("{kind}", "failed");
                          String body = method.equals("GET") ? "" : "{\"dry_run\": true}";
                          HttpResponse<String> answer = api.send(method, address, body);
                          JsonNode schema =
                              operation
                                  .getValue()
                                  .at(
                                      "/responses/"
                                          + answer.statusCode()
                                          + "/content/application~1json/schema");
                          assertThat(schema.isObject())
                              .as("%s %s gave %s", method, address, answer.body())
                              .isTrue();
                          assertThat(
                                  SchemaRegistry.withDefaultDialect(
                                          SpecificationVersion.DRAFT_2020_12)
                                      .getSchema(schema)
                                      .validate(answer.body(), InputFormat.JSON))
                              .as(address)
                              .isEmpty();
                          assertThat(
                                  new Http(api.root(), Map.of())
                                      .send(method, address, body)
                                      .statusCode())
                              .as(address)
                              .isEqualTo(401);
                          assertThat(viewer.send(method, address, body).statusCode())
                              .as(address)
                              .isEqualTo(method.equals("GET") ? 200 : 403);
                        }));
    assertThat(items("/dead-letters")).hasSize(2);
  }

  @Test
  void listsArePagedAndBadRequestsAreExplained() {
    assertThat(api.get("/api/v1/dags/sample/runs?limit=1").body()).contains("\"next_offset\":1");
    assertThat(api.get("/api/v1/dags/sample/runs?limit=1&offset=1").body())
        .contains("\"next_offset\":null");
    assertThat(items("/dags?q=ONERROR&tag=t")).hasSize(1);
    assertThat(items("/dags?q=%25")).isEmpty();
    Map.of(
            "/dags?limit=0",
            "1000",
            "/dags?onwer=x",
            "owner",
            "/runs?state=faild",
            "failed",
            "/events?since=03/04/2026",
            "ambiguous",
            "/events?type=x",
            "SlaMissed")
        .forEach(
            (path, words) -> {
              HttpResponse<String> answer = api.get("/api/v1" + path);
              assertThat(answer.statusCode()).as(path).isEqualTo(400);
              assertThat(answer.body()).contains(words);
            });
    assertThat(api.get("/api/v1/dags/nobody").statusCode()).isEqualTo(404);
    assertThat(api.send("POST", "/api/v1/dags/sample/trigger", "{").statusCode()).isEqualTo(400);
    assertThat(
            api.send("POST", "/api/v1/dags/sample/trigger", "{\"params\": {\"n\": \"x\"}}")
                .statusCode())
        .isEqualTo(409);
  }

  @Test
  void anotherSiteCanNeitherUseASessionNorReachTheConsoleUnderItsOwnName() throws IOException {
    var stranger =
        new Http(api.root(), Map.of("Content-Type", "application/x-www-form-urlencoded"));
    assertThat(
            Stream.of("/", "/console.js", "/nothing", "/healthz")
                .map(path -> stranger.get(path).statusCode()))
        .containsExactly(401, 401, 401, 200);
    String cookie =
        stranger
            .send("POST", "/login", "token=" + setting("console.token"))
            .headers()
            .firstValue("Set-Cookie")
            .orElseThrow();
    assertThat(cookie).contains("HttpOnly", "SameSite").doesNotContain(setting("console.token"));
    Http session = stranger.with("Cookie", cookie.substring(0, cookie.indexOf(';')));
    HttpResponse<String> page = session.get("/dags");
    assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'none'")
        .doesNotContain("unsafe");
    String form = "dag=sample&confirm=yes&csrf=";
    String csrf = page.body().replaceFirst("(?s).*name=\"csrf\" value=\"(\\w+).*", "$1");

    assertThat(session.send("POST", "/do/resume", form).statusCode()).isEqualTo(403);
    assertThat(session.send("POST", "/api/v1/dags/sample/resume", "").statusCode()).isEqualTo(403);
    assertThat(
            session
                .with("Origin", "https://example.com")
                .send("POST", "/do/resume", form + csrf)
                .statusCode())
        .isEqualTo(403);
    assertThat(
            session
                .send("POST", "/do/resume", form + csrf + "&back=//example.com")
                .headers()
                .firstValue("Location"))
        .contains("/dags/sample");
    try (var socket =
        new Socket(InetAddress.getLoopbackAddress(), URI.create(api.root()).getPort())) {
      socket
          .getOutputStream()
          .write(
              ("GET /api/v1/dags HTTP/1.0\r\nHost: example.com\r\nAuthorization: Bearer "
                      + setting("console.token")
                      + "\r\n\r\n")
                  .getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8)).contains(" 403 ");
    }
  }

  @Test
  void theReadModelSurvivesAKillAndIsRebuiltWhenItsFileIsDeleted() throws IOException {
    belfry.publish("many", "tasks: {a: {shell: 'echo once'}}");
    belfry.send(CommandKind.TRIGGER, "many", "r", 60);
    eventually(() -> assertThat(items("/dags/many/runs?state=success")).isNotEmpty());
    console.close();
    console = belfry.role("console");
    Runnable isWhole =
        () ->
            eventually(
                () -> {
                  assertThat(items("/dags/many/runs?state=success")).hasSize(60);
                  List<Object> newestFirst = new ArrayList<>();
                  belfry
                      .events("many")
                      .forEach(event -> newestFirst.add(0, Json.read(event.toJson())));
                  assertThat(items("/events?dag_id=many&limit=1000")).isEqualTo(newestFirst);
                  assertThat(items("/events?dag_id=many&limit=9&offset=100"))
                      .isEqualTo(newestFirst.subList(100, 109));
                  assertThat(
                          IntStream.range(0, 60)
                              .mapToObj(
                                  run ->
                                      api.get("/api/v1/dags/many/runs/r" + run + "/tasks/a/log")
                                          .body()))
                      .allMatch(log -> log.contains("\"once\\n\""));
                });
    isWhole.run();

    Path file = folder.resolve("state");
    try (Stream<Path> files = Files.walk(file)) {
      file = files.filter(found -> found.endsWith("console.db")).findFirst().orElseThrow();
    }
    Files.delete(file);
    isWhole.run();
    assertThat(file).exists();
    assertThat(console.err()).isEmpty();
  }

  @Test
  void afterALongAbsenceItShowsNothingThatHasGoneMeanwhile() throws Exception {
    console.terminate();
    try (Stream<Path> files = Files.walk(folder.resolve("state"));
        java.sql.Connection database =
            java.sql.DriverManager.getConnection(
                "jdbc:sqlite:"
                    + files
                        .filter(found -> found.endsWith("console-1/console.db"))
                        .findFirst()
                        .orElseThrow());
        java.sql.Statement edit = database.createStatement()) {
      // As if its tombstone had come and been compacted away.
      edit.executeUpdate(
          "update statuses set key = 'gone' where key = (select min(key) from statuses where kind = 'DeadLetter')");
      edit.executeUpdate("insert into dags (dag_id, dag_version, published) values ('gone', 1, 1)");
      edit.executeUpdate("update tables_read set at = at - 2 * 3600 * 1000");
    }
    console = belfry.role("console");

    eventually(() -> assertThat(api.get("/readyz").statusCode()).isEqualTo(200));
    assertThat(items("/dead-letters")).hasSize(2);
    assertThat(api.get("/api/v1/dags").body()).contains("sample").doesNotContain("gone");
  }

  @Test
  void aLogIsNotShownPastItsRetention() {
    belfry.environment.put("BELFRY_LOGS_RETENTION", "1ms");
    int port = Installation.freePort();
    try (Program second = belfry.role("console", "--port", port, "--state-dir", "second")) {
      var other = new Http(Http.port(port).root(), api.headers());
      eventually(() -> assertThat(other.get("/readyz").statusCode()).isEqualTo(200));
      assertThat(other.get("/api/v1/dags/sample/runs/r/tasks/a/log").body())
          .contains("\"text\":\"\"");
    } finally {
      belfry.environment.remove("BELFRY_LOGS_RETENTION");
    }
  }
}
