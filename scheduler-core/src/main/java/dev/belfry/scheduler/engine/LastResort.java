package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNull;

import dev.belfry.commands.Command;
import dev.belfry.events.DagChange;
import dev.belfry.events.TaskState;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.AttemptResult;
import dev.belfry.protocol.Claim;
import dev.belfry.protocol.DeliveryReport;
import dev.belfry.protocol.GrantKind;
import dev.belfry.protocol.Heartbeat;
import dev.belfry.protocol.PoolAnswer;
import dev.belfry.protocol.Publication;
import dev.belfry.schemas.BelfryException;
import dev.belfry.state.CommandRow;
import dev.belfry.state.DagRow;
import dev.belfry.state.RunRow;
import dev.belfry.state.TaskRow;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import org.apache.avro.specific.SpecificRecord;
import org.apache.commons.lang3.StringUtils;

/**
 * Sets aside a DAG whose steps cannot be taken, and answers for it meanwhile. It parses no version
 * and relies on no row, so it cannot fail for the reason that the step did.
 */
final class LastResort {
  private static final Duration RETRY = Duration.ofMinutes(1);

  private final Step step;

  LastResort(Step step) {
    this.step = step;
  }

  /**
   * A head that cannot be read gives way to one whose counters are beyond any that it can have had.
   * Only a repair brings that DAG back.
   */
  static Step open(Engine engine, Rows rows, String dagId, Moment moment) {
    try {
      return new Step(engine, rows, dagId, moment);
    } catch (Unreadable e) {
      var table = new Table(rows, engine.codec, dagId);
      DagRow head = Step.unknownDag(moment);
      head.setSequence(moment.now().toEpochMilli());
      head.setCounter(moment.now().toEpochMilli());
      head.setNewestSlotRun(null);
      table.put(Keys.HEAD, head);
      var step = new Step(engine, table, dagId, moment);
      head.setVersion(step.versions.stored().stream().max(Comparator.naturalOrder()).orElse(0));
      head.setFirstPublishedAt(step.now);
      new LastResort(step).announce(BelfryException.describe(e));
      return step;
    }
  }

  void setAside(String reason, boolean awaitsUpgrade) {
    if (step.dag.getSetAside() == null) {
      step.dag.setAwaitsUpgrade(awaitsUpgrade);
      announce(reason);
      step.dag.setSuspendedUntil(step.now.plus(RETRY));
    }
  }

  /**
   * @param reason why a publication could not be applied
   * @param suspect whether the fault may lie with the input itself
   */
  Outcome take(Input input, String reason, boolean suspect) {
    if (input instanceof Input.Message message) {
      receive(message, reason, suspect);
    } else if (step.dag.getSuspendedUntil() != null && !(input instanceof Input.WorkerJoined)) {
      step.dag.setSuspendedUntil(input instanceof Input.Refresh ? step.now : step.now.plus(RETRY));
    }
    return step.finish();
  }

  private void announce(String reason) {
    step.dag.setSetAside(StringUtils.abbreviate(reason, 1000));
    step.publishing.announce(DagChange.PAUSED, List.of(requireNonNull(step.dag.getSetAside())));
    for (String key : step.table.keysUnder(Keys.UNFINISHED)) {
      step.table
          .ifReadable(Keys.RUNS + key.substring(Keys.UNFINISHED.length()), RunRow.class)
          .ifPresent(this::freeIdleSlots);
    }
  }

  /** Other DAGs must not wait behind tasks that will not start. */
  private void freeIdleSlots(RunRow run) {
    String prefix = Keys.task(run.getKey(), "");
    for (String key : step.table.keysUnder(prefix)) {
      step.table
          .ifReadable(key, TaskRow.class)
          .filter(task -> task.getState() != TaskState.RUNNING)
          .ifPresent(
              task ->
                  step.poolTickets.release(run.getRunId(), key.substring(prefix.length()), task));
    }
  }

  private void receive(Input.Message message, String reason, boolean suspect) {
    SpecificRecord body = message.body();
    if (body instanceof Command command) {
      var refusal =
          Answer.refused(
              step.dagId
                  + " is set aside, because "
                  + step.dag.getSetAside()
                  + "; upgrade the scheduler, publish the DAG again, or delete it");
      answerOnce(command.getCommandId(), () -> step.commands.answer(command, refusal));
    } else if (body instanceof Publication publication) {
      step.events.dagChanged(
          DagChange.REJECTED, null, List.of(StringUtils.abbreviate(reason, 1000)));
      Optional.ofNullable(publication.getCommandId())
          .ifPresent(id -> answerOnce(id, () -> step.commands.answer(id, Answer.refused(reason))));
    } else if (body instanceof Claim claim) {
      step.attempts.tell(claim.getAttempt(), claim.getWorker(), GrantKind.REFUSE);
    } else if (!(body instanceof Heartbeat
        || body instanceof PoolAnswer
        || (body instanceof DeliveryReport report && CallbackRetries.isGarbage(report)))) {
      if (body instanceof AttemptResult result) {
        freeSlotOf(result);
      }
      step.held.hold(message, suspect);
    }
  }

  private void answerOnce(String commandId, Runnable answer) {
    Optional<CommandRow> first = step.table.ifReadable(Keys.command(commandId), CommandRow.class);
    first.ifPresentOrElse(row -> step.emit(row.getResult()), answer);
  }

  private void freeSlotOf(AttemptResult result) {
    AttemptId attempt = result.getAttempt();
    try {
      step.stops.of(attempt, result.getWorker()).ifPresent(step.stops::releaseSlot);
      step.runs
          .withId(attempt.getRunId())
          .flatMap(
              run ->
                  step.table.ifReadable(Keys.task(run.key(), attempt.getTaskId()), TaskRow.class))
          .filter(
              task ->
                  task.getAttempt() == attempt.getAttempt()
                      && Objects.equals(result.getWorker(), task.getWorker()))
          .ifPresent(
              task -> step.poolTickets.release(attempt.getRunId(), attempt.getTaskId(), task));
    } catch (Unreadable | NoSuchElementException e) {
      // The run is what is damaged. A repair frees the slot.
    }
  }
}
