package dev.belfry.scheduler.engine;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.belfry.events.Cause;
import dev.belfry.events.TaskState;
import dev.belfry.model.Hook;
import dev.belfry.model.Task;
import dev.belfry.model.text.Durations;
import dev.belfry.protocol.Ticket;
import dev.belfry.protocol.Watch;
import dev.belfry.protocol.WatchAnswer;
import dev.belfry.protocol.WatchState;
import dev.belfry.state.Condition;
import dev.belfry.state.TimerKind;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The waiting side of {@code wait_for}: asks other DAGs once a task is otherwise ready, and acts on
 * their answers.
 */
final class Waits {
  private final Step step;

  Waits(Step step) {
    this.step = step;
  }

  boolean areMet(TaskRun task) {
    List<Task.WaitFor> wanted = task.spec().order().waitFor();
    if (wanted.isEmpty()) {
      return true;
    }
    if (task.row().getConditions().isEmpty()) {
      task.row()
          .setConditions(
              wanted.stream().map(any -> new Condition(step.nextNumber(), null)).toList());
      task.addTo(TaskSet.WATCHING);
      IntStream.range(0, wanted.size()).forEach(index -> send(task, index, false));
    }
    return !task.isIn(TaskSet.WATCHING);
  }

  void answered(WatchAnswer answer) {
    Ticket ticket = answer.getTicket();
    step.runs
        .withId(ticket.getRunId())
        .flatMap(run -> run.task(ticket.getTaskId()))
        .ifPresent(
            task -> {
              List<Condition> conditions = task.peek().getConditions();
              IntStream.range(0, conditions.size())
                  .filter(index -> conditions.get(index).getTicket() == ticket.getNumber())
                  .findFirst()
                  .ifPresent(index -> answered(task, index, answer));
            });
  }

  private void answered(TaskRun task, int index, WatchAnswer answer) {
    task.row().getConditions().get(index).setAnswer(answer);
    Run run = task.run();
    if (answer.getState() == WatchState.SKIPPED) {
      step.tasks.end(task, TaskState.SKIPPED, Cause.NORMAL, null);
    } else if (answer.getState() == WatchState.FAILED
        && task.spec().order().waitFor().get(index).failIfFailed()) {
      fail(task, Cause.NORMAL, answer.getReason());
    } else {
      step.timers.cancel(task.timers(), TimerKind.WAIT_TIMEOUT);
      firstToTimeOut(task)
          .ifPresent(
              first ->
                  step.timers.set(
                      task.timers(),
                      TimerKind.WAIT_TIMEOUT,
                      run.startDate().plus(timeoutOf(task, first))));
      if (task.row().getConditions().stream().allMatch(Waits::isMet)) {
        task.removeFrom(TaskSet.WATCHING);
        task.addTo(TaskSet.UNREVIEWED);
        run.set(TaskSet.UNREVIEWED).or(run.set(TaskSet.GATED));
      }
      step.touch(run);
    }
  }

  void timeOut(TaskRun task) {
    firstToTimeOut(task)
        .ifPresent(
            index ->
                fail(
                    task,
                    Cause.TIMEOUT,
                    "gave up after "
                        + Durations.format(timeoutOf(task, index))
                        + ": "
                        + requireNonNull(task.row().getConditions().get(index).getAnswer())
                            .getReason()));
  }

  void withdraw(TaskRun task) {
    List<Condition> conditions = task.peek().getConditions();
    if (!conditions.isEmpty()) {
      IntStream.range(0, conditions.size())
          .filter(index -> !isMet(conditions.get(index)))
          .forEach(index -> send(task, index, true));
      task.row().setConditions(List.of());
      task.removeFrom(TaskSet.WATCHING);
      step.timers.cancel(task.timers(), TimerKind.WAIT_TIMEOUT);
    }
  }

  static boolean isMet(Condition condition) {
    return condition.getAnswer() != null && condition.getAnswer().getState() == WatchState.MET;
  }

  private void fail(TaskRun task, Cause cause, String error) {
    task.row().setError(error);
    step.tasks.end(task, TaskState.FAILED, cause, Hook.FAILURE);
  }

  /** A condition cannot time out before its first answer, which may be that it holds. */
  private static Optional<Integer> firstToTimeOut(TaskRun task) {
    List<Condition> conditions = task.row().getConditions();
    return IntStream.range(0, conditions.size())
        .filter(index -> conditions.get(index).getAnswer() != null && !isMet(conditions.get(index)))
        .boxed()
        .min(comparing(index -> timeoutOf(task, index)));
  }

  private static Duration timeoutOf(TaskRun task, int index) {
    return task.spec().order().waitFor().get(index).timeout();
  }

  private void send(TaskRun task, int index, boolean withdrawn) {
    Task.WaitFor wanted = task.spec().order().waitFor().get(index);
    var ticket =
        new Ticket(
            step.dagId,
            task.run().id(),
            task.id(),
            task.row().getConditions().get(index).getTicket());
    step.send(
        wanted.dag(),
        new Watch(
            ticket,
            task.run().row.getLogicalDate().plus(wanted.offset()),
            wanted.allSince() == null ? 0L : wanted.allSince().toMillis(),
            wanted.task(),
            wanted.failIfFailed(),
            withdrawn));
  }
}
