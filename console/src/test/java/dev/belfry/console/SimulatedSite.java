package dev.belfry.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.Wrappers;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.commands.CommandResult;
import dev.belfry.console.api.Guard;
import dev.belfry.console.api.SignOuts;
import dev.belfry.console.store.ReadModel;
import dev.belfry.protocol.Publication;
import dev.belfry.protocol.WorkerRole;
import dev.belfry.protocol.WorkerStatus;
import dev.belfry.scheduler.Simulated;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Json;
import io.javalin.Javalin;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.jsoup.Connection;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.FormElement;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * The console's site on loopback, in front of the real engine on a virtual clock, with one person
 * who has signed in.
 */
abstract class SimulatedSite {
  static final String TOKEN = "a token for the tests";

  @TempDir Path folder;
  ReadModel model;
  Simulated engine;
  Connection person;

  /** While it is set, no scheduler answers. */
  volatile BelfryException outage;

  private Javalin server;
  private int outcomesRead;

  /** Runs a scenario, without its {@code from}, which is midnight on 2026-03-02. */
  void start(String until, String scenario) throws Exception {
    model = new ReadModel(folder.resolve("console.db"));
    model.now = Instant.parse(until);
    engine = Simulated.run("from: 2026-03-02\nuntil: " + until + "\n" + scenario);
    pass(Duration.ZERO);
    serve();
    person = signIn();
  }

  void serve() {
    int port = server == null ? 0 : server.port();
    if (server != null) {
      server.stop();
    }
    server =
        Site.of(
                new Guard(
                    URI.create("http://127.0.0.1"),
                    TOKEN,
                    null,
                    new SignOuts(folder.resolve("sign-outs"))),
                model.queries,
                this::send)
            .start("127.0.0.1", port);
  }

  @AfterEach
  void stop() throws SQLException {
    server.stop();
    model.close();
  }

  Connection stranger() {
    return Jsoup.newSession().ignoreHttpErrors(true).ignoreContentType(true).maxBodySize(0);
  }

  Connection signIn() throws IOException {
    Connection session = stranger();
    session.newRequest(url("/login")).data("token", TOKEN).post();
    return session;
  }

  String url(String path) {
    return path.startsWith("/") ? "http://127.0.0.1:" + server.port() + path : path;
  }

  Document open(String path) throws IOException {
    return person.newRequest(url(path)).get();
  }

  Document follow(Element page, String text) throws IOException {
    return open(
        page.select("a[href]").stream()
            .filter(link -> link.text().equals(text))
            .findFirst()
            .orElseThrow(() -> new AssertionError("no link " + text + " in " + page.text()))
            .absUrl("href"));
  }

  /** Fills in the form of a button, with names and values in turn, and presses that. */
  Document press(Element page, String text, String... typed) throws IOException {
    Element button =
        page.select("button").stream()
            .filter(found -> found.text().equals(text))
            .findFirst()
            .orElseThrow(() -> new AssertionError("no button " + text + " in " + page.text()));
    var form = (FormElement) button.closest("form");
    Map<String, String> values = new LinkedHashMap<>();
    form.select("input[name]").forEach(field -> values.put(field.attr("name"), field.val()));
    form.select("select")
        .forEach(field -> values.put(field.attr("name"), field.select("option[selected]").text()));
    form.select("textarea")
        .forEach(field -> values.put(field.attr("name"), field.wholeText().replace("\n", "\r\n")));
    for (int index = 0; index < typed.length; index += 2) {
      assertThat(values).containsKey(typed[index]);
      values.put(typed[index], typed[index + 1]);
    }
    if (button.hasAttr("name")) {
      values.put(button.attr("name"), button.val());
    }
    return person.newRequest(form.absUrl("action")).data(values).post();
  }

  Map<String, Object> api(Connection.Method method, String path, String body) throws IOException {
    Connection request =
        stranger()
            .newRequest(url("/api/v1" + path))
            .header("Authorization", "Bearer " + TOKEN)
            .method(method);
    return Json.readObject((body.isEmpty() ? request : request.requestBody(body)).execute().body());
  }

  static String text(Element page, String selector) {
    return page.select(selector).text();
  }

  synchronized void pass(Duration time) {
    model.now = model.now.plus(time);
    engine.goOn(model.now, List.of(), model.now);
    model.take(
        engine.outcomes.subList(outcomesRead, engine.outcomes.size()).stream()
            .flatMap(outcome -> outcome.outputs().stream())
            .toList());
    outcomesRead = engine.outcomes.size();
  }

  synchronized void tell(String owner, SpecificRecord message) {
    engine.goOn(model.now, owner, message);
    pass(Duration.ZERO);
  }

  void publish(String dagId, String document, String source) {
    tell(dagId, new Publication(document, null, null, source, false));
  }

  void startWorkers() {
    model.take(
        Stream.of(WorkerRole.TASKS, WorkerRole.CALLBACKS)
            .map(
                role ->
                    Wrappers.status(
                        "worker/" + role,
                        "",
                        new WorkerStatus(role, List.of("default"), 4, 3, model.now, false, 0L)))
            .toList());
  }

  private synchronized List<CommandResult> send(List<Command> commands) {
    if (outage != null) {
      throw outage;
    }
    commands.forEach(
        command ->
            tell(
                command.getKind() == CommandKind.SET_POOL
                    ? "pool/" + command.getPool()
                    : command.getDagId(),
                command));
    List<CommandResult> results = engine.all(CommandResult.class);
    return results.subList(results.size() - commands.size(), results.size());
  }
}
