package dev.belfry.it;

import static dev.belfry.harness.Program.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import dev.belfry.client.Cluster;
import dev.belfry.client.Threads;
import dev.belfry.client.Topic;
import dev.belfry.commands.CommandKind;
import dev.belfry.events.Callback;
import dev.belfry.events.CallbackFinished;
import dev.belfry.events.CallbackOutcome;
import dev.belfry.events.RunState;
import dev.belfry.events.RunType;
import dev.belfry.events.SlaKind;
import dev.belfry.events.SlaMissed;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import dev.belfry.harness.Webhook;
import dev.belfry.schemas.Json;
import dev.belfry.schemas.registry.RegistryClient;
import jakarta.mail.Multipart;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CallbacksIT {
  @TempDir Path folder;
  private Installation belfry;
  private Webhook webhook;

  @BeforeEach
  void prepare() throws IOException {
    belfry = new Installation(folder);
    webhook = new Webhook();
    belfry.environment.put("BELFRY_SECRET_HOOK", webhook.url());
  }

  @AfterEach
  void stop() {
    belfry.close();
    webhook.close();
  }

  /** Twenty DAGs of ten runs, each with ten callbacks. */
  private void askFor2000(String path) {
    String actions =
        IntStream.range(0, 10)
            .mapToObj(
                index ->
                    "{http: {url: '{{ secrets.HOOK }}/"
                        + path
                        + "', json: {id: '{{ dag_id }} {{ run_id }} "
                        + index
                        + "'}}, retry_delay: 1s}")
            .collect(joining(", "));
    for (int number = 0; number < 20; number++) {
      belfry.publish(
          "d" + number, "on_success_callback: [" + actions + "]\ntasks: {a: {noop: true}}");
      belfry.send(CommandKind.TRIGGER, "d" + number, path, 10);
    }
  }

  private void awaitFinished(int count) {
    eventually(
        () ->
            assertThat(
                    belfry.events(null, CallbackFinished.class).stream()
                        .filter(callback -> callback.getOutcome() == CallbackOutcome.SUCCESS)
                        .count())
                .isEqualTo(count));
  }

  @Test
  void threeWorkersLoseNothingToAKillAndRepeatNothingOnACleanStop() {
    belfry.launchWithout("callback-worker", "console");
    List<Program> workers =
        Stream.generate(() -> belfry.start("callback-worker")).limit(3).toList();
    workers.forEach(worker -> worker.printed("is ready"));
    webhook.answer =
        path -> {
          Threads.pause(Duration.ofMillis(300));
          return 200;
        };
    CompletableFuture<Void> asked = Threads.start("asking", () -> askFor2000("killed"));
    eventually(() -> assertThat(webhook.calls.size()).isGreaterThan(600));
    workers.get(0).close();
    asked.join();
    awaitFinished(2000);
    Map<Object, Set<String>> keys =
        webhook.calls.stream()
            .collect(
                Collectors.groupingBy(
                    call -> call.body().get("id"),
                    Collectors.mapping(Webhook.Call::key, Collectors.toSet())));
    assertThat(keys).hasSize(2000).allSatisfy((id, own) -> assertThat(own).hasSize(1));
    assertThat(Set.copyOf(keys.values())).hasSize(2000);

    asked = Threads.start("asking", () -> askFor2000("stopped"));
    eventually(() -> assertThat(webhook.at("/stopped").size()).isGreaterThan(300));
    belfry.start("callback-worker");
    assertThat(workers.get(1).terminate()).isZero();
    asked.join();
    awaitFinished(4000);
    assertThat(webhook.at("/stopped")).hasSize(2000);
  }

  @Test
  void aWorkerThatStopsWithStuckWorkHoldsUpNothingAndRepeatsNothing() {
    belfry.write(
        "belfry-data/client.properties",
        """
      topic.partitions=1
      listener.picky.events=DagRunStateChanged:success
      listener.picky.action={shell: "echo {{ dag_id }} {{ run_id }} >> heard; [ {{ dag_id }} = well ]", retry_delay: 1h}
      """);
    belfry.up("--quiet", "--without", "callback-worker,console");
    Program leaving = belfry.role("callback-worker");
    String tasks = "\ntasks: {a: {noop: true}}";
    belfry.publish(
        "sore",
        "on_success_callback: {shell: 'echo >> hung; until [ -f go ]; do sleep 0.1; done'}"
            + tasks);
    belfry.publish("well", "on_success_callback: {shell: 'echo {{ run_id }} >> called'}" + tasks);
    belfry.trigger("sore", "r");
    belfry.awaitLines("hung", 1);
    belfry.trigger("well", "before");
    belfry.awaitLines("heard", 2);
    belfry.awaitLines("called", 1);

    leaving.signal("TERM");
    belfry.role("callback-worker");
    belfry.trigger("well", "after");
    eventually(() -> assertThat(belfry.lines("heard")).contains("well after"));
    belfry.awaitLines("called", 2);

    assertThat(leaving.isAlive()).isTrue();
    belfry.write("go", "");
    assertThat(leaving.status()).isZero();
    awaitFinished(3);
    assertThat(belfry.lines("heard")).containsOnlyOnce("well before");
    assertThat(belfry.lines("called")).containsExactly("before", "after");
    assertThat(belfry.lines("hung")).hasSize(1);
  }

  /** One test, since each takes half a minute to be noticed. */
  @Test
  void largeEventsForAHungWebhookArePutOffAndAHungListenerIsNamed() {
    belfry.write(
        "belfry-data/client.properties",
        """
        listener.stuck.events=DagRunStateChanged:success
        listener.stuck.action={shell: "until [ -f go ]; do sleep 0.1; done", execution_timeout: 5m}
        """);
    var hung = new CompletableFuture<Integer>();
    webhook.answer = path -> path.equals("/hung") ? hung.join() : 200;
    Program up = belfry.up("--quiet", "--without", "console");
    String tasks = "\ntasks: {a: {noop: true}}";
    belfry.publish(
        "large",
        "params: {text: "
            + "x".repeat(50_000)
            + "}\n"
            + "on_success_callback: {http: {url: '{{ secrets.HOOK }}/hung', json: {run: '{{ run_id }}'}}, execution_timeout: 5m}"
            + tasks);
    belfry.publish("well", "on_success_callback: {http: '{{ secrets.HOOK }}/fine'}" + tasks);
    belfry.send(CommandKind.TRIGGER, "large", "r", 400);
    belfry.awaitRun("large", "r399", RunState.SUCCESS);
    belfry.trigger("well", "r");
    eventually(() -> assertThat(webhook.at("/fine")).hasSize(1));

    hung.complete(200);
    Threads.pause(Duration.ofSeconds(5));
    assertThat(webhook.at("/hung")).as("those that were not put off").hasSizeLessThan(400);
    eventually(() -> assertThat(up.err()).contains("The listener stuck has been in event"));
    awaitFinished(401);
    assertThat(webhook.at("/hung"))
        .extracting(call -> call.body().get("run"))
        .hasSize(400)
        .doesNotHaveDuplicates();
    belfry.write("go", "");
  }

  @Test
  void anAlertOutlastsItsWebhookAndARestartAndADeadLetterCanBeRetried() {
    var hung = new CompletableFuture<Integer>();
    webhook.answer = path -> path.equals("/hung") ? hung.join() : path.equals("/fine") ? 200 : 503;
    Program up = belfry.up("--quiet");
    belfry.publish(
        "d",
        """
        on_success_callback:
          - {http: "{{ secrets.HOOK }}/hung", retry_delay: 1s}
          - {http: "{{ secrets.HOOK }}/down", retries: 99, retry_delay: 1s, retry_backoff: 1}
          - {http: "{{ secrets.HOOK }}/dead", retries: 1, retry_delay: 100ms}
          - {http: "{{ secrets.HOOK }}/fine"}
        tasks: {a: {noop: true}}
        """);
    belfry.trigger("d", "r");
    eventually(
        () ->
            assertThat(belfry.run("dead-letters"))
                .contains("on_success_callback", "HTTP 503 from the server")
                .hasLineCount(2));
    assertThat(webhook.at("/fine"))
        .singleElement()
        .extracting(call -> call.body().get("run_id"))
        .isEqualTo("r");
    assertThat(up.terminate()).isZero();
    hung.complete(200);
    webhook.answer = path -> 200;
    belfry.up("--quiet");
    awaitFinished(3);
    assertThat(webhook.at("/dead")).hasSize(2);
    belfry.run("dead-letters", "retry");
    awaitFinished(4);
    assertThat(belfry.run("dead-letters", "--json")).isEmpty();
    assertThat(webhook.at("/down").stream().map(Webhook.Call::key).distinct()).hasSize(1);
    assertThat(webhook.at("/fine")).hasSize(1);
  }

  @Test
  void workersDeliverWhileTheSchedulerIsDownAlsoForAnEventOfAnOlderSchema() {
    belfry.launchWithout("scheduler", "console");
    Cluster cluster = belfry.cluster();
    Map<String, Object> older = Json.readObject(RegistryClient.textOf(SlaMissed.getClassSchema()));
    older.put(
        "fields",
        ((List<?>) older.get("fields"))
            .stream()
                .filter(
                    field ->
                        !List.of("waiting_on", "timezone", "params")
                            .contains(Json.asObject(field).get("name")))
                .toList());
    var event = new GenericData.Record(new Schema.Parser().parse(Json.write(older)));
    String action =
        "{\"version\":1,\"action\":{\"kind\":\"http\",\"url\":\"{{ secrets.HOOK }}/old\",\"headers\":{},\"json\":{\"text\":\"{{ reason }} {{ ds }} {{ event.waiting_on }}\"}}}";
    Map.<String, Object>of(
            "event_id",
            "e",
            "dag_id",
            "d",
            "tags",
            List.of(),
            "run_type",
            RunType.MANUAL,
            "kind",
            SlaKind.RUN,
            "callbacks",
            List.of(
                new Callback(
                    "on_sla_miss_callback", 0, action, "{}", "default", 0, 0L, 1.0, 0L, 9000L)))
        .forEach(event::put);
    event.getSchema().getFields().stream()
        .filter(field -> field.schema().getType() == Schema.Type.LONG)
        .forEach(field -> event.put(field.pos(), 1L));
    try (Producer<String, byte[]> producer = cluster.producer()) {
      var bytes = new ByteArrayOutputStream();
      bytes.writeBytes(
          ByteBuffer.allocate(5)
              .put((byte) 0)
              .putInt(
                  new RegistryClient(cluster.config())
                      .idOf("belfry.sla-events-value", event.getSchema()))
              .array());
      new SpecificDatumWriter<>(event.getSchema())
          .write(event, EncoderFactory.get().directBinaryEncoder(bytes, null));
      cluster.await(
          producer.send(
              new ProducerRecord<>(cluster.name(Topic.SLA_EVENTS), "d", bytes.toByteArray())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    eventually(
        () ->
            assertThat(webhook.at("/old"))
                .extracting(Webhook.Call::body)
                .containsExactly(Map.of("text", "sla_miss 1970-01-01 []")));
  }

  @Test
  void twoWorkersSendOneDigestInAPeriod() throws Exception {
    var mail = new GreenMail(new ServerSetup(0, "127.0.0.1", "smtp").dynamicPort());
    mail.start();
    try {
      belfry.environment.putAll(
          Map.of(
              "BELFRY_SMTP_HOST",
              "127.0.0.1",
              "BELFRY_SMTP_PORT",
              Integer.toString(mail.getSmtp().getPort()),
              "BELFRY_SMTP_FROM",
              "belfry@example.com",
              "BELFRY_DIGEST_TO",
              "ops@example.com",
              "BELFRY_DIGEST_EVERY",
              "8s",
              "BELFRY_CONSOLE_URL",
              "https://belfry.example.com"));
      belfry.up("--quiet");
      belfry.role("callback-worker");
      belfry.publish(
          "d",
          "long_running: {min_runs: 1, min_excess: 0}\ntasks: {a: {shell: 'while [ {{ run_id }} = long -a ! -f go ]; do sleep 0.1; done'}}");
      belfry.run("trigger", "d", "--wait");
      belfry.trigger("d", "long");
      eventually(
          () ->
              assertThat(belfry.run("overruns"))
                  .containsPattern("d +long +00:00:\\d\\d +00:00:0\\d +running long"));
      eventually(() -> assertThat(mail.getReceivedMessages()).isNotEmpty());
      belfry.write("go", "");
      Threads.pause(Duration.ofSeconds(10));
      assertThat(mail.getReceivedMessages()).hasSize(1);
      assertThat(
              ((Multipart) mail.getReceivedMessages()[0].getContent())
                  .getBodyPart(0)
                  .getContent()
                  .toString())
          .containsPattern(
              "d long: 00:00:\\d\\d against a mean of 00:00:0\\d\\s+https://belfry.example.com/dags/d/runs/long");
    } finally {
      mail.stop();
    }
  }
}
