package dev.belfry.scheduler.engine.task;

import dev.belfry.events.Cause;
import dev.belfry.events.TaskState;
import dev.belfry.model.Hook;
import dev.belfry.model.Job;
import dev.belfry.protocol.Awaited;
import dev.belfry.protocol.Wait;
import dev.belfry.protocol.WorkerId;
import dev.belfry.scheduler.engine.state.RunTimer;
import dev.belfry.scheduler.engine.state.TaskRun;
import java.time.Duration;
import java.time.Instant;

/**
 * Begins attempts. One that needs a worker stays queued, and its partition finds it through {@link
 * QueuedTasks}.
 */
public final class Queueing {
  /** After this long on a queue, it may be waiting for someone to start a worker. */
  private static final Duration LONG_WAIT = Duration.ofSeconds(30);

  private static final WorkerId SCHEDULER = new WorkerId("scheduler", "");

  private final Instant now;
  private final TaskMachine machine;
  private final TaskExecutors executors;

  public Queueing(Instant now, TaskMachine machine, TaskExecutors executors) {
    this.now = now;
    this.machine = machine;
    this.executors = executors;
  }

  void begin(TaskRun task) {
    machine.queue(task);
    if (executors.of(task.spec()) == TaskExecutors.Kind.SCHEDULER && isServed(task)) {
      machine.start(task, SCHEDULER);
      machine.finish(task, TaskState.SUCCESS, now, Cause.NORMAL, Hook.SUCCESS);
    } else {
      task.run().timers().setNoLaterThan(RunTimer.WATCHDOG, now.plus(LONG_WAIT));
    }
  }

  /**
   * For a task that is queued. Only a reader of all partitions' queues can add how many are ahead.
   */
  public Wait explain(TaskRun task) {
    String queue = task.spec().job().queue();
    String remedy =
        "belfry task-worker" + (queue.equals(Job.DEFAULT_QUEUE) ? "" : " --queue " + queue);
    var awaited = new Awaited(null, null, null, null, queue, task.rank());
    return isServed(task)
        ? new Wait(
            task.id(),
            "no worker of the queue " + queue + " has taken it yet; they are all busy or gone",
            remedy,
            task.attempt().waited(now).compareTo(LONG_WAIT) >= 0,
            awaited)
        : new Wait(
            task.id(), "no worker has ever served the queue " + queue, remedy, true, awaited);
  }

  private boolean isServed(TaskRun task) {
    return executors.queueIsServed().test(task.spec().job().queue());
  }
}
