package dev.belfry.benchmarks;

import dev.belfry.client.Threads;
import dev.belfry.client.Topic;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.IntervalsSkipped;
import dev.belfry.events.RunState;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** Whether size costs anything: many DAGs, a long backfill, and a long gap. */
record ScaleWork(Installation belfry, Figures.Column figures) {
  private static final int BACKFILL = 100_000;
  private static final String ONE_NOOP = "tasks: {a: {noop: true}}";

  void run() {
    Program up = belfry.up();
    BulkWork.noopRate(belfry, 10);
    double withFewer = withDags(0, 10_000, up);
    figures.put(
        "cost of a task with 100,000 DAGs, against 10,000",
        withFewer / withDags(10_000, 100_000, up));

    skippedYear();
    backfill(up);
  }

  private double withDags(int from, int to, Program up) {
    for (int first = from; first < to; first += 10_000) {
      belfry.publish(
          BulkWork.documents("idle", first, first + 10_000, "schedule: '0 0 29 2 *'\n" + ONE_NOOP));
    }
    Threads.pause(Duration.ofSeconds(20));
    figures.put(
        String.format(Locale.ROOT, "idle CPU with %,d DAGs, %% of a core", to),
        Usage.cpuPercent(List.of(up.pid())));
    return BulkWork.noopRate(belfry, 25);
  }

  private void skippedYear() {
    try (var watcher =
        new Watcher<>(belfry.cluster(), Topic.SKIPPED_INTERVALS, IntervalsSkipped.class)) {
      long start = System.nanoTime();
      belfry.publish(
          "gap",
          "schedule: '* * * * *'\ntimezone: Europe/Berlin\ncatchup: true\nmax_lateness: 1m\nstart_date: "
              + LocalDate.now(ZoneOffset.UTC).minusYears(1)
              + "\n"
              + ONE_NOOP);
      watcher.await(1, skip -> skip.getSkippedCount() > 500_000);
      figures.put(
          "counting a year of skipped minutely slots, s", (System.nanoTime() - start) / 1e9);
    }
  }

  /** Its neighbour shares the one partition of {@code up} with it, and is due every second. */
  private void backfill(Program up) {
    String neighbour = "neighbour";
    belfry.publish("old", "schedule: {every: 1m}\nstart_paused: true\n" + ONE_NOOP);
    belfry.publish(neighbour, "schedule: {every: 1s}\ncatchup: true\n" + ONE_NOOP);
    DoubleStream.Builder delays = DoubleStream.builder();
    double before = liveHeap(up);
    try (var watcher =
        new Watcher<>(belfry.cluster(), Topic.DAG_RUN_EVENTS, DagRunStateChanged.class)) {
      Instant from = Instant.parse("2020-01-01T00:00:00Z");
      belfry.run(
          "backfill", "old", "--from", from, "--to", from.plus(BACKFILL - 1, ChronoUnit.MINUTES));
      long start = System.nanoTime();
      watcher.await(
          BACKFILL,
          run -> {
            if (run.getDagId().equals(neighbour) && run.getState() == RunState.QUEUED) {
              delays.add(
                  (double) Duration.between(run.getLogicalDate(), run.getOccurredAt()).toMillis());
            }
            return run.getDagId().equals("old") && run.getState() == RunState.SUCCESS;
          });
      figures.put("a backfill of 100,000 slots, s", (System.nanoTime() - start) / 1e9);
    }
    figures.put("growth of the live heap over it, MiB", (liveHeap(up) - before) / (1 << 20));
    figures.putPercentiles(
        "slot due to run created, for its neighbour", delays.build().toArray(), 50, 99);
  }

  private double liveHeap(Program up) {
    return Double.parseDouble(
        belfry
            .other(Installation.tool("jcmd"), up.pid(), "GC.class_histogram")
            .succeeded()
            .strip()
            .replaceFirst("(?s).*\\s", ""));
  }
}
