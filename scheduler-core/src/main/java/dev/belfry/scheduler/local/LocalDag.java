package dev.belfry.scheduler.local;

import dev.belfry.model.Dag;
import dev.belfry.model.Job;
import dev.belfry.model.RetryPolicy;
import dev.belfry.model.Task;
import dev.belfry.model.TaskGraph;
import dev.belfry.model.TriggerRule;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A DAG as it runs by itself: without slots, callbacks, retry delays or waits for other runs. */
public final class LocalDag {
  private LocalDag() {}

  public static Dag whole(Dag dag) {
    return with(dag, dag.tasks().stream().map(task -> alone(task, task.rule())));
  }

  /** Only these tasks and those above them, each of which starts whatever its trigger rule. */
  public static Dag reaching(Dag dag, Predicate<Task> isWanted) {
    var graph = new TaskGraph(dag.tasks());
    BitSet kept = graph.where(isWanted);
    kept.or(graph.ancestors(kept));
    return with(
        dag, kept.stream().mapToObj(index -> alone(graph.task(index), TriggerRule.ALL_DONE)));
  }

  private static Dag with(Dag dag, Stream<Task> tasks) {
    Dag.Scheduling own = dag.scheduling();
    // The timetable stays, for the data interval. Its end lies long past, so no slot is due.
    var scheduling =
        new Dag.Scheduling(
            own.zone(), own.timetable(), List.of(), null, Instant.EPOCH, false, null, false, true);
    return new Dag(
        dag.id(),
        dag.about(),
        scheduling,
        new Dag.Concurrency(1, dag.concurrency().maxActiveTasks(), false),
        new Dag.Timeliness(null, null, dag.timeliness().timeout(), dag.timeliness().longRunning()),
        dag.params(),
        Map.of(),
        tasks.toList());
  }

  private static Task alone(Task task, TriggerRule rule) {
    Job job = task.job();
    return new Task(
        task.id(),
        new Job(
            job.action(),
            job.reads(),
            job.queue(),
            new RetryPolicy(job.retry().retries(), Duration.ZERO, 1, Duration.ZERO),
            job.timeout()),
        task.upstream(),
        rule,
        new Task.Order(false, false, List.of(), task.order().teardownOf()),
        task.allowFailure(),
        task.poll(),
        task.pool(),
        task.priority(),
        null,
        null,
        Map.of());
  }
}
