package dev.belfry.benchmarks;

import static dev.belfry.harness.Program.eventually;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.CommandClient;
import dev.belfry.client.Threads;
import dev.belfry.client.Topic;
import dev.belfry.commands.CommandKind;
import dev.belfry.events.SlaMissed;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import dev.belfry.harness.Webhook;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.DoubleStream;
import org.apache.kafka.clients.producer.Producer;

/** How soon, and how many at once, Belfry tells people. */
record AlertWork(Installation belfry, Figures.Column figures) {
  private static final int ARMED = 10_000;
  private static final int FEW = 300;

  void run() throws IOException {
    belfry.up();
    try (var webhook = new Webhook();
        var client = new CommandClient(belfry.cluster(), Program.TIMEOUT)) {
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
      figures.put(
          "callbacks to a webhook a second",
          Figures.warmMedian(1, () -> callbackRate(webhook, client, dags)));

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
   * Runs that wait for a pool are started over about 45 s. While they are all armed, a few others
   * miss their SLA, and then they themselves do, as fast as they were started.
   */
  private void misses() {
    String stuck = "\ntasks: {a: {noop: true, pool: unset}}";
    Map<String, String> many = BulkWork.documents("armed", 0, ARMED / 10, "sla: 85s" + stuck);
    Map<String, String> few = BulkWork.documents("late", 0, FEW / 10, "sla: 1s" + stuck);
    List.of(many, few).forEach(belfry::publish);
    try (var watcher = new Watcher<>(belfry.cluster(), Topic.SLA_EVENTS, SlaMissed.class)) {
      CompletableFuture<Void> started =
          Threads.start(
              "triggers",
              () -> {
                triggerTenOfEach(many.keySet(), Duration.ofMillis(4));
                Threads.pause(Duration.ofSeconds(3));
                triggerTenOfEach(few.keySet(), Duration.ofMillis(100));
              });
      Map<Boolean, DoubleStream.Builder> delays =
          Map.of(true, DoubleStream.builder(), false, DoubleStream.builder());
      watcher.await(
          ARMED + FEW,
          miss -> {
            requireNonNull(delays.get(few.containsKey(miss.getDagId())))
                .add((double) Duration.between(miss.getDueAt(), Instant.now()).toMillis());
            return true;
          });
      started.join();
      List.of(true, false)
          .forEach(
              isFew ->
                  figures.putPercentiles(
                      "SLA due to its event read, with 10,000 armed and "
                          + (isFew ? 10 : 240)
                          + " missed each second",
                      requireNonNull(delays.get(isFew)).build().toArray(),
                      50,
                      99));
    }
  }

  private void triggerTenOfEach(Set<String> dags, Duration apart) {
    try (Producer<String, byte[]> producer = belfry.cluster().producer()) {
      for (int round = 0; round < 10; round++) {
        for (String dag : dags) {
          var unused =
              producer.send(
                  belfry.cluster().record(dag, CommandClient.command(CommandKind.TRIGGER, dag)));
          Threads.pause(apart);
        }
      }
    }
  }
}
