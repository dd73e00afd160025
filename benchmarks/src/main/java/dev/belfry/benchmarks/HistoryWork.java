package dev.belfry.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.belfry.client.Threads;
import dev.belfry.client.history.EventHistory;
import dev.belfry.client.history.EventQuery;
import dev.belfry.harness.Http;
import dev.belfry.harness.Installation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Belfry with large runs and a long history. */
record HistoryWork(Installation belfry, Figures.Column figures) {
  void run() {
    belfry.up();
    belfry.publish(
        BulkWork.documents("idle", 0, 10_000, BelfryContender.tasks(1, task -> BulkWork.NOOP)));
    // With the large runs, this makes over a million task events.
    BulkWork.noopRate(belfry, 90);
    for (int size : List.of(1000, 10_000)) {
      belfry.publish(
          "run" + size,
          "max_active_runs: 1\n"
              + BelfryContender.tasks(
                  size, task -> BulkWork.NOOP + (task < 10 ? "" : ", upstream: t" + (task - 10))));
    }
    awaitConsole("first");
    // Short turns, so that a drift of the machine's speed falls on both.
    double large = 0;
    double small = 0;
    for (int turn = 0; turn < 8; turn++) {
      large += BulkWork.seconds(belfry, List.of("run10000"), 1);
      small += BulkWork.seconds(belfry, List.of("run1000"), 10);
    }
    figures.put("cost of a task in a run of 10,000, against 1,000", large / small);
    pages();
    replay();
  }

  /**
   * The slowest page by its median, once the console has caught up and each has been asked for
   * once.
   */
  private void pages() {
    Http console = Http.console(belfry, "console.token");
    awaitConsole("last");
    Threads.pause(Duration.ofSeconds(10));
    Map<String, Double> medians = new HashMap<>();
    List<String> pages =
        new ArrayList<>(
            List.of(
                "/",
                "/dags",
                "/dags?q=run1",
                "/dags?offset=9000",
                "/dags?tag=none",
                "/runs",
                "/runs?state=failed",
                "/runs?dag=chain",
                "/attention/failed",
                "/events?state=failed",
                "/events?dag=run",
                "/events?dag=idle&state=success",
                "/events",
                "/events?type=SlaMissed",
                "/events?dag=run10000",
                "/workers",
                "/dead-letters",
                "/dags/run10000/runs/last",
                "/dags/run10000/runs/last?q=999",
                "/dags/run10000/runs/last/tasks/t5000"));
    Stream.of("", "/graph", "/calendar", "/durations", "/versions")
        .forEach(tab -> pages.addAll(List.of("/dags/chain1" + tab, "/dags/run10000" + tab)));
    for (String page : pages) {
      assertThat(console.get(page).statusCode()).as(page).isEqualTo(200);
      medians.put(
          page,
          Figures.warmMedian(
              0,
              () -> {
                long start = System.nanoTime();
                console.get(page);
                return (System.nanoTime() - start) / 1e6;
              }));
    }
    Map.Entry<String, Double> slowest =
        Collections.max(medians.entrySet(), Map.Entry.comparingByValue());
    figures.put("the console's slowest page (`" + slowest.getKey() + "`), ms", slowest.getValue());
  }

  /** Triggers a large run, and waits until the console has it all. */
  private void awaitConsole(String run) {
    Http console = Http.console(belfry, "console.token");
    belfry.trigger("run10000", run);
    await()
        .atMost(Duration.ofMinutes(10))
        .pollInterval(Duration.ofSeconds(2))
        .until(
            () ->
                console
                    .get("/api/v1/dags/run10000/runs/" + run + "/tasks/t9999/attempts")
                    .body()
                    .contains("success"));
  }

  /** The first figure is of the whole command, with its JVM's start. */
  private void replay() {
    long start = System.nanoTime();
    double events =
        Double.parseDouble(
            belfry
                .other(
                    "bash",
                    "-c",
                    "\"$0\" events --json | wc -l",
                    Installation.DISTRIBUTION.resolve("bin/belfry"))
                .succeeded()
                .strip());
    figures.put("events printed as JSON a second", events * 1e9 / (System.nanoTime() - start));

    figures.put(
        "events merged and decoded a second, as for a listener",
        events / Figures.warmMedian(0, this::secondsToRead));
  }

  private double secondsToRead() {
    long start = System.nanoTime();
    try (var history = new EventHistory(belfry.cluster(), EventQuery.everything())) {
      history.read(event -> {}, () -> {});
    }
    return (System.nanoTime() - start) / 1e9;
  }
}
