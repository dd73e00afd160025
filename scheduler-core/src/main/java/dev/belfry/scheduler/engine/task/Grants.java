package dev.belfry.scheduler.engine.task;

import dev.belfry.events.Cause;
import dev.belfry.model.Job;
import dev.belfry.protocol.Grant;
import dev.belfry.protocol.GrantKind;
import dev.belfry.protocol.WorkerId;
import dev.belfry.scheduler.engine.output.RunUrls;
import dev.belfry.scheduler.engine.output.TemplateValues;
import dev.belfry.scheduler.engine.state.Outbox;
import dev.belfry.scheduler.engine.state.TaskRun;
import java.time.Duration;
import java.util.Optional;

/** Gives a queued attempt to the one worker that may start it. */
public final class Grants {
  private final Outbox outbox;
  private final TaskMachine machine;
  private final Retries retries;
  private final Leases leases;
  private final RunUrls urls;

  public Grants(Outbox outbox, TaskMachine machine, Retries retries, Leases leases, RunUrls urls) {
    this.outbox = outbox;
    this.machine = machine;
    this.retries = retries;
    this.leases = leases;
    this.urls = urls;
  }

  public void grant(TaskRun task, WorkerId worker, long credit) {
    if (task.permit().isVoid()) {
      // Its DAG has just come back, and has yet to pick this task up.
      machine.backOff(task, leases.now(), Duration.ZERO, Cause.LOST, null);
      return;
    }
    machine.start(task, worker);
    task.attempt().noteCredit(credit);
    task.attempt().watchUntil(leases.renewedEnd());
    Optional<String> context = TemplateValues.forTask(task, urls.of(task.run()));
    if (context.isEmpty()) {
      retries.attemptFailed(
          task,
          leases.now(),
          Cause.NORMAL,
          "the outputs that this task reads are over the limit of 1 MB together");
      return;
    }
    Job job = task.spec().job();
    outbox.emit(
        new Grant(
            task.attempt().id(),
            worker,
            GrantKind.START,
            task.run().version().textOf(job.action()),
            context.get(),
            job.timeout() == null ? null : job.timeout().toMillis(),
            leases.length().toMillis(),
            task.attempt().progress(),
            task.run().createdAfter(),
            credit,
            task.rank(),
            task.attempt().waited(leases.now()).toMillis()));
  }
}
