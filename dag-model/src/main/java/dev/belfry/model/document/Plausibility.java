package dev.belfry.model.document;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.model.Dag;
import dev.belfry.model.Hook;
import dev.belfry.model.Plugins;
import dev.belfry.model.ScheduleSpec;
import dev.belfry.model.Task;
import dev.belfry.model.text.Field;
import dev.belfry.model.timetable.PlannedSlot;
import dev.belfry.model.timetable.Schedule;
import dev.belfry.model.timetable.TimetableFault;
import dev.belfry.schemas.BelfryException;
import java.time.Duration;
import java.time.Instant;

/** Checks that the keys of a DAG, each valid alone, make sense together. */
record Plausibility(Field root, Dag dag, DagReader.Surroundings surroundings) {
  void check() {
    Dag.Scheduling scheduling = dag.scheduling();
    Instant start = scheduling.startDate();
    Instant end = scheduling.endDate();
    if (start != null && end != null && end.isBefore(start)) {
      root.get("end_date").error("it is before start_date", null);
    }
    if (scheduling.after().contains(dag.id())) {
      root.get("schedule").error("a DAG cannot run after itself", "use depends_on_previous_run");
    }
    ScheduleSpec timetable = scheduling.timetable();
    if (timetable != null || !scheduling.after().isEmpty()) {
      root.get("params").entries().stream()
          .filter(param -> !param.isSet())
          .forEach(
              param ->
                  param.error(
                      "null makes it required, but a scheduled run has nobody to give it",
                      "give it a default, or remove the schedule"));
    }
    if (timetable == null && scheduling.maxLateness() != null) {
      root.get("max_lateness").warn("it applies to slots, and this DAG has no timetable", null);
    }
    checkWaitsOnItself();
    checkCallbacksCanFire();
    if (timetable != null && root.problems().errorCount() == 0) {
      checkFires(timetable);
    }
  }

  private void checkWaitsOnItself() {
    for (Task task : dag.tasks()) {
      if (task.order().waitFor().stream()
          .anyMatch(wait -> wait.dag().equals(dag.id()) && !wait.offset().isNegative())) {
        root.get("tasks")
            .get(task.id())
            .error("it waits for its own run", "use upstream, or give wait_for a negative offset");
      }
    }
  }

  /** An alert that can never come is the kind of fault that nobody notices. */
  private void checkCallbacksCanFire() {
    Dag.Timeliness timeliness = dag.timeliness();
    boolean promised = timeliness.sla() != null || timeliness.deadline() != null;
    boolean taskPromised =
        dag.tasks().stream().anyMatch(task -> task.sla() != null || task.deadline() != null);
    warnUnless(promised || taskPromised, Hook.SLA_MISS, "there is no sla or deadline");
    warnUnless(promised, Hook.SLA_AT_RISK, "the DAG has no sla or deadline");
    warnUnless(timeliness.longRunning().enabled(), Hook.LONG_RUNNING, "long_running is off");
  }

  private void warnUnless(boolean canFire, Hook hook, String reason) {
    if (!canFire && dag.callbacks().containsKey(hook)) {
      root.get(hook.key()).warn("it can never fire, because " + reason, null);
    }
  }

  private void checkFires(ScheduleSpec timetable) {
    Field field = root.get("schedule");
    Plugins plugins = surroundings.plugins();
    if (plugins == null && ScheduleReader.usesPlugin(field)) {
      return;
    }
    try {
      var schedule =
          new Schedule(
              timetable, dag.scheduling().zone(), requireNonNullElse(plugins, Plugins.NONE));
      if (PlannedSlot.datesAfter(schedule, dag.scheduling(), surroundings.now())
          .findFirst()
          .isPresent()) {
        return;
      }
      if (schedule.usesPlugin()
          || PlannedSlot.datesAfter(
                  schedule, dag.scheduling(), Instant.EPOCH.minus(Duration.ofDays(2)))
              .findFirst()
              .isPresent()) {
        field.warn("it has no slot left", null);
      } else {
        field.error(
            "it can never fire",
            "check that its days exist, and that start_date, end_date, holidays and interims leave some");
      }
    } catch (TimetableFault e) {
      field.error(BelfryException.describe(e), null);
    }
  }
}
