package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNull;

import dev.belfry.events.TaskState;
import dev.belfry.model.Job;
import dev.belfry.model.TaskGraph;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.GrantKind;
import dev.belfry.protocol.Ticket;
import dev.belfry.protocol.WorkerId;
import dev.belfry.state.StopRow;
import dev.belfry.state.TaskRow;
import dev.belfry.state.TimerKind;
import java.time.Instant;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;

/**
 * Attempts that have been told to stop, and may still be running. Each keeps its pool's slot and
 * holds back what must not run beside it, until its worker confirms or its lease has run out.
 */
record Stops(Step step) {
  void begin(TaskRun task) {
    if (task.state() == TaskState.RUNNING) {
      step.attempts.tell(
          step.attempts.idOf(task), requireNonNull(task.row().getWorker()), GrantKind.STOP);
      add(task, requireNonNull(task.row().getCheckAt()));
    }
  }

  /** Rows of format 0 note a stop on its task, and not when its worker was last heard. */
  void adopt(Run run) {
    for (TaskRun task : run.tasks(run.set(TaskSet.STOPPING))) {
      if (task.peek().getStopping()) {
        task.row().setStopping(false);
        add(
            task,
            requireNonNull(task.row().getCheckAt()).plus(step.engine.settings.workerTimeout()));
      }
    }
  }

  private void add(TaskRun task, Instant leaseEnd) {
    TaskRow row = task.row();
    var stop =
        new StopRow(
            task.run().key(),
            step.attempts.idOf(task),
            requireNonNull(row.getWorker()),
            PoolTickets.poolOf(task),
            row.getPoolTicket(),
            new HashMap<>());
    row.setPoolTicket(null);
    task.addTo(TaskSet.STOPPING);
    step.table.put(keyOf(stop), stop);
    step.dag.setStops(step.dag.getStops() + 1);
    endBy(stop, leaseEnd);
  }

  Optional<StopRow> of(Run run, String taskId) {
    return step.dag.getStops() == 0
        ? Optional.empty()
        : Optional.ofNullable(step.table.get(Keys.stop(run.key(), taskId), StopRow.class));
  }

  Optional<StopRow> of(AttemptId attempt, WorkerId worker) {
    return step.dag.getStops() == 0
        ? Optional.empty()
        : step.runs
            .withId(attempt.getRunId())
            .flatMap(run -> of(run, attempt.getTaskId()))
            .filter(stop -> stop.getAttempt().equals(attempt) && stop.getWorker().equals(worker));
  }

  boolean anyIn(Run run) {
    return step.dag.getStops() > 0
        && !step.table.under(Keys.stop(run.key(), ""), 1, StopRow.class).isEmpty();
  }

  Collection<StopRow> all() {
    return step.dag.getStops() == 0
        ? List.of()
        : step.table.under(Keys.STOPS, step.dag.getStops(), StopRow.class).values();
  }

  /** Its worker still lists it. */
  void heard(StopRow stop) {
    endBy(stop, step.now.plus(step.engine.settings.workerTimeout()));
  }

  void endBy(StopRow stop, Instant time) {
    step.timers.set(timersOf(stop), TimerKind.STOP, time);
  }

  void leaseEnded(String key) {
    StopRow stop = requireNonNull(step.table.get(key, StopRow.class));
    if (step.patrol.graceEnd().isAfter(step.now)) {
      endBy(stop, step.patrol.graceEnd());
    } else {
      end(stop);
    }
  }

  /** Returns its task, unless a new version has dropped that. */
  Optional<TaskRun> end(StopRow stop) {
    step.timers.cancel(timersOf(stop), TimerKind.STOP);
    step.table.delete(keyOf(stop));
    step.dag.setStops(step.dag.getStops() - 1);
    releaseSlot(stop);
    Run run = step.runs.get(stop.getRunKey());
    step.touch(run);
    Optional<TaskRun> task = run.task(stop.getAttempt().getTaskId());
    task.ifPresent(found -> found.removeFrom(TaskSet.STOPPING));
    return task;
  }

  void releaseSlot(StopRow stop) {
    if (stop.getPoolTicket() != null) {
      AttemptId attempt = stop.getAttempt();
      step.poolTickets.release(
          requireNonNull(stop.getPool()),
          new Ticket(step.dagId, attempt.getRunId(), attempt.getTaskId(), stop.getPoolTicket()));
      stop.setPoolTicket(null);
    }
  }

  /**
   * A task whose stop this one waits for: itself, one whose outputs it reads, or one that shares a
   * setup's work with it.
   */
  Optional<TaskRun> awaitedBy(TaskRun task) {
    Run run = task.run();
    if (run.set(TaskSet.STOPPING).isEmpty()) {
      return Optional.empty();
    }
    TaskGraph graph = run.graph();
    List<String> reads = task.spec().job().reads();
    BitSet awaited =
        task.isTeardown() || reads.contains(Job.ALL_OUTPUTS)
            ? graph.ancestors(task.index())
            : new BitSet();
    awaited.set(task.index());
    reads.stream().mapToInt(graph::indexOf).filter(index -> index >= 0).forEach(awaited::set);
    for (TaskGraph.Bracket bracket : graph.brackets()) {
      if (bracket.setup() == task.index()) {
        awaited.or(bracket.between());
      }
      if (bracket.setup() == task.index() || bracket.between().get(task.index())) {
        awaited.set(bracket.teardown());
      }
    }
    awaited.and(run.set(TaskSet.STOPPING));
    return awaited.stream().mapToObj(run::task).findFirst();
  }

  static Timers.Owner timersOf(StopRow stop) {
    return new Timers.Owner(stop.getTimers(), "", keyOf(stop));
  }

  private static String keyOf(StopRow stop) {
    return Keys.stop(stop.getRunKey(), stop.getAttempt().getTaskId());
  }
}
