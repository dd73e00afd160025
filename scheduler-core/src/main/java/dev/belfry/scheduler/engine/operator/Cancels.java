package dev.belfry.scheduler.engine.operator;

import dev.belfry.events.Cause;
import dev.belfry.events.RunState;
import dev.belfry.scheduler.engine.run.RunMachine;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.TaskFlag;
import dev.belfry.scheduler.engine.state.TaskRun;
import dev.belfry.schemas.AvroJson;
import dev.belfry.text.Spelling;
import java.util.BitSet;
import java.util.List;

/** The command {@code cancel}. */
public final class Cancels {
  private final RunMachine machine;

  public Cancels(RunMachine machine) {
    this.machine = machine;
  }

  Answer cancel(Run run) {
    if (run.hasEnded()) {
      return Answer.unchanged(run.id() + " has already ended as " + AvroJson.word(run.state()))
          .about(run);
    }
    if (run.isStopping()) {
      return Answer.unchanged(
              run.id()
                  + " is already stopping"
                  + (run.isChanging() ? "" : "; only its teardown is left"))
          .about(run);
    }
    BitSet unfinished = run.tasks().unfinished();
    unfinished.or(run.tasks().indexes(TaskFlag.TO_RESET));
    List<String> stopped =
        run.tasks().among(unfinished).stream()
            .filter(task -> !task.isTeardown())
            .map(TaskRun::id)
            .toList();
    String standing = Targets.standingOf(run);
    machine.stop(run, RunState.CANCELLED, Cause.OPERATOR);
    return Answer.applied(
            "cancelled",
            "cancel",
            run.id() + " with " + Spelling.count(stopped.size(), "unfinished task"))
        .with(stopped)
        .about(run)
        .restingOn(standing);
  }
}
