package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.events.RunState;
import dev.belfry.events.TimeRange;
import dev.belfry.model.Job;
import dev.belfry.model.Task;
import dev.belfry.protocol.Awaited;
import dev.belfry.protocol.Wait;
import dev.belfry.protocol.WatchAnswer;
import dev.belfry.protocol.WatchState;
import dev.belfry.schemas.AvroJson;
import dev.belfry.state.Condition;
import dev.belfry.state.StopRow;
import dev.belfry.state.TaskRow;
import dev.belfry.state.TimerKind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Puts waits into words, each with the command that would release it. */
record Reasons(Step step) {
  private static final int MAX_TASKS = 50;
  private static final int MAX_NAMED_UPSTREAM = 5;

  List<Wait> ofDag() {
    String resume = "belfry resume " + step.dagId;
    if (step.dag.getSetAside() != null) {
      return List.of(
          new Wait(
              null,
              "the scheduler has set it aside, because " + step.dag.getSetAside(),
              "upgrade the scheduler, or publish the DAG again",
              true,
              null));
    }
    if (step.dag.getFault() != null) {
      return List.of(
          new Wait(
              null, "the scheduler paused it, because " + step.dag.getFault(), resume, true, null));
    }
    if (step.dag.getPaused()) {
      return List.of(new Wait(null, "it is paused", resume, false, null));
    }
    TimeRange usedUp = step.dag.getUsedUp();
    if (usedUp != null && step.dag.getBackfills().isEmpty()) {
      return List.of(
          new Wait(
              null,
              "the clock has gone back, and its slots up to "
                  + usedUp.getEnd()
                  + " were run or skipped while the clock was ahead",
              "belfry backfill "
                  + step.dagId
                  + " --from "
                  + usedUp.getStart()
                  + " --to "
                  + usedUp.getEnd()
                  + " --reprocess all",
              true,
              null));
    }
    if (step.dag.getSlots().getWaitingForRoom()) {
      return List.of(
          forPlace("a slot has been due since " + step.dag.getSlots().getNextDue() + ", and "));
    }
    List<String> missing = step.followers.missing();
    return missing.isEmpty()
        ? List.of()
        : List.of(
            new Wait(
                null,
                "its next run follows a new success of " + String.join(", ", missing),
                null,
                false,
                new Awaited(missing.get(0), null, null, null, null)));
  }

  List<Wait> of(Run run) {
    if (run.row.getParked()) {
      return step.previousRuns.of(run).stream()
          .map(
              previous ->
                  new Wait(
                      null,
                      "its previous run "
                          + previous.id()
                          + " is "
                          + AvroJson.word(previous.row.getState()),
                      previous.hasEnded() ? repair(previous) : null,
                      previous.hasEnded(),
                      own(previous, null)))
          .toList();
    }
    if (run.is(RunState.QUEUED)) {
      return List.of(forPlace(""));
    }
    List<Wait> waits = new ArrayList<>();
    if (step.admission.hasGivenWay(run)) {
      waits.add(forPlace("it gave its place to another run, and "));
    }
    BitSet unusual =
        run.union(
            List.of(
                TaskSet.HELD_BY_PAST,
                TaskSet.GATED,
                TaskSet.WATCHING,
                TaskSet.IN_POOL_LINE,
                TaskSet.BEGUN));
    BitSet others = run.unfinished();
    others.andNot(unusual);
    IntStream.concat(unusual.stream(), others.stream())
        .limit(MAX_TASKS)
        .sorted()
        .forEach(index -> waits.addAll(of(run.task(index))));
    return waits;
  }

  private List<Wait> of(TaskRun task) {
    TaskRow row = task.peek();
    if (task.isIn(TaskSet.IN_POOL_LINE)) {
      return List.of(pool(task, row.getPoolSlots()));
    }
    if (task.isIn(TaskSet.READY)) {
      return List.of(ready(task));
    }
    return switch (row.getState()) {
      case RUNNING ->
          List.of(
              passing(
                  task,
                  "it has been running on "
                      + requireNonNull(row.getWorker()).getName()
                      + " since "
                      + row.getStartDate()));
      case UP_FOR_RETRY ->
          List.of(
              passing(
                  task,
                  "attempt "
                      + (row.getAttempt() + 1)
                      + " is due at "
                      + row.getTimers().get(TimerKind.RETRY.name())
                      + "; the last one ended with: "
                      + row.getError()));
      case QUEUED -> List.of(queued(task, row.getOffers()));
      default -> pending(task);
    };
  }

  private List<Wait> pending(TaskRun task) {
    List<Wait> waits = new ArrayList<>();
    if (task.isIn(TaskSet.HELD_BY_PAST)) {
      past(task, task).ifPresent(waits::add);
    }
    if (task.isIn(TaskSet.GATED)) {
      waits.add(passing(task, "it is a setup, and a task behind it would still have to wait"));
      task.run().graph().bracketsFrom(task.index()).stream()
          .flatMap(bracket -> task.run().tasks(bracket.between()).stream())
          .flatMap(behind -> past(task, behind).stream())
          .findFirst()
          .ifPresent(waits::add);
    }
    List<Condition> conditions = task.peek().getConditions();
    for (int index = 0; index < conditions.size(); index++) {
      WatchAnswer answer = conditions.get(index).getAnswer();
      if (answer != null && !Waits.isMet(conditions.get(index))) {
        Task.WaitFor other = task.spec().order().waitFor().get(index);
        waits.add(
            new Wait(
                task.id(),
                answer.getReason(),
                answer.getRemedy(),
                answer.getState() == WatchState.FAILED || answer.getRemedy() != null,
                new Awaited(other.dag(), answer.getRunId(), other.task(), null, null)));
      }
    }
    List<String> upstream =
        new Upstream(task)
            .awaited().stream()
                .mapToObj(task.run()::task)
                .limit(MAX_NAMED_UPSTREAM)
                .map(TaskRun::id)
                .toList();
    if (waits.isEmpty()) {
      waits.add(
          upstream.isEmpty()
              ? passing(task, "it is about to start")
              : new Wait(
                  task.id(),
                  "it comes after " + String.join(", ", upstream),
                  null,
                  false,
                  own(task.run(), upstream.get(0))));
    }
    return waits;
  }

  private Optional<Wait> past(TaskRun held, TaskRun task) {
    return step.previousRuns
        .blocker(task)
        .map(
            blocker -> {
              Optional<TaskRun> earlier = blocker.run().task(blocker.taskId());
              boolean ended = earlier.map(TaskRun::hasEnded).orElse(true);
              String state =
                  earlier
                      .filter(TaskRun::hasEnded)
                      .map(found -> "is " + AvroJson.word(found.state()))
                      .orElse(ended ? "did not succeed" : "has not ended");
              return new Wait(
                  held.id(),
                  blocker.taskId() + " " + state + " in the previous run " + blocker.run().id(),
                  ended ? repair(blocker.run()) : null,
                  ended,
                  own(blocker.run(), blocker.taskId()));
            });
  }

  private Wait ready(TaskRun task) {
    Run run = task.run();
    Optional<Wait> held =
        step.stops
            .awaitedBy(task)
            .flatMap(other -> step.stops.of(run, other.id()))
            .map(stop -> stopping(task, stop))
            .or(
                () ->
                    step.setups
                        .awaitedBy(task)
                        .map(
                            other ->
                                passing(
                                    task,
                                    (other.isTeardown() ? "the teardown " : "")
                                        + other.id()
                                        + " must end first")));
    if (held.isPresent()) {
      return held.get();
    }
    if (step.admission.hasGivenWay(run)) {
      return passing(task, "it is ready, but its run has given up its place");
    }
    if (step.flow.room(run) <= 0) {
      return passing(
          task,
          "it is ready, but the run has its max_active_tasks of "
              + run.version().dag.concurrency().maxActiveTasks()
              + " under way");
    }
    return passing(task, "it is behind other tasks of the pool " + task.spec().pool());
  }

  private static Wait stopping(TaskRun task, StopRow stop) {
    return passing(
        task,
        "attempt "
            + stop.getAttempt().getAttempt()
            + " of "
            + stop.getAttempt().getTaskId()
            + " was told to stop, and may be running until its worker "
            + stop.getWorker().getName()
            + " confirms or has been silent for worker.timeout");
  }

  private static Wait queued(TaskRun task, int offers) {
    String queue = task.spec().job().queue();
    String remedy =
        "belfry task-worker" + (queue.equals(Job.DEFAULT_QUEUE) ? "" : " --queue " + queue);
    var awaited = new Awaited(null, null, null, null, queue);
    return offers == 0
        ? new Wait(task.id(), "no worker has ever served the queue " + queue, remedy, true, awaited)
        : new Wait(
            task.id(),
            "no worker of the queue " + queue + " has taken it yet; they are all busy or gone",
            remedy,
            offers > 1,
            awaited);
  }

  private static Wait pool(TaskRun task, @Nullable Integer slots) {
    String pool = task.spec().pool();
    return new Wait(
        task.id(),
        slots == null
            ? "nobody has set the pool " + pool + ", so it has no slots yet"
            : "the pool " + pool + " has no free slot",
        "belfry pool " + pool + " " + (requireNonNullElse(slots, 0) + 1),
        slots == null || slots == 0,
        new Awaited(null, null, null, pool, null));
  }

  /** It leads to the DAG, whose running runs hold the places. */
  private Wait forPlace(String before) {
    return new Wait(
        null,
        before
            + "the DAG has its max_active_runs of "
            + step.versions.current().dag.concurrency().maxActiveRuns()
            + " under way",
        null,
        false,
        new Awaited(step.dagId, null, null, null, null));
  }

  private Awaited own(Run run, @Nullable String taskId) {
    return new Awaited(step.dagId, run.id(), taskId, null, null);
  }

  private String repair(Run run) {
    return run.row.getShrunk()
        ? "belfry mark " + step.dagId + " " + run.id() + " success"
        : "belfry clear " + step.dagId + " " + run.id();
  }

  private static Wait passing(TaskRun task, String reason) {
    return new Wait(task.id(), reason, null, false, null);
  }
}
