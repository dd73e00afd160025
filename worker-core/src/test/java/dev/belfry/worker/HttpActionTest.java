package dev.belfry.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.sun.net.httpserver.HttpServer;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.schemas.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpActionTest {
  private record Seen(
      String method, String uri, com.sun.net.httpserver.Headers headers, String body) {}

  private static final String AWKWARD = "a/b?c=d&e \"é\"\r\nX-More: 1";

  @TempDir Path folder;
  private final List<Seen> requests = new CopyOnWriteArrayList<>();
  private Actions actions;
  private HttpServer server;
  private String base;

  @BeforeEach
  void serve() throws IOException {
    actions = new Actions(folder).with(AWKWARD);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          String path = exchange.getRequestURI().toString();
          requests.add(
              new Seen(
                  exchange.getRequestMethod(),
                  path,
                  exchange.getRequestHeaders(),
                  new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
          exchange.getResponseHeaders().add("Retry-After", "120");
          exchange.sendResponseHeaders(
              path.startsWith("/busy") ? 503 : path.startsWith("/moved") ? 302 : 200, 0);
          exchange.getResponseBody().write(("you asked for " + path).getBytes(UTF_8));
          exchange.getResponseBody().flush();
          if (!path.startsWith("/endless")) {
            exchange.close();
          }
        });
    server.start();
    base = "http://127.0.0.1:" + server.getAddress().getPort();
    actions.environment.put("BELFRY_VAR_BASE", base);
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void aValueStaysTextInTheUrlAHeaderAndJson() {
    assertThat(
            actions
                .run(
                    "http: {url: '{{ vars.BASE }}/{{ params.v }}?q={{ params.v }}', headers: {X-Note: '{{ params.v }}'}, json: {text: '<{{ params.v }}>', all: '{{ params }}', n: 1}}")
                .error())
        .isNull();
    String encoded = "a%2Fb%3Fc%3Dd%26e%20%22%C3%A9%22%0D%0AX-More%3A%201";
    Seen seen = requests.get(0);
    assertThat(seen.method() + " " + seen.uri()).isEqualTo("POST /" + encoded + "?q=" + encoded);
    assertThat(seen.headers())
        .doesNotContainKey("X-More")
        .containsEntry("X-Note", List.of("a/b?c=d&e \"%C3%A9\" X-More: 1"))
        .containsEntry("Idempotency-Key", List.of("the-key"));
    assertThat(Json.read(seen.body()))
        .isEqualTo(Map.of("text", "<" + AWKWARD + ">", "all", Map.of("v", AWKWARD), "n", 1));
  }

  @Test
  void aBodyIsEscapedForItsContentType() {
    actions.run(
        "http: {url: '{{ vars.BASE }}', body: '{\"in\": \"{{ params.v }}\", \"bare\": {{ params.v }}}'}");
    actions.run(
        "http: {url: '{{ vars.BASE }}', method: put, headers: {content-type: application/x-www-form-urlencoded}, body: 'a={{ params.v }}'}");
    assertThat(Json.read(requests.get(0).body())).isEqualTo(Map.of("in", AWKWARD, "bare", AWKWARD));
    assertThat(requests.get(1).body()).isEqualTo("a=" + Escapes.url(AWKWARD));
  }

  @Test
  void aValueCanNeitherBeTheUrlNorClimbItsPath() {
    assertThat(actions.with(base).run("http: '{{ params.v }}'").error())
        .contains("only a secret or a var may be a whole URL");
    assertThat(actions.with("..").run("http: '{{ vars.BASE }}/a/{{ params.v }}/b'").error())
        .contains("cannot be a segment");
    assertThat(requests).isEmpty();
  }

  @Test
  void aTaskGetsAndACallbackPostsItsEvent() {
    actions.run("http: '{{ vars.BASE }}'");
    actions.values.put("event", Map.of("type", "SlaMissed"));
    actions.run("http: '{{ vars.BASE }}'");
    assertThat(requests)
        .extracting(Seen::method, Seen::body)
        .containsExactly(tuple("GET", ""), tuple("POST", "{\"type\":\"SlaMissed\"}"));
  }

  @Test
  void aFailureKeepsASecretUrlOutOfItsErrorAndPassesOnRetryAfter() {
    actions.environment.put("BELFRY_SECRET_HOOK", base + "/busy/T0KEN-123");
    ActionResult result = actions.run("http: '{{ secrets.HOOK }}'");
    assertThat(result.error()).isEqualTo("HTTP 503 from the server: you asked for ***");
    assertThat(result.retryAfter()).isEqualTo(Duration.ofMinutes(2));
    assertThat(actions.log).doesNotContain("T0KEN");
  }

  @Test
  void aRedirectAnEndlessAnswerAndAClosedPortAllFail() {
    assertThat(actions.run("http: '" + base + "/moved'").error()).startsWith("HTTP 302");
    assertThat(actions.run("http: {url: '" + base + "/endless', timeout: 200ms}").error())
        .isEqualTo("127.0.0.1 did not answer within 200ms");
    assertThat(actions.run("http: '" + base + "/endless', execution_timeout: 200ms").outcome())
        .isEqualTo(AttemptOutcome.TIMED_OUT);
    server.stop(0);
    assertThat(actions.run("http: '" + base + "'").error()).contains("127.0.0.1");
  }
}
