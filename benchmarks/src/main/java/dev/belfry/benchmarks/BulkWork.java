package dev.belfry.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import dev.belfry.schemas.CommandClient;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Belfry with many no-op tasks. */
record BulkWork(Installation belfry, Figures.Column figures) {
  static final int BURST = 10_000;
  static final String BURST_TIME = "10,000 no-op DAGs due at once, s";
  static final String BURST_TIME_APART = "the same, with a scheduler process and no console, s";
  static final int WARM_UP_BURSTS = 3;
  static final String NOOP_RATE = "no-op tasks a second";

  static final String NOOP = "noop: true";

  private static final Duration BETWEEN_BURSTS = Duration.ofSeconds(12);

  static Map<String, String> documents(String name, int from, int to, String rest) {
    return IntStream.range(from, to)
        .mapToObj(number -> name + number)
        .collect(Collectors.toMap(Function.identity(), dag -> "dag_id: " + dag + "\n" + rest));
  }

  /** Of 200 DAGs that are each a chain of ten. */
  static double noopRate(Installation belfry, int runs) {
    Map<String, String> chains =
        documents(
            "chain",
            0,
            200,
            BelfryContender.tasks(
                10, task -> NOOP + (task == 0 ? "" : ", upstream: t" + (task - 1))));
    belfry.publish(chains);
    return 2000.0 * runs / seconds(belfry, List.copyOf(chains.keySet()), runs);
  }

  static double seconds(Installation belfry, List<String> dags, int runs) {
    try (var client = new CommandClient(belfry.cluster(), Program.PATIENCE)) {
      return Watcher.secondsUntilSuccess(
          belfry.cluster(),
          dags.size() * runs,
          () -> {
            Instant start = Instant.now();
            BelfryContender.trigger(client, dags, runs);
            return start;
          });
    }
  }

  void run() {
    long start = System.nanoTime();
    belfry.up("--quiet");
    figures.put("`up` until it is ready, s", (System.nanoTime() - start) / 1e9);
    noopRate(belfry, 25);
    figures.put(NOOP_RATE, Figures.medianOfThree(() -> noopRate(belfry, 25)));
    figures.put(BURST_TIME, bursts());
  }

  /** The shape that db-scheduler has: a JVM that only schedules, beside its store. */
  void runApart() {
    belfry.up("--quiet", "--without", "scheduler,console");
    belfry.role("scheduler");
    noopRate(belfry, 25);
    figures.put(BURST_TIME_APART, bursts());
  }

  private double bursts() {
    Instant first = Instant.now().plusSeconds(20).truncatedTo(ChronoUnit.SECONDS);
    belfry.publish(
        documents(
            "burst",
            0,
            BURST,
            "start_date: "
                + first
                + "\nschedule: {every: "
                + BETWEEN_BURSTS.toSeconds()
                + "s}\n"
                + BelfryContender.tasks(1, task -> NOOP)));
    Iterator<Instant> slots = Stream.iterate(first, slot -> slot.plus(BETWEEN_BURSTS)).iterator();
    IntStream.range(0, WARM_UP_BURSTS).forEach(round -> burst(slots.next()));
    return Figures.medianOfThree(() -> burst(slots.next()));
  }

  private double burst(Instant due) {
    return Watcher.secondsUntilSuccess(
        belfry.cluster(),
        BURST,
        () -> {
          assertThat(Instant.now()).isBefore(due);
          return due;
        });
  }
}
