package dev.belfry.scheduler.engine;

import dev.belfry.events.Cause;
import dev.belfry.events.RunState;
import dev.belfry.events.TaskState;
import dev.belfry.model.Hook;
import dev.belfry.schemas.AvroJson;
import dev.belfry.text.Spelling;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** An operator's word on how a task or a run ended. */
record Marks(Step step) {
  Answer mark(Run run, List<String> taskIds, boolean success) {
    String standing = run.standing() + run.outcomesOf(taskIds);
    if (taskIds.isEmpty()) {
      return markRun(run, success ? RunState.SUCCESS : RunState.FAILED)
          .about(run)
          .restingOn(standing);
    }
    Answer answer = markTasks(run, taskIds, success ? TaskState.SUCCESS : TaskState.FAILED);
    return answer.about(run).restingOn(standing, answer.message(), answer.details());
  }

  private Answer markRun(Run run, RunState state) {
    if (run.is(state) || (!run.hasEnded() && run.row.getVerdict() == state)) {
      return Answer.unchanged(
          run.id()
              + (run.hasEnded() ? " has already ended as " : " is already marked ")
              + AvroJson.word(state));
    }
    step.reruns.disturb(run);
    List<String> marked = new ArrayList<>();
    List<String> givenUp = new ArrayList<>();
    step.setups.runStopping(run);
    if (state == RunState.SUCCESS && !run.row.getShrunk()) {
      for (TaskRun task : run.tasks(run.all())) {
        if (!task.isDone() && (task.hasEnded() || !task.isTeardown())) {
          if (task.isTeardown()) {
            givenUp.add(task.id());
          }
          task.row().setError(null);
          step.tasks.end(task, TaskState.SUCCESS, Cause.OPERATOR, null);
          marked.add(task.id());
        }
      }
    }
    if (run.hasEnded()) {
      step.lifecycle.overrule(run, state);
    } else {
      step.lifecycle.stop(run, state, Cause.OPERATOR);
    }
    return Answer.applied(
            "marked",
            "mark",
            run.id()
                + " "
                + AvroJson.word(state)
                + (givenUp.isEmpty()
                    ? ""
                    : "; the teardown "
                        + givenUp.get(0)
                        + " has not succeeded and is not run again, so what was set up may still be there"))
        .with(marked);
  }

  private Answer markTasks(Run run, List<String> taskIds, TaskState state) {
    if (run.row.getShrunk()) {
      step.reruns.requireOpenToChange(run);
    }
    var marked = new BitSet();
    taskIds.stream()
        .map(id -> run.task(Reruns.requireTask(run.graph(), id, run)))
        .filter(task -> task.state() != state)
        .forEach(task -> marked.set(task.index()));
    if (marked.isEmpty()) {
      return Answer.unchanged(String.join(", ", taskIds) + " is already " + AvroJson.word(state));
    }
    step.reruns.disturb(run);
    for (TaskRun task : run.tasks(marked)) {
      task.row().setError(state == TaskState.FAILED ? "marked failed" : null);
      step.tasks.end(
          task, state, Cause.OPERATOR, state == TaskState.SUCCESS ? Hook.SUCCESS : Hook.FAILURE);
    }
    boolean stopping = !run.hasEnded() && run.row.getVerdict() != null;
    BitSet released =
        state == TaskState.SUCCESS && !stopping
            ? step.setups.widen(
                run, run.graph().descendants(marked, run.set(TaskSet.UPSTREAM_FAILED)::get))
            : new BitSet();
    released.andNot(marked);
    if (!released.isEmpty()) {
      step.reruns.reset(run, released);
    } else if (run.hasEnded()) {
      RunState outcome = run.unsuccessful().isEmpty() ? RunState.SUCCESS : RunState.FAILED;
      if (!run.is(outcome) && !(run.is(RunState.CANCELLED) && outcome == RunState.FAILED)) {
        step.lifecycle.overrule(run, outcome);
      }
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
        .with(run.tasks(released).stream().map(TaskRun::id).toList());
  }
}
