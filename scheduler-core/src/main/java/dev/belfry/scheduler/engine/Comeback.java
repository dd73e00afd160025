package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNull;

import dev.belfry.events.Cause;
import dev.belfry.events.DagChange;
import dev.belfry.events.TaskState;
import dev.belfry.schemas.Wrappers;
import dev.belfry.state.HeldRow;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.avro.specific.SpecificRecord;

/**
 * Lets a DAG that was set aside go on. If what was wrong still is, the step fails and nothing has
 * changed.
 */
record Comeback(Step step) {
  /**
   * @param receiver applies a message that was held
   */
  void run(Consumer<Input.Message> receiver) {
    step.versions.stored().forEach(step.versions::get);
    step.dag.setSetAside(null);
    step.dag.setSuspendedUntil(null);
    step.catchUp();
    step.publishing.announce(
        step.dag.getPaused() ? DagChange.PAUSED : DagChange.RESUMED, List.of());
    step.stops.all().forEach(step.stops::heard);
    for (Run run : step.runs.running()) {
      run.tasks(run.union(List.of(TaskSet.ACTIVE, TaskSet.ASKING_POOL, TaskSet.IN_POOL_LINE)))
          .forEach(this::pickUp);
      step.touch(run);
    }
    step.table
        .under(Keys.HELD, Integer.MAX_VALUE, HeldRow.class)
        .forEach(
            (key, held) -> {
              step.table.delete(key);
              SpecificRecord wrapper =
                  held.getReport() != null ? held.getReport() : requireNonNull(held.getEnvelope());
              Optional.ofNullable(Wrappers.bodyOf(wrapper))
                  .ifPresent(body -> receiver.accept(new Input.Message(body, held.getSentAt())));
            });
  }

  /** Heartbeats went unread meanwhile, and the pools have had their slots back. */
  private void pickUp(TaskRun task) {
    if (task.state() == TaskState.RUNNING) {
      step.patrol.checkAt(task, step.now.plus(step.engine.settings.workerTimeout()));
    } else if (task.state() != TaskState.QUEUED) {
      step.poolTickets.release(task);
      task.addTo(TaskSet.READY);
    } else if (task.peek().getPoolTicket() != null) {
      step.tasks.tryAgain(task, step.now, Duration.ZERO, Cause.LOST, null);
    } else {
      step.patrol.checkAt(task, step.now);
    }
  }
}
