package dev.belfry.scheduler.engine.waits;

import dev.belfry.events.RunState;
import dev.belfry.model.Task;
import dev.belfry.model.TaskGraph;
import dev.belfry.protocol.Wait;
import dev.belfry.scheduler.engine.output.Reasons;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.schemas.AvroJson;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The task of the previous run that {@code depends_on_past} or {@code wait_for_downstream} waits
 * for.
 */
record PastBlocker(Run previous, String taskId) {
  /** With no previous run, or no such task in it, there is none. */
  static Optional<PastBlocker> of(TaskRun task, Runs runs) {
    Task.Order order = task.spec().order();
    Run previous = order.looksAtPreviousRun() ? runs.before(task.run().key()).orElse(null) : null;
    if (previous == null) {
      return Optional.empty();
    }
    if (previous.isArchived()) {
      return previous.is(RunState.SUCCESS)
          ? Optional.empty()
          : Optional.of(new PastBlocker(previous, task.id()));
    }
    if (previous.tasks().withId(task.id()).isEmpty()) {
      return Optional.empty();
    }
    TaskGraph graph = task.run().graph();
    return IntStream.concat(
            IntStream.of(task.index()),
            order.waitForDownstream()
                ? Arrays.stream(graph.downstream(task.index()))
                : IntStream.empty())
        .mapToObj(index -> graph.task(index).id())
        .filter(
            id ->
                previous
                    .tasks()
                    .withId(id)
                    .filter(earlier -> !earlier.isDone() || earlier.awaitsChange())
                    .isPresent())
        .findFirst()
        .map(id -> new PastBlocker(previous, id));
  }

  /**
   * @param held the task that waits, which may be a setup in front of the one that has the
   *     condition
   */
  Wait explain(TaskRun held) {
    Optional<TaskRun> earlier = previous.tasks().withId(taskId);
    boolean ended = earlier.map(TaskRun::hasEnded).orElse(true);
    String state =
        earlier
            .filter(TaskRun::hasEnded)
            .map(found -> "is " + AvroJson.word(found.state()))
            .orElse(ended ? "did not succeed" : "has not ended");
    return new Wait(
        held.id(),
        taskId + " " + state + " in the previous run " + previous.id(),
        ended ? PreviousRunGate.remedyFor(previous) : null,
        ended,
        Reasons.onRun(previous, taskId));
  }
}
