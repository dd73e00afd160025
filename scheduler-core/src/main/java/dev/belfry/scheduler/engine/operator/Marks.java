package dev.belfry.scheduler.engine.operator;

import dev.belfry.events.Cause;
import dev.belfry.events.RunState;
import dev.belfry.events.TaskState;
import dev.belfry.model.Hook;
import dev.belfry.scheduler.engine.run.Reruns;
import dev.belfry.scheduler.engine.run.RunMachine;
import dev.belfry.scheduler.engine.state.PhaseSet;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.scheduler.engine.task.Setups;
import dev.belfry.scheduler.engine.task.TaskMachine;
import dev.belfry.schemas.AvroJson;
import dev.belfry.text.Spelling;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** The command {@code mark}: an operator's word on how a task or a run ended. */
public final class Marks {
  private final Targets targets;
  private final TaskMachine tasks;
  private final RunMachine runs;
  private final Reruns reruns;

  public Marks(Targets targets, TaskMachine tasks, RunMachine runs, Reruns reruns) {
    this.targets = targets;
    this.tasks = tasks;
    this.runs = runs;
    this.reruns = reruns;
  }

  Answer mark(Run run, List<String> taskIds, boolean success) {
    Optional<Answer> tooSoon = Targets.refusalIfChanging(run);
    if (tooSoon.isPresent()) {
      return tooSoon.get();
    }
    String standing = Targets.standingOf(run, taskIds);
    if (taskIds.isEmpty()) {
      return markRun(run, success ? RunState.SUCCESS : RunState.FAILED)
          .about(run)
          .restingOn(standing);
    }
    Optional<Answer> refusal =
        targets
            .refusalIfArchived(run)
            .or(
                () ->
                    taskIds.stream()
                        .flatMap(id -> Targets.refusalIfMissing(run, run.version(), id).stream())
                        .findFirst());
    if (refusal.isPresent()) {
      return refusal.get();
    }
    Answer answer = markTasks(run, taskIds, success ? TaskState.SUCCESS : TaskState.FAILED);
    return answer.about(run).restingOn(standing, answer.message(), answer.details());
  }

  private Answer markRun(Run run, RunState state) {
    if (run.is(state) || (!run.hasEnded() && run.verdict() == state)) {
      return Answer.unchanged(
          run.id()
              + (run.hasEnded() ? " has already ended as " : " is already marked ")
              + AvroJson.word(state));
    }
    reruns.disturb(run);
    Setups.expectNoRepeat(run);
    BitSet toMark = state == RunState.SUCCESS && !run.isArchived() ? notDone(run) : new BitSet();
    List<TaskRun> marked = run.tasks().among(toMark);
    if (state == RunState.SUCCESS) {
      runs.markSuccessful(run, toMark);
    } else if (run.hasEnded()) {
      runs.overrule(run, state);
    } else {
      runs.stop(run, state, Cause.OPERATOR);
    }
    String warning =
        marked.stream()
            .filter(TaskRun::isTeardown)
            .findFirst()
            .map(
                teardown ->
                    "; the teardown "
                        + teardown.id()
                        + " has not succeeded and is not run again, so what was set up may still be there")
            .orElse("");
    return Answer.applied("marked", "mark", run.id() + " " + AvroJson.word(state) + warning)
        .with(marked.stream().map(TaskRun::id).toList());
  }

  /** A teardown that has yet to end is left to run. */
  private static BitSet notDone(Run run) {
    BitSet tasks = run.tasks().unfinished();
    tasks.andNot(run.version().teardowns);
    tasks.or(run.tasks().unsuccessful());
    return tasks;
  }

  private Answer markTasks(Run run, List<String> taskIds, TaskState state) {
    BitSet marked =
        Targets.indexesOf(run, taskIds).stream()
            .filter(index -> run.tasks().at(index).state() != state)
            .collect(BitSet::new, BitSet::set, BitSet::or);
    if (marked.isEmpty()) {
      return Answer.unchanged(String.join(", ", taskIds) + " is already " + AvroJson.word(state));
    }
    boolean success = state == TaskState.SUCCESS;
    reruns.disturb(run);
    for (TaskRun task : run.tasks().among(marked)) {
      task.attempt().noteError(success ? null : "marked failed");
      tasks.overrule(task, state, Cause.OPERATOR, success ? Hook.SUCCESS : Hook.FAILURE);
    }
    BitSet released = success && !run.isStopping() ? releasedBy(run, marked) : new BitSet();
    if (!released.isEmpty()) {
      reruns.reset(run, released);
    } else if (run.hasEnded()) {
      followTasks(run);
    }
    return Answer.applied(
            "marked",
            "mark",
            String.join(", ", taskIds)
                + " "
                + AvroJson.word(state)
                + (released.isEmpty()
                    ? ""
                    : ", which releases " + Spelling.count(released.cardinality(), "task")))
        .with(run.tasks().among(released).stream().map(TaskRun::id).toList());
  }

  /** The tasks that did not run because of these, with the setups and teardowns that they need. */
  private static BitSet releasedBy(Run run, BitSet marked) {
    BitSet released =
        Setups.widen(
            run,
            run.graph().descendants(marked, run.tasks().indexes(PhaseSet.UPSTREAM_FAILED)::get));
    released.andNot(marked);
    return released;
  }

  /**
   * A cancelled run has tasks that did not succeed anyway, so it stays cancelled rather than
   * failed.
   */
  private void followTasks(Run run) {
    RunState outcome = run.tasks().unsuccessful().isEmpty() ? RunState.SUCCESS : RunState.FAILED;
    if (!run.is(outcome) && !(run.is(RunState.CANCELLED) && outcome == RunState.FAILED)) {
      runs.overrule(run, outcome);
    }
  }
}
