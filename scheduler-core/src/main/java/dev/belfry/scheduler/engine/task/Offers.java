package dev.belfry.scheduler.engine.task;

import dev.belfry.events.Cause;
import dev.belfry.events.TaskState;
import dev.belfry.model.Hook;
import dev.belfry.model.Job;
import dev.belfry.protocol.Awaited;
import dev.belfry.protocol.Offer;
import dev.belfry.protocol.Wait;
import dev.belfry.protocol.WorkerId;
import dev.belfry.scheduler.engine.state.Outbox;
import dev.belfry.scheduler.engine.state.TaskRun;
import java.time.Duration;
import java.time.Instant;

/** Puts an attempt before whoever is to carry it out, until that is taken up. */
public final class Offers {
  private static final Duration FIRST_REPEAT = Duration.ofSeconds(30);
  private static final int MAX_DOUBLINGS = 5;
  private static final WorkerId SCHEDULER = new WorkerId("scheduler", "");

  private final Instant now;
  private final Outbox outbox;
  private final TaskMachine machine;
  private final TaskExecutors executors;

  public Offers(Instant now, Outbox outbox, TaskMachine machine, TaskExecutors executors) {
    this.now = now;
    this.outbox = outbox;
    this.machine = machine;
    this.executors = executors;
  }

  void begin(TaskRun task) {
    machine.queue(task);
    offer(task);
  }

  /** A worker may take an offer and die before its claim. So it is repeated, ever more rarely. */
  void offer(TaskRun task) {
    String queue = task.spec().job().queue();
    if (!executors.queueIsServed().test(queue)) {
      repeatLater(task);
      return;
    }
    switch (executors.of(task.spec())) {
      case SCHEDULER -> {
        machine.start(task, SCHEDULER);
        machine.finish(task, TaskState.SUCCESS, now, Cause.NORMAL, Hook.SUCCESS);
      }
      case WORKER -> {
        repeatLater(task);
        task.attempt().noteOffered();
        outbox.emit(new Offer(task.attempt().id(), queue));
      }
    }
  }

  private void repeatLater(TaskRun task) {
    long factor = 1L << Math.min(task.attempt().offers(), MAX_DOUBLINGS);
    task.attempt().watchUntil(now.plus(FIRST_REPEAT.multipliedBy(factor)));
  }

  /** For a task that is queued. */
  public static Wait explain(TaskRun task) {
    String queue = task.spec().job().queue();
    String remedy =
        "belfry task-worker" + (queue.equals(Job.DEFAULT_QUEUE) ? "" : " --queue " + queue);
    var awaited = new Awaited(null, null, null, null, queue);
    int offers = task.attempt().offers();
    return offers == 0
        ? new Wait(task.id(), "no worker has ever served the queue " + queue, remedy, true, awaited)
        : new Wait(
            task.id(),
            "no worker of the queue " + queue + " has taken it yet; they are all busy or gone",
            remedy,
            offers > 1,
            awaited);
  }
}
