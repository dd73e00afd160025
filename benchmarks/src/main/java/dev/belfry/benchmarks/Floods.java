package dev.belfry.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.CommandClient;
import dev.belfry.client.Threads;
import dev.belfry.client.Topic;
import dev.belfry.client.history.Latest;
import dev.belfry.commands.CommandKind;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.SlaMissed;
import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import dev.belfry.schemas.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** How late six quiet DAGs' alerts are, at worst, while another DAG does too much at once. */
final class Floods {
  private static final int QUIET_DAGS = 6;
  private static final int CALLBACKS = 5000;
  private static final int RUNS = 20_000;
  private static final int TASKS = 10_000;
  private static final String UNLIMITED = "max_active_runs: 1000000\n";

  private final Installation belfry;
  private final Figures.Column figures;
  private final AtomicLong worstMillis = new AtomicLong();
  private volatile boolean isOver;

  Floods(Installation belfry, Figures.Column figures) {
    this.belfry = belfry;
    this.figures = figures;
  }

  void run() {
    belfry.up("--quiet");
    CompletableFuture<Void> watching = watchQuietDags();
    Threads.pause(Duration.ofSeconds(10));
    during("nothing", () -> Threads.pause(Duration.ofSeconds(10)));
    failingCallbacks("calling", "5,000 shell callbacks that fail, as a new JVM's first load");
    deadLetters("calling");
    pool();
    during("20,000 triggers", this::triggers);
    failingCallbacks("recalling", "5,000 shell callbacks that fail");
    largeRun();
    during("a template of 5,000 nested brackets", this::brackets);
    isOver = true;
    watching.join();
  }

  /**
   * A deadline counts from its slot, and no slot is skipped, so one that is seen late shows here
   * too.
   */
  private CompletableFuture<Void> watchQuietDags() {
    var watcher = new Watcher<>(belfry.cluster(), Topic.SLA_EVENTS, SlaMissed.class);
    belfry.publish(
        BulkWork.documents(
            "quiet",
            0,
            QUIET_DAGS,
            "schedule: {every: 1s}\ncatchup: true\ndeadline: 300ms\ndagrun_timeout: 2s\ntasks: {a: {noop: true, pool: unset}}"));
    return Threads.start(
        "alerts",
        () -> {
          try (watcher) {
            watcher.await(
                1,
                miss -> {
                  worstMillis.accumulateAndGet(
                      Duration.between(miss.getDueAt(), Instant.now()).toMillis(), Math::max);
                  return isOver;
                });
          }
        });
  }

  private void during(String flood, Runnable work) {
    worstMillis.set(0);
    long start = System.nanoTime();
    work.run();
    System.err.printf(Locale.ROOT, "  %s took %.1f s%n", flood, (System.nanoTime() - start) / 1e9);
    Threads.pause(Duration.ofSeconds(4));
    figures.put("another DAG's latest alert under " + flood + ", ms", (double) worstMillis.get());
  }

  private void failingCallbacks(String dagId, String flood) {
    String fail = SharedWork.stamp(belfry.folder.resolve(dagId)) + "; exit 1";
    belfry.publish(
        dagId,
        "on_success_callback: {shell: "
            + Json.write(fail)
            + ", retries: 0}\ntasks: {a: {noop: true}}");
    during(
        flood,
        () -> {
          belfry.send(CommandKind.TRIGGER, dagId, "r", CALLBACKS);
          new SharedWork(belfry, figures).stamps(dagId, CALLBACKS);
        });
  }

  private void deadLetters(String dagId) {
    during(
        "a retry of those dead letters",
        () -> {
          for (int left = CALLBACKS; left > 0; left -= CommandClient.MAX_DETAILS) {
            belfry.send(CommandKind.RETRY_DEAD_LETTERS, dagId, null, 1);
          }
          new SharedWork(belfry, figures).stamps(dagId, 2 * CALLBACKS);
        });
  }

  private void pool() {
    belfry.run("pool", "shut", 0);
    belfry.publish("pooled", UNLIMITED + "tasks: {a: {noop: true, pool: shut}}");
    during(
        "20,000 runs entering a pool", () -> belfry.send(CommandKind.TRIGGER, "pooled", "r", RUNS));
    during(
        "the cancelling of those runs",
        () -> until(RUNS, "pooled", () -> belfry.run("delete", "pooled")));
  }

  private void triggers() {
    belfry.publish("triggered", "tasks: {a: {noop: true}}");
    until(RUNS, "triggered", () -> belfry.send(CommandKind.TRIGGER, "triggered", "r", RUNS));
  }

  private void largeRun() {
    during(
        "publishing and starting a run of 10,000 tasks",
        () -> {
          belfry.publish(
              "large",
              "max_active_tasks: 10000\n"
                  + BelfryContender.tasks(TASKS, task -> "shell: sleep 0.1"));
          belfry.trigger("large", "r");
          Threads.pause(Duration.ofSeconds(5));
        });
    during(
        "the cancelling of that run",
        () -> until(1, "large", () -> belfry.send(CommandKind.CANCEL, "large", "r", 1)));
  }

  private void brackets() {
    String template = "{{ " + "(".repeat(5000) + "1" + ")".repeat(5000) + " }}";
    try (var client = new CommandClient(belfry.cluster(), Program.TIMEOUT)) {
      assertThat(
              client.publish(
                  Map.of("nested", "dag_id: nested\ntasks: {a: {shell: 'echo " + template + "'}}")))
          .hasSize(1);
    }
  }

  /** Does the work, and waits until that many runs of the DAG have ended. */
  private void until(int runs, String dagId, Runnable work) {
    try (var watcher =
        new Watcher<>(belfry.cluster(), Topic.DAG_RUN_EVENTS, DagRunStateChanged.class)) {
      work.run();
      watcher.await(runs, run -> run.getDagId().equals(dagId) && Latest.hasEnded(run.getState()));
    }
  }
}
