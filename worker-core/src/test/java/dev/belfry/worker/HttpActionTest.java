package dev.belfry.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.sun.net.httpserver.HttpServer;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.schemas.Certificate;
import dev.belfry.schemas.Json;
import dev.belfry.schemas.web.WebClient;
import dev.belfry.templates.web.Escapes;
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
          if (answeredSpecially(exchange)) {
            return;
          }
          exchange.getResponseHeaders().add("Retry-After", "120");
          exchange.getResponseHeaders().add("Location", "/elsewhere?token=1");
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

  private boolean answeredSpecially(com.sun.net.httpserver.HttpExchange exchange)
      throws IOException {
    String path = exchange.getRequestURI().getPath();
    if (path.matches("/3\\d\\d")) {
      exchange
          .getResponseHeaders()
          .add("Location", requireNonNullElse(exchange.getRequestURI().getQuery(), path));
      exchange.sendResponseHeaders(Integer.parseInt(path.substring(1)), -1);
    } else if (path.equals("/job") || path.equals("/long")) {
      exchange.getResponseHeaders().add("Content-Encoding", "gzip");
      exchange.getResponseHeaders().add("X-Rate", "7");
      exchange.sendResponseHeaders(path.equals("/job") ? 201 : 500, 0);
      try (var body = new java.util.zip.GZIPOutputStream(exchange.getResponseBody())) {
        body.write(
            (path.equals("/job")
                    ? "{\"id\": \"j-é\", \"token\": \"t0ps3cret\"}"
                    : "it broke ".repeat(50_000))
                .getBytes(UTF_8));
      }
    } else if (exchange.getRequestURI().isAbsolute()
        && !exchange.getRequestHeaders().containsKey("Proxy-Authorization")) {
      exchange.getResponseHeaders().add("Proxy-Authenticate", "Basic realm=\"proxy\"");
      exchange.sendResponseHeaders(407, -1);
    } else {
      return false;
    }
    exchange.close();
    return true;
  }

  private Seen last() {
    return requests.get(requests.size() - 1);
  }

  @Test
  void outputsComeFromTheResponseAndNothingElseOfItIsKept() {
    ActionResult result =
        actions.run(
            "http: {url: '{{ vars.BASE }}/job', outputs: {job: '{{ response.json.id }}', rate: '{{ response.headers[\"x-rate\"] }}', odd: '{{ response.headers[1] | default(0) }}'}}");

    assertThat(result.outputs())
        .isEqualTo(Map.of("status", "201", "job", "j-é", "rate", "7", "odd", "0"));
    assertThat(actions.log + " " + result).doesNotContain("t0ps3cret");
    assertThat(
            actions
                .run("http: {url: '{{ vars.BASE }}', outputs: {job: '{{ response.json.id }}'}}")
                .error())
        .isEqualTo("HTTP 200 from 127.0.0.1, but its body is not JSON");
  }

  @Test
  void aLongErrorIsDecompressedAndCut() {
    ActionResult result = actions.run("http: '{{ vars.BASE }}/long'");

    assertThat(result.error()).startsWith("HTTP 500 from 127.0.0.1: it broke it broke");
    assertThat(result.outputs()).containsEntry("status", "500");
    assertThat(actions.log.length()).isBetween(8000, 8300);
  }

  @Test
  void aFilterGivesAValueInJsonItsType() {
    actions
        .with("5")
        .run(
            "http: {url: '{{ vars.BASE }}', json: ['{{ params.v | int }}', '{{ params.v | float }}', '{{ \"no\" | bool }}', '{{ params.v | fromjson }}', '{{ params.v }}', 'n{{ params.v | int }}', '{{ params.v | int + 1 }}']}");

    assertThat(last().body()).isEqualTo("[5,5.0,false,5,\"5\",\"n5\",6]");
  }

  @Test
  void aPathKeepsItsSlashesAndAPasswordStaysAPassword() {
    actions.environment.put("BELFRY_SECRET_PW", "p@ss/w+rd#1");
    actions
        .with("in/a b.csv")
        .run("http: '" + base.replace("//", "//bob:{{ secrets.PW }}@") + "{{ params.v | path }}'");

    assertThat(last().uri()).isEqualTo("/in/a%20b.csv");
    assertThat(last().headers().getFirst("Authorization"))
        .isEqualTo(WebClient.basic("bob:p@ss/w+rd#1"));
    assertThat(actions.shown.toString()).contains("bob:***@").doesNotContain("p%40ss");
    assertThat(actions.with("a/../b").run("http: '{{ vars.BASE }}/{{ params.v | path }}'").error())
        .contains("..");
  }

  @Test
  void aRedirectIsFollowedOnRequestAndTakesNoCredentialsToAnotherHost() {
    actions.environment.put("BELFRY_SECRET_KEY", "s3cr3t-key");
    String other = base.replace("127.0.0.1", "localhost");
    String request =
        "http: {url: '{{ vars.BASE }}/%s', follow_redirects: true, headers: {X-Key: '{{ secrets.KEY }}'}, json: %s}";

    assertThat(actions.run(request.formatted("307?/here", "[1]")).error()).isNull();
    assertThat(last())
        .matches(seen -> seen.body().equals("[1]") && seen.headers().containsKey("X-Key"));
    actions.run(request.formatted("301?" + other + "/there", "[2]"));
    assertThat(last())
        .matches(seen -> seen.body().equals("[2]") && !seen.headers().containsKey("X-Key"));
    actions.run(request.formatted("303?/answer", "[3]"));
    assertThat(last().method() + last().uri() + last().body()).isEqualTo("GET/answer");
    assertThat(actions.run(request.formatted("307?" + other, "'{{ secrets.KEY }}'")).error())
        .contains("holds a secret");
    assertThat(actions.run(request.formatted("302", "[4]")).error()).contains("more than 10 times");
  }

  @Test
  void aProxyGetsItsOwnPasswordAndAnyHostName() {
    actions.environment.put("HTTP_PROXY", base.replace("//", "//me:p%40ss@"));

    assertThat(
            actions.run("http: {url: 'http://my_service.bücher.test:8000/x', json: [1]}").error())
        .isNull();
    assertThat(last().uri() + last().body())
        .isEqualTo("http://my_service.xn--bcher-kva.test:8000/x[1]");
    assertThat(last().headers().getFirst("Proxy-Authorization"))
        .isEqualTo(WebClient.basic("me:p@ss"));
  }

  @Test
  void aPrivateAuthorityIsTrustedOnceItIsNamed() throws Exception {
    Certificate certificate = Certificate.create(folder);
    var secure =
        com.sun.net.httpserver.HttpsServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    secure.setHttpsConfigurator(
        new com.sun.net.httpserver.HttpsConfigurator(certificate.serverContext()));
    secure.createContext("/", exchange -> exchange.sendResponseHeaders(204, -1));
    secure.start();
    try {
      String request = "http: 'https://127.0.0.1:" + secure.getAddress().getPort() + "'";
      assertThat(actions.run(request).error()).contains("http.ssl.truststore.location");
      actions.config.putAll(certificate.trust("http."));
      assertThat(actions.run(request).error()).isNull();
      assertThat(actions.run(request.replace("127.0.0.1", "localhost")).error())
          .contains("doesn't match");
    } finally {
      secure.stop(0);
    }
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
    assertThat(actions.with("x@127.0.0.1").run("http: 'http://{{ params.v }}'").error())
        .contains("no http or https URL");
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
    assertThat(result.retry().after()).isEqualTo(Duration.ofMinutes(2));
    assertThat(actions.log).doesNotContain("T0KEN");
  }

  @Test
  void aRedirectAnEndlessAnswerAndAClosedPortAllFail() {
    assertThat(actions.run("http: '" + base + "/moved'").error())
        .startsWith("HTTP 302 from 127.0.0.1, which redirects to /elsewhere;");
    assertThat(actions.run("http: {url: '" + base + "/endless', timeout: 200ms}").error())
        .isEqualTo("127.0.0.1 did not answer within 200ms");
    assertThat(actions.run("http: '" + base + "/endless', execution_timeout: 200ms").outcome())
        .isEqualTo(AttemptOutcome.TIMED_OUT);
    server.stop(0);
    assertThat(actions.run("http: '" + base + "'").error()).contains("127.0.0.1");
  }
}
