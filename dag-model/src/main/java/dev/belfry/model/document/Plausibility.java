package dev.belfry.model.document;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.model.Dag;
import dev.belfry.model.Plugins;
import dev.belfry.model.ScheduleSpec;
import dev.belfry.model.Task;
import dev.belfry.model.text.Field;
import dev.belfry.model.text.Scalars;
import dev.belfry.model.timetable.PlannedSlot;
import dev.belfry.model.timetable.Schedule;
import dev.belfry.model.timetable.TimetableFault;
import dev.belfry.schemas.BelfryException;
import java.time.Duration;
import java.time.Instant;

/** Checks that the keys of a DAG, each valid alone, make sense together. */
record Plausibility(Field root, Dag dag, DagReader.Surroundings surroundings) {
  private static final String NO_SLOTS = "it applies to slots, and this DAG has no timetable";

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
    if (root.get("schedule").get("after").isWritten()) {
      checkFollower();
    } else if (timetable == null) {
      checkManual();
    }
    checkWaitsOnItself();
    checkSlaCanBeMissed();
    new CallbackChecks(root, dag).check();
    if (timetable != null && root.problems().errorCount() == 0) {
      checkFires(timetable);
    }
  }

  /** Its runs are made from successes, not from slots. Only its dates bound them. */
  private void checkFollower() {
    checkCatchup(
        "a DAG with after gets one run for all the successes that it missed",
        "remove it, or give the DAG a timetable and wait_for");
    if (dag.scheduling().maxLateness() != null) {
      root.get("max_lateness")
          .error(
              "it applies to slots, so a DAG with after would run however late it is",
              "remove it, or give the DAG a timetable and wait_for");
    }
  }

  private void checkManual() {
    Dag.Scheduling scheduling = dag.scheduling();
    checkCatchup("without a schedule there is nothing to catch up", "add a schedule, or remove it");
    if (scheduling.endDate() != null) {
      root.get("end_date")
          .error(
              "it bounds a schedule, so this DAG could still be triggered after it",
              "add a schedule, or remove it");
    }
    if (scheduling.startDate() != null) {
      root.get("start_date").warn("it bounds a schedule, and this DAG has none", null);
    }
    if (scheduling.maxLateness() != null) {
      root.get("max_lateness").warn(NO_SLOTS, null);
    }
    if (!scheduling.allowManual()) {
      root.get("allow_manual").warn("the DAG has no schedule either, so it can never run", null);
    }
  }

  private void checkCatchup(String whyNot, String hint) {
    Field catchup = root.get("catchup");
    catchup
        .as(Scalars::flag)
        .ifPresent(
            wanted -> {
              if (wanted) {
                catchup.error(whyNot, hint);
              } else {
                catchup.warn(NO_SLOTS, null);
              }
            });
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

  /** A teardown goes on after the timeout, and can still make the run late. */
  private void checkSlaCanBeMissed() {
    Duration sla = dag.timeliness().sla();
    Duration timeout = dag.timeliness().timeout();
    if (sla != null
        && timeout != null
        && timeout.compareTo(sla) < 0
        && dag.tasks().stream().allMatch(task -> task.order().teardownOf() == null)) {
      root.get("sla")
          .warn(
              "it can never be missed, because dagrun_timeout ends the run first",
              "shorten it, or use deadline, which a failed run misses too");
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
