package dev.belfry.scheduler.engine.waits;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.belfry.events.Cause;
import dev.belfry.events.TaskState;
import dev.belfry.model.Hook;
import dev.belfry.model.Task;
import dev.belfry.model.text.Durations;
import dev.belfry.protocol.Awaited;
import dev.belfry.protocol.Ticket;
import dev.belfry.protocol.Wait;
import dev.belfry.protocol.Watch;
import dev.belfry.protocol.WatchAnswer;
import dev.belfry.protocol.WatchState;
import dev.belfry.scheduler.engine.state.Outbox;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.TaskFlag;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.state.TaskTimer;
import dev.belfry.scheduler.engine.task.TaskMachine;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The waiting side of {@code wait_for}. It sets a watch on each other DAG, and acts on the answers.
 */
public final class OutgoingWaits {
  private final Runs runs;
  private final Outbox outbox;
  private final TaskMachine machine;

  public OutgoingWaits(Runs runs, Outbox outbox, TaskMachine machine) {
    this.runs = runs;
    this.outbox = outbox;
    this.machine = machine;
  }

  /** Whether all are met. The first call for a task sets its watches. */
  boolean check(TaskRun task) {
    int wanted = task.spec().order().waitFor().size();
    if (wanted > 0 && task.watches().count() == 0) {
      task.watches().open(wanted);
      task.flag(TaskFlag.WATCHING);
      unmet(task).forEach(index -> send(task, index, false));
    }
    return !task.isIn(TaskFlag.WATCHING);
  }

  static List<Wait> explain(TaskRun task) {
    return answeredAndUnmet(task)
        .mapToObj(
            index -> {
              WatchAnswer answer = requireNonNull(task.watches().answer(index));
              Task.WaitFor other = entry(task, index);
              return new Wait(
                  task.id(),
                  answer.getReason(),
                  answer.getRemedy(),
                  answer.getState() == WatchState.FAILED || answer.getRemedy() != null,
                  new Awaited(other.dag(), answer.getRunId(), other.task(), null, null, 0L));
            })
        .toList();
  }

  void withdraw(TaskRun task) {
    if (task.watches().count() > 0) {
      unmet(task).forEach(index -> send(task, index, true));
      task.watches().close();
    }
  }

  /** An answer to a watch that has been withdrawn since, or is about to be, is dropped. */
  public void receive(WatchAnswer answer) {
    Ticket ticket = answer.getTicket();
    runs.task(ticket.getRunId(), ticket.getTaskId())
        .filter(task -> !task.awaitsChange())
        .ifPresent(
            task ->
                IntStream.range(0, task.watches().count())
                    .filter(index -> task.watches().ticket(index).getNumber() == ticket.getNumber())
                    .findFirst()
                    .ifPresent(index -> receive(task, index, answer)));
  }

  private void receive(TaskRun task, int index, WatchAnswer answer) {
    if (answer.getState() == WatchState.TIMED_OUT) {
      firstToTimeOut(task).filter(first -> first == index).ifPresent(first -> giveUp(task, first));
      return;
    }
    task.watches().noteAnswer(index, answer);
    if (answer.getState() == WatchState.SKIPPED) {
      machine.overrule(task, TaskState.SKIPPED, Cause.NORMAL, null);
    } else if (answer.getState() == WatchState.FAILED && entry(task, index).failIfFailed()) {
      fail(task, Cause.NORMAL, answer.getReason());
    } else {
      goOnWaiting(task);
    }
  }

  private static void goOnWaiting(TaskRun task) {
    Run run = task.run();
    task.timers().cancel(TaskTimer.WAIT_TIMEOUT);
    firstToTimeOut(task)
        .map(first -> run.startDate().plus(entry(task, first).timeout()))
        .ifPresent(due -> task.timers().set(TaskTimer.WAIT_TIMEOUT, due));
    if (unmet(task).findAny().isEmpty()) {
      task.unflag(TaskFlag.WATCHING);
      task.flag(TaskFlag.UNREVIEWED);
      run.tasks().reviewAllIn(TaskFlag.GATED);
    }
    run.noteChange();
  }

  /**
   * Timers do not wait for the inbox, where an answer may be. So this only sends word through it.
   */
  public void timeOut(TaskRun task) {
    firstToTimeOut(task)
        .map(
            index ->
                new WatchAnswer(task.watches().ticket(index), WatchState.TIMED_OUT, "", null, null))
        .ifPresent(word -> outbox.send(task.run().dagId(), word));
  }

  private void giveUp(TaskRun task, int index) {
    fail(
        task,
        Cause.TIMEOUT,
        "gave up after "
            + Durations.format(entry(task, index).timeout())
            + ": "
            + requireNonNull(task.watches().answer(index)).getReason());
  }

  private void fail(TaskRun task, Cause cause, String error) {
    task.attempt().noteError(error);
    machine.overrule(task, TaskState.FAILED, cause, Hook.FAILURE);
  }

  /** A watch's first answer may be that it is met, so it cannot time out before that. */
  private static Optional<Integer> firstToTimeOut(TaskRun task) {
    return answeredAndUnmet(task).boxed().min(comparing(index -> entry(task, index).timeout()));
  }

  private static IntStream unmet(TaskRun task) {
    return IntStream.range(0, task.watches().count())
        .filter(
            index -> {
              WatchAnswer answer = task.watches().answer(index);
              return answer == null || answer.getState() != WatchState.MET;
            });
  }

  private static IntStream answeredAndUnmet(TaskRun task) {
    return unmet(task).filter(index -> task.watches().answer(index) != null);
  }

  private static Task.WaitFor entry(TaskRun task, int index) {
    return task.spec().order().waitFor().get(index);
  }

  private void send(TaskRun task, int index, boolean withdrawn) {
    Task.WaitFor wanted = entry(task, index);
    outbox.send(
        wanted.dag(),
        new Watch(
            task.watches().ticket(index),
            task.run().logicalDate().plus(wanted.offset()),
            wanted.allSince() == null ? 0L : wanted.allSince().toMillis(),
            wanted.task(),
            wanted.failIfFailed(),
            withdrawn));
  }
}
