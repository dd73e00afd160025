package dev.belfry.it.mishaps;

import static dev.belfry.harness.Program.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.belfry.client.Cluster;
import dev.belfry.client.Topic;
import dev.belfry.client.TopicReader;
import dev.belfry.commands.CommandResult;
import dev.belfry.events.RunState;
import dev.belfry.harness.Http;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import dev.belfry.schemas.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RegistryIT {
  private enum Conduct {
    HONEST,
    HIDES_IDS,
    EMPTY,
    HAS_OTHERS,
    LACKS_THIS_VERSION,
    FORBIDS_UNKNOWN_IDS_AND_LEVELS
  }

  @TempDir Path folder;
  private Installation belfry;
  private HttpServer registry;
  private volatile Conduct conduct = Conduct.HONEST;
  private final Queue<String> writes = new ConcurrentLinkedQueue<>();

  /** The roles that a test starts reach the real registry through one that misbehaves. */
  @BeforeEach
  void prepare() throws IOException {
    belfry = new Installation(folder);
    belfry.launch(Installation.Provider.EMBEDDED, "scheduler", "callback-worker", "console");
    var real = new Http(belfry.cluster().config().require("schema.registry.url"), Map.of());
    registry = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    registry.createContext(
        "/",
        exchange -> {
          try (exchange) {
            Map.Entry<Integer, String> answer = answer(exchange, real);
            exchange.sendResponseHeaders(answer.getKey(), 0);
            exchange.getResponseBody().write(answer.getValue().getBytes(UTF_8));
          }
        });
    registry.start();
    belfry.environment.put(
        "BELFRY_SCHEMA_REGISTRY_URL", "http://127.0.0.1:" + registry.getAddress().getPort());
  }

  private Map.Entry<Integer, String> answer(HttpExchange exchange, Http real) throws IOException {
    String path = exchange.getRequestURI().getRawPath();
    boolean byId = path.startsWith("/schemas/ids/");
    if (!exchange.getRequestMethod().equals("GET") && path.matches("/config.*|.*/versions")) {
      writes.add(path);
    }
    if (conduct == Conduct.EMPTY || (conduct == Conduct.HIDES_IDS && byId)) {
      return Map.entry(404, "{\"error_code\": 40403, \"message\": \"not found\"}");
    }
    if (conduct == Conduct.HAS_OTHERS && byId) {
      return Map.entry(
          200,
          Json.write(
              Map.of("schema", "{\"type\": \"record\", \"name\": \"Order\", \"fields\": []}")));
    }
    if (conduct == Conduct.LACKS_THIS_VERSION && path.matches("/subjects/[^/]+")) {
      return Map.entry(404, "{\"error_code\": 40403, \"message\": \"not found\"}");
    }
    if (conduct == Conduct.FORBIDS_UNKNOWN_IDS_AND_LEVELS
        && path.matches("/schemas/ids/120|/config/.*")) {
      return Map.entry(403, "{\"error_code\": 40301, \"message\": \"denied\"}");
    }
    HttpResponse<String> answer =
        real.with("Authorization", exchange.getRequestHeaders().getFirst("Authorization"))
            .send(
                exchange.getRequestMethod(),
                path,
                new String(exchange.getRequestBody().readAllBytes(), UTF_8));
    return Map.entry(answer.statusCode(), answer.body());
  }

  @AfterEach
  void stop() {
    belfry.close();
    registry.stop(0);
  }

  @Test
  void everyRoleRefusesAnotherRegistryAndLeavesItAlone() {
    for (Conduct wrong : List.of(Conduct.EMPTY, Conduct.HAS_OTHERS)) {
      conduct = wrong;
      for (Program role :
          Stream.of(
                  "scheduler",
                  "task-worker",
                  "callback-worker",
                  "console",
                  "doctor",
                  "schemas --register")
              .filter(words -> wrong == Conduct.EMPTY || !words.startsWith("schemas"))
              .map(words -> belfry.start((Object[]) words.split(" ")))
              .toList()) {
        assertThat(role.status()).as(role::err).isEqualTo(1);
        assertThat(role.err() + role.out())
            .contains("the schema registry is not this installation's", "schema.registry.url");
      }
    }
    assertThat(writes).isEmpty();
  }

  @Test
  void whileASchemaIsHiddenRolesWaitUnreadyAndThenNothingIsMissing() {
    Program first = belfry.role("scheduler");
    belfry.publish(
        "d",
        "on_success_callback: {shell: 'echo {{ run_id }} >> called'}\ntasks: {a: {noop: true}}");
    belfry.trigger("d", "r");
    belfry.awaitRun("d", "r", RunState.SUCCESS);
    first.terminate();

    conduct = Conduct.HIDES_IDS;
    List<Monitored> roles =
        Stream.of("scheduler", "callback-worker")
            .map(role -> Monitored.start(belfry, role))
            .toList();
    Program reader = belfry.start("runs", "d");
    roles.forEach(role -> role.awaitUnready("does not show the schema"));
    eventually(() -> assertThat(reader.err()).contains("does not show the schema"));
    conduct = Conduct.HONEST;

    roles.forEach(Monitored::awaitReady);
    assertThat(reader.succeeded()).contains("success");
    belfry.awaitLines("called", 1);
  }

  @Test
  void aWorkerThatMayNotRegisterWaitsUntilItsSchemasAreThere() {
    belfry.role("scheduler");
    conduct = Conduct.LACKS_THIS_VERSION;
    belfry.environment.put("BELFRY_AUTO_REGISTER_SCHEMAS", "false");
    List<Monitored> workers =
        Stream.of("task-worker", "callback-worker")
            .map(role -> Monitored.start(belfry, role))
            .toList();
    workers.forEach(worker -> worker.awaitUnready("belfry schemas --register"));
    conduct = Conduct.HONEST;
    workers.forEach(Monitored::awaitReady);
  }

  @ParameterizedTest
  @EnumSource(names = {"HONEST", "FORBIDS_UNKNOWN_IDS_AND_LEVELS"})
  void realGarbageStopsNothingAndACommandInJsonIsAnswered(Conduct given) {
    conduct = given;
    Program scheduler = belfry.role("scheduler");
    belfry.role("callback-worker");
    Cluster cluster = belfry.cluster();
    try (var answers = cluster.reader();
        var producer = cluster.producer()) {
      TopicReader.startAtEnd(answers, cluster.partitions(answers, Topic.COMMAND_RESULTS));
      for (Topic topic : List.of(Topic.REPORTS, Topic.INBOX, Topic.DAG_RUN_EVENTS)) {
        for (byte id : new byte[] {1, 2, 120}) {
          var unused =
              producer.send(
                  new ProducerRecord<>(cluster.name(topic), "d", new byte[] {0, 0, 0, 0, id, 99}));
        }
      }
      var unused =
          producer.send(
              new ProducerRecord<>(
                  cluster.name(Topic.COMMANDS),
                  "d",
                  "{\"command_id\": \"mine\", \"kind\": \"PAUSE\"}".getBytes(UTF_8)));
      producer.flush();
      belfry.publish(
          "d", "on_success_callback: {shell: 'echo >> called'}\ntasks: {a: {noop: true}}");
      belfry.trigger("d", "r");
      belfry.awaitLines("called", 1);

      List<CommandResult> results = new ArrayList<>();
      TopicReader.readToEnd(
          answers, record -> results.add(cluster.decode(record, CommandResult.class)));
      assertThat(results)
          .anyMatch(
              result ->
                  result.getCommandId().equals("mine") && result.getMessage().contains("not Avro"));
      assertThat(scheduler.err()).contains("Refusing a record of belfry.commands");
    }
  }
}
