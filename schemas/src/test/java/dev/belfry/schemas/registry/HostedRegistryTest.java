package dev.belfry.schemas.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.belfry.events.TimeRange;
import dev.belfry.schemas.ClientConfig;
import dev.belfry.schemas.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.avro.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a registry that others run brings with it: roles, contexts, OAuth and proxies. */
class HostedRegistryTest {
  private record Reply(int status, Map<String, Object> json) {}

  private record Call(String target, String authorization, String body) {}

  private static final Schema SCHEMA = TimeRange.getClassSchema();
  private static final Reply FOUND = new Reply(200, Map.of("subject", "t", "id", 7));
  private static final Reply MISSING = new Reply(404, Map.of("error_code", 40401));
  private static final Reply DONE = new Reply(200, Map.of());
  private static final Reply DENIED = new Reply(403, Map.of("message", "User is denied"));
  private static final Reply STAGING =
      new Reply(200, Map.of("subject", ":.staging:t", "id", 3, "version", 1));

  private final Queue<Reply> replies = new ConcurrentLinkedQueue<>();
  private final List<Call> calls = new CopyOnWriteArrayList<>();
  private final Map<String, String> settings = new HashMap<>(Map.of("retries.wait.ms", "1"));
  private HttpServer server;
  private String url;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::reply);
    server.start();
    url = "http://127.0.0.1:" + server.getAddress().getPort();
    settings.put("schema.registry.url", url);
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void aRoleThatMayNotSetTheLevelStillRegisters() {
    assertThat(client(MISSING, DENIED, FOUND).idOf("t", SCHEMA)).isEqualTo(7);
    assertThat(calls)
        .extracting(Call::target)
        .containsExactly("POST /subjects/t", "PUT /config/t", "POST /subjects/t/versions");
  }

  @Test
  void whoeverMayNotRegisterWaitsForSomeoneWhoMay() {
    var readOnly = new Reply(422, Map.of("error_code", 42205, "message", "in read-only mode"));
    for (Reply refusal : List.of(DENIED, readOnly)) {
      assertThatThrownBy(() -> client(MISSING, refusal, refusal).idOf("t", SCHEMA))
          .isInstanceOf(RegistryUnavailableException.class)
          .hasMessageContainingAll(
              String.valueOf(refusal.json().get("message")), "belfry schemas --register");
    }
  }

  @Test
  void aRefusalIsAskedOnceAndQuotedWithoutThePassword() {
    settings.put("basic.auth.user.info", "me:hunter2");
    var refusal = new Reply(401, Map.of("message", "No user me:hunter2\n(bWU6aHVudGVyMg==)"));
    assertThatThrownBy(() -> client(refusal).has("t", SCHEMA))
        .isInstanceOf(RegistryRefusalException.class)
        .hasMessageContaining("refuses POST /subjects/t (HTTP 401: No user me:*** (***))");
    assertThat(calls).hasSize(1);
  }

  @Test
  void aRefusedIdIsNoBadRecordUnlessItIsKnownToBeForeign() {
    var wire = new WireFormat(client(DENIED));
    assertThatThrownBy(() -> wire.decode(TimeRange.class, null, new byte[] {0, 0, 0, 0, 7, 0, 2}))
        .isInstanceOf(RegistryUnavailableException.class);
  }

  @Test
  void whatAnotherContextHasCountsAsMissing() {
    assertThat(client(STAGING, DONE, FOUND).idOf("t", SCHEMA)).isEqualTo(7);
    assertThat(client(STAGING).has("t", SCHEMA)).isFalse();
    assertThat(client(STAGING).mayHave("t")).isFalse();
    assertThat(client(STAGING).versionsOf("t")).isEmpty();
  }

  @Test
  void theContextInTheUrlIsItsOwn() {
    settings.put("schema.registry.url", url + "/contexts/.staging");
    assertThat(client(STAGING).idOf("t", SCHEMA)).isEqualTo(3);
  }

  @Test
  void aProxyLeadsToAHostWithAnUnderscore() {
    settings.putAll(
        Map.of(
            "schema.registry.url", "http://me:pw@my_registry.invalid:8081",
            "proxy.host", "127.0.0.1",
            "schema.registry.proxy.port", "" + server.getAddress().getPort()));
    assertThat(client(FOUND).idOf("t", SCHEMA)).isEqualTo(7);
    assertThat(calls.get(0).target()).isEqualTo("POST http://my_registry.invalid:8081/subjects/t");
    assertThat(calls.get(0).authorization()).isEqualTo("Basic bWU6cHc=");
  }

  @Test
  void aTokenIsKeptUntilTheRegistryRefusesIt() {
    useOauth();
    RegistryClient client =
        client(token("a", 60), FOUND, new Reply(401, Map.of()), token("b", 60), FOUND);
    assertThat(client.has("t", SCHEMA)).isTrue();
    assertThat(client.has("t", SCHEMA)).isTrue();
    assertThat(calls.get(0))
        .isEqualTo(
            new Call(
                "POST /token",
                "Basic bWU6aHVudGVyMg==",
                "grant_type=client_credentials&scope=read+write"));
    assertThat(calls)
        .filteredOn(call -> call.target().contains("/subjects"))
        .extracting(Call::authorization)
        .containsExactly("Bearer a", "Bearer a", "Bearer b");
  }

  @Test
  void aTokenThatHasExpiredIsNotSent() {
    useOauth();
    RegistryClient client = client(token("a", 0), FOUND, token("b", 0), FOUND);
    assertThat(client.has("t", SCHEMA)).isTrue();
    assertThat(client.has("t", SCHEMA)).isTrue();
    assertThat(calls.get(3).authorization()).isEqualTo("Bearer b");
  }

  @Test
  void anIssuersRefusalNamesTheSettingsAndNotTheSecret() {
    useOauth();
    settings.put("max.retries", "0");
    var refusal = new Reply(401, Map.of("error", "invalid_client", "error_description", "hunter2"));
    assertThatThrownBy(() -> client(refusal).has("t", SCHEMA))
        .isInstanceOf(RegistryUnavailableException.class)
        .hasMessageContainingAll("invalid_client", "bearer.auth.client.secret")
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @CsvSource({
    "bearer.auth.credentials.source, '', needs bearer.auth.credentials.source=OAUTHBEARER",
    "bearer.auth.credentials.source, CUSTOM, must be STATIC_TOKEN or OAUTHBEARER",
    "bearer.auth.client.secret, '', has no bearer.auth.client.secret",
    "bearer.auth.issuer.endpoint.url, issuer/token, must be an http or https URL",
    "schema.registry.url, http://me:pw@127.0.0.1:port, must be a list of http or https URLs"
  })
  void aSettingThatCannotWorkIsRefusedAtOnce(String key, String value, String message) {
    useOauth();
    settings.put(key, value);
    assertThatThrownBy(this::client).hasMessageContaining(message);
  }

  private void useOauth() {
    settings.putAll(
        Map.of(
            "bearer.auth.credentials.source", "OAUTHBEARER",
            "bearer.auth.issuer.endpoint.url", url + "/token",
            "bearer.auth.client.id", "me",
            "bearer.auth.client.secret", "hunter2",
            "bearer.auth.scope", "read write"));
  }

  private static Reply token(String value, int seconds) {
    return new Reply(200, Map.of("access_token", value, "expires_in", seconds));
  }

  private RegistryClient client(Reply... next) {
    replies.addAll(List.of(next));
    return new RegistryClient(new ClientConfig(settings));
  }

  private void reply(HttpExchange exchange) throws IOException {
    try (exchange) {
      calls.add(
          new Call(
              exchange.getRequestMethod() + " " + exchange.getRequestURI(),
              String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")),
              new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
      Reply reply = replies.remove();
      exchange.sendResponseHeaders(reply.status(), 0);
      exchange.getResponseBody().write(Json.write(reply.json()).getBytes(UTF_8));
    }
  }
}
