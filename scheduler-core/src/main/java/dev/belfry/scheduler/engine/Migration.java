package dev.belfry.scheduler.engine;

import java.util.List;

/** Brings the rows of an earlier release up to date, when their DAG first takes a step. */
record Migration(Step step) {
  static final int FORMAT = 1;

  void run() {
    if (step.dag.getFormat() >= FORMAT) {
      return;
    }
    step.dag.setFormat(FORMAT);
    step.runs.running().forEach(this::migrate);
    step.callbacks.expireOldLetters();
    if (step.dag.getVersion() > 0) {
      step.versions.stored().forEach(number -> step.definitions.versionStored(number, null));
      step.definitions.inForceChanged();
    }
    if (step.dag.getDeleted()) {
      step.forgetting.dagDeleted();
    }
  }

  private void migrate(Run run) {
    step.stops.adopt(run);
    for (TaskRun task :
        run.tasks(run.union(List.of(TaskSet.ACTIVE, TaskSet.ASKING_POOL, TaskSet.IN_POOL_LINE)))) {
      task.row().setPool(task.spec().pool());
    }
    step.touch(run);
  }
}
