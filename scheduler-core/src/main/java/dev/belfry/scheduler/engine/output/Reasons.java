package dev.belfry.scheduler.engine.output;

import dev.belfry.protocol.Awaited;
import dev.belfry.protocol.Wait;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.TaskRun;
import org.jspecify.annotations.Nullable;

/** Builds the lines of {@code why}. */
public final class Reasons {
  private Reasons() {}

  /** A wait that will end by itself. */
  public static Wait passing(TaskRun task, String reason) {
    return new Wait(task.id(), reason, null, false, null);
  }

  public static Awaited onDag(String dagId) {
    return new Awaited(dagId, null, null, null, null, 0L);
  }

  public static Awaited onRun(Run run, @Nullable String taskId) {
    return new Awaited(run.dagId(), run.id(), taskId, null, null, 0L);
  }
}
