package dev.belfry.schemas.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.belfry.events.TimeRange;
import dev.belfry.schemas.Certificate;
import dev.belfry.schemas.ClientConfig;
import dev.belfry.schemas.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The client against a server that answers as told. The embedded registry's tests cover the real
 * exchange.
 */
class RegistryClientTest {
  private static final TimeRange RANGE = new TimeRange(Instant.EPOCH, Instant.ofEpochMilli(1));
  private static final String SCHEMA =
      Json.write(Map.of("id", 7, "schema", RegistryClient.textOf(TimeRange.getClassSchema())));

  private final List<String> calls = new CopyOnWriteArrayList<>();
  private final Deque<Integer> statuses = new ConcurrentLinkedDeque<>();
  private final Map<String, String> settings = new HashMap<>(Map.of("retries.wait.ms", "1"));
  private HttpServer server;

  private String serve(HttpServer created) {
    server = created;
    server.createContext(
        "/",
        exchange -> {
          exchange.getRequestBody().readAllBytes();
          calls.add(
              exchange.getRequestMethod()
                  + " "
                  + exchange.getRequestURI()
                  + " "
                  + exchange.getRequestHeaders().getFirst("Authorization"));
          int status = requireNonNullElse(statuses.poll(), 200);
          exchange.sendResponseHeaders(status, 0);
          exchange
              .getResponseBody()
              .write((status == 200 ? SCHEMA : "{\"message\": \"no\"}").getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  private WireFormat wire(String url) throws IOException {
    settings.put(
        "schema.registry.url",
        url.contains("%s")
            ? url.replace(
                "%s",
                serve(
                    HttpServer.create(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0)))
            : url);
    return new WireFormat(new RegistryClient(new ClientConfig(settings)));
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void aNewSubjectIsRegisteredAsFullyTransitiveAndThenCached() throws IOException {
    statuses.add(404);
    WireFormat wire = wire("http://me:pw@%s/");
    wire.encode("t-value", RANGE);
    assertThat(wire.encode("t-value", RANGE)).containsExactly(0, 0, 0, 0, 7, 0, 2);
    assertThat(calls)
        .containsExactly(
            "POST /subjects/t-value Basic bWU6cHc=",
            "PUT /config/t-value Basic bWU6cHc=",
            "POST /subjects/t-value/versions Basic bWU6cHc=");
  }

  @Test
  void withoutAutoRegistrationItOnlyLooksUp() throws IOException {
    statuses.add(404);
    settings.putAll(Map.of("auto.register.schemas", "false", "bearer.auth.token", "t"));
    WireFormat wire = wire("http://%s");
    assertThatThrownBy(() -> wire.encode("t-value", RANGE))
        .isInstanceOf(RegistryUnavailableException.class)
        .hasMessageContaining("belfry schemas --register");
    assertThat(calls).containsExactly("POST /subjects/t-value Bearer t");
  }

  @Test
  void anOutageIsToldApartFromABadRecord() throws IOException {
    WireFormat wire = wire("http://me:secret@%s");
    byte[] bytes = {0, 0, 0, 0, 7, 0, 2};
    statuses.addAll(List.of(503, 429, 502, 500, 404));
    assertThatThrownBy(() -> wire.decode(TimeRange.class, null, bytes))
        .isInstanceOf(RegistryUnavailableException.class)
        .hasMessageNotContaining("secret");
    assertThatThrownBy(() -> wire.decode(TimeRange.class, null, bytes))
        .isInstanceOf(SerializationException.class);
    assertThat(wire.decode(TimeRange.class, null, bytes)).isEqualTo(RANGE);
    for (byte[] garbage : List.of(new byte[0], "text".getBytes(UTF_8), Arrays.copyOf(bytes, 6))) {
      assertThatThrownBy(() -> wire.decode(TimeRange.class, null, garbage))
          .isInstanceOf(SerializationException.class);
    }
  }

  @Test
  void itTriesTheNextUrlAndReadsASchemaNamedInAHeader() throws IOException {
    statuses.add(503);
    settings.put("max.retries", "0");
    var headers =
        new RecordHeaders()
            .add(
                "__value_schema_id",
                ByteBuffer.allocate(17).put((byte) 1).putLong(1).putLong(2).array());
    assertThat(
            wire("http://%s/one, http://%s/two")
                .decode(TimeRange.class, headers, new byte[] {0, 2}))
        .isEqualTo(RANGE);
    assertThat(calls.get(1))
        .startsWith("GET /two/schemas/guids/00000000-0000-0001-0000-000000000002");
  }

  @Test
  void itSpeaksTlsToAServerThatItTrusts(@TempDir Path folder) throws Exception {
    Certificate certificate = Certificate.create(folder);
    HttpsServer secure =
        HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    secure.setHttpsConfigurator(new HttpsConfigurator(certificate.serverContext()));
    String url = "https://" + serve(secure);
    assertThatThrownBy(() -> wire(url).idOf("t-value", TimeRange.class))
        .hasMessageContaining("certification path");
    settings.putAll(certificate.trust("schema.registry."));
    assertThat(wire(url).idOf("t-value", TimeRange.class)).isEqualTo(7);
  }
}
