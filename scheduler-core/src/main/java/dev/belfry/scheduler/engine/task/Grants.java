package dev.belfry.scheduler.engine.task;

import dev.belfry.events.Cause;
import dev.belfry.events.TaskState;
import dev.belfry.model.Job;
import dev.belfry.protocol.Claim;
import dev.belfry.protocol.Grant;
import dev.belfry.protocol.GrantKind;
import dev.belfry.scheduler.engine.output.RunUrls;
import dev.belfry.scheduler.engine.output.TemplateValues;
import dev.belfry.scheduler.engine.state.Outbox;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.TaskRun;
import java.util.Optional;

/** Answers claims. Several workers may claim one attempt, and only the first is granted it. */
public final class Grants {
  private final Runs runs;
  private final Outbox outbox;
  private final TaskMachine machine;
  private final Retries retries;
  private final Leases leases;
  private final RunUrls urls;

  public Grants(
      Runs runs, Outbox outbox, TaskMachine machine, Retries retries, Leases leases, RunUrls urls) {
    this.runs = runs;
    this.outbox = outbox;
    this.machine = machine;
    this.retries = retries;
    this.leases = leases;
    this.urls = urls;
  }

  public void claim(Claim claim) {
    runs.taskAt(claim.getAttempt())
        .filter(task -> task.state() == TaskState.QUEUED)
        .ifPresentOrElse(task -> grant(task, claim), () -> refuse(claim));
  }

  private void grant(TaskRun task, Claim claim) {
    machine.start(task, claim.getWorker());
    task.attempt().watchUntil(leases.renewedEnd());
    Optional<String> context = TemplateValues.forTask(task, urls.of(task.run()));
    if (context.isEmpty()) {
      refuse(claim);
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
            claim.getAttempt(),
            claim.getWorker(),
            GrantKind.START,
            task.run().version().textOf(job.action()),
            context.get(),
            job.timeout() == null ? null : job.timeout().toMillis(),
            leases.length().toMillis(),
            task.attempt().progress(),
            task.run().createdAfter()));
  }

  private void refuse(Claim claim) {
    outbox.tell(claim.getWorker(), GrantKind.REFUSE, claim.getAttempt());
  }
}
