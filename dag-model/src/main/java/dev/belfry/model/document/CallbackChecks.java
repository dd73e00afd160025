package dev.belfry.model.document;

import dev.belfry.model.Dag;
import dev.belfry.model.Hook;
import dev.belfry.model.Task;
import dev.belfry.model.text.Field;
import java.util.List;
import java.util.function.Predicate;

/** Warns of each callback that can never fire, which is the kind of fault that nobody notices. */
record CallbackChecks(Field root, Dag dag) {
  void check() {
    checkDag();
    checkTasks(Hook.SLA_MISS, CallbackChecks::isPromised, "an sla or deadline of its own");
    checkTasks(
        Hook.RETRY,
        task -> task.job().retry().retries() > 0 && task.poll() == null,
        "retries, and no poll");
  }

  private void checkDag() {
    Dag.Timeliness timeliness = dag.timeliness();
    if (timeliness.sla() == null && timeliness.deadline() == null) {
      warn(root, Hook.SLA_AT_RISK, "the DAG has no sla or deadline");
      List<Task> promised = dag.tasks().stream().filter(CallbackChecks::isPromised).toList();
      if (promised.isEmpty()) {
        warn(root, Hook.SLA_MISS, "there is no sla or deadline");
      } else if (promised.stream().allMatch(task -> task.hasCallback(Hook.SLA_MISS))) {
        warn(
            root,
            Hook.SLA_MISS,
            "only tasks have an sla or deadline, and each has its own callback");
      }
    }
    if (!timeliness.longRunning().enabled()) {
      warn(root, Hook.LONG_RUNNING, "long_running is off");
    }
    if (dag.scheduling().timetable() == null) {
      warn(root, Hook.SKIPPED_INTERVALS, "the DAG has no timetable, and so no slots to skip");
    }
  }

  /** One in {@code default_args} need only fire for some task. */
  private void checkTasks(Hook hook, Predicate<Task> canFire, String need) {
    String reason = "a task needs " + need;
    dag.tasks().stream()
        .filter(canFire.negate())
        .forEach(task -> warn(root.get("tasks").get(task.id()), hook, reason));
    if (dag.tasks().stream().noneMatch(canFire)) {
      warn(root.get("default_args"), hook, reason);
    }
  }

  private static boolean isPromised(Task task) {
    return task.sla() != null || task.deadline() != null;
  }

  private static void warn(Field holder, Hook hook, String reason) {
    Field callback = holder.get(hook.key());
    if (!callback.items().isEmpty()) {
      callback.warn("it can never fire, because " + reason, null);
    }
  }
}
