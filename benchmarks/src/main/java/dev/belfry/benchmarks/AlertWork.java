package dev.belfry.benchmarks;

import static dev.belfry.harness.Program.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.events.SlaMissed;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import dev.belfry.harness.Webhook;
import dev.belfry.schemas.CommandClient;
import dev.belfry.schemas.Threads;
import dev.belfry.schemas.Topic;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.apache.kafka.clients.producer.Producer;

/** How soon, and how many at once, Belfry tells people. */
record AlertWork(Installation belfry, Figures.Column figures) {
  private static final int ARMED = 10_000;

  void run() throws IOException {
    belfry.up("--quiet");
    try (var webhook = new Webhook();
        var client = new CommandClient(belfry.cluster(), Program.PATIENCE)) {
      String callback = "{http: '" + webhook.url() + "'}";
      Map<String, String> dags =
          BulkWork.documents(
              "called",
              0,
              100,
              "on_success_callback: "
                  + Collections.nCopies(10, callback)
                  + "\ntasks: {a: {noop: true}}");
      belfry.publish(dags);
      callbackRate(webhook, client, dags);
      figures.put("callbacks to a webhook a second", callbackRate(webhook, client, dags));

      belfry.publish("single", "on_success_callback: " + callback + "\ntasks: {a: {noop: true}}");
      Threads.pause(Duration.ofSeconds(5));
      webhook.calls.clear();
      for (int run = 0; run < 100; run++) {
        BelfryContender.trigger(client, List.of("single"), 1);
        Threads.pause(Duration.ofMillis(100));
      }
      figures.putPercentiles(
          "an event to its callback",
          webhook.calls.stream()
              .mapToDouble(
                  call ->
                      Duration.between(
                              Instant.parse(String.valueOf(call.body().get("occurred_at"))),
                              call.at())
                          .toMillis())
              .toArray(),
          50);
      misses();
    }
  }

  private static double callbackRate(
      Webhook webhook, CommandClient client, Map<String, String> dags) {
    webhook.calls.clear();
    long start = System.nanoTime();
    BelfryContender.trigger(client, List.copyOf(dags.keySet()), 10);
    eventually(() -> assertThat(webhook.calls.size()).isEqualTo(10_000));
    return 10_000 * 1e9 / (System.nanoTime() - start);
  }

  /**
   * Runs that no worker will take are started over about 45 s, and all are armed before the first
   * is due.
   */
  private void misses() {
    Map<String, String> dags =
        BulkWork.documents(
            "armed", 0, ARMED / 10, "sla: 1m\ntasks: {a: {noop: true, queue: nobody}}");
    belfry.publish(dags);
    List<String> names = List.copyOf(dags.keySet());
    DoubleStream.Builder delays = DoubleStream.builder();
    try (var watcher = new Watcher<>(belfry.cluster(), Topic.SLA_EVENTS, SlaMissed.class);
        Producer<String, byte[]> producer = belfry.cluster().producer()) {
      for (int run = 0; run < ARMED; run++) {
        Command trigger = CommandClient.command(CommandKind.TRIGGER, names.get(run % names.size()));
        var unused = producer.send(belfry.cluster().record(trigger.getDagId(), trigger));
        Threads.pause(Duration.ofMillis(4));
      }
      watcher.await(
          ARMED,
          miss -> {
            delays.add((double) Duration.between(miss.getDueAt(), Instant.now()).toMillis());
            return true;
          });
    }
    figures.putPercentiles(
        "due time to a consumer, with 10,000 SLAs armed", delays.build().toArray(), 50, 99);
  }
}
