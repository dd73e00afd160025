package dev.belfry.benchmarks;

import dev.belfry.client.CommandClient;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Belfry with many no-op tasks. */
record BulkWork(Installation belfry, Figures.Column figures) {

  static final String NOOP_RATE = "no-op tasks a second";

  static final String NOOP = "noop: true";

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
    try (var client = new CommandClient(belfry.cluster(), Program.TIMEOUT)) {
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
    belfry.up();
    figures.put("`up` until it is ready, s", (System.nanoTime() - start) / 1e9);
    figures.put(NOOP_RATE, Figures.warmMedian(1, () -> noopRate(belfry, 25)));
  }
}
