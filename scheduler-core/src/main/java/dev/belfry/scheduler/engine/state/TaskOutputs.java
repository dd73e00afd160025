package dev.belfry.scheduler.engine.state;

import java.util.Map;

/** What a task has written for later tasks to read. */
public final class TaskOutputs {
  private final TaskRun task;

  TaskOutputs(TaskRun task) {
    this.task = task;
  }

  /** With their secrets masked. */
  public Map<String, String> masked() {
    return task.peek().getOutputs();
  }

  /** Those that hold a secret, whole and encrypted. */
  public Map<String, String> sealed() {
    return task.peek().getSealed();
  }

  public void replace(Map<String, String> masked, Map<String, String> sealed) {
    task.row().setOutputs(masked);
    task.row().setSealed(sealed);
  }
}
