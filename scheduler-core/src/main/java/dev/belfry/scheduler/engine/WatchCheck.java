package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.events.RunState;
import dev.belfry.events.RunType;
import dev.belfry.model.text.Times;
import dev.belfry.model.timetable.TimetableFault;
import dev.belfry.protocol.WatchAnswer;
import dev.belfry.protocol.WatchState;
import dev.belfry.schemas.AvroJson;
import dev.belfry.state.WatchRow;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out how one watch stands, from this DAG's slots and runs. */
record WatchCheck(Step step, WatchRow row) {
  private static final int SLOTS_PER_STEP = 2000;

  /** Empty if there are more slots to look at than one step may. */
  Optional<WatchAnswer> answer() {
    if (step.dag.getVersion() == 0) {
      return Optional.of(waiting("there is no DAG " + step.dagId, null));
    }
    try {
      return step.versions.current().hasTimetable()
          ? ofSlots(step.versions.current())
          : Optional.of(ofNewestRun());
    } catch (TimetableFault e) {
      return Optional.of(waiting(step.dagId + " is stopped: " + e.getMessage(), null));
    }
  }

  private WatchAnswer ofNewestRun() {
    Instant at = row.getWatch().getAt();
    Run newest = step.runs.newestBy(at).orElse(null);
    if (newest == null) {
      return waiting(
          step.dagId + " has no run by " + at,
          "belfry trigger " + step.dagId + " --logical-date " + at);
    }
    Instant date = newest.row.getLogicalDate();
    List<Run> earlier =
        row.getWatch().getSpanMs() == 0
            ? List.of()
            : step.runs.between(
                date.minusMillis(row.getWatch().getSpanMs() - 1), date, Integer.MAX_VALUE);
    return Stream.concat(earlier.stream(), Stream.of(newest))
        .map(this::ofRun)
        .reduce(met(), this::worse);
  }

  private Optional<WatchAnswer> ofSlots(Version version) {
    Instant at = Times.earlier(row.getWatch().getAt(), version.endDate());
    Instant newest = newestSlot(version, at).orElse(null);
    if (newest == null) {
      return Optional.of(met());
    }
    Instant from = newest.minusMillis(row.getWatch().getSpanMs());
    Instant after = Times.later(from, requireNonNullElse(row.getMetThrough(), from));
    WatchAnswer answer = met();
    for (int seen = 0; seen < SLOTS_PER_STEP; seen++) {
      Instant slot = version.schedule().next(after).filter(newest::isAfter).orElse(null);
      if (slot == null) {
        return Optional.of(worse(answer, ofSlot(version, newest)));
      }
      answer = worse(answer, ofSlot(version, slot));
      if (answer.getState() == WatchState.MET) {
        row.setMetThrough(slot);
      } else if (!row.getWatch().getFailFast() || answer.getState() != WatchState.WAITING) {
        return Optional.of(answer);
      }
      after = slot;
    }
    return answer.getState() == WatchState.MET ? Optional.empty() : Optional.of(answer);
  }

  /** Before an edit of the schedule, the slots that count are those that the old timetable ran. */
  private Optional<Instant> newestSlot(Version version, Instant at) {
    Optional<Instant> slot = version.schedule().atOrBefore(at);
    Optional<Instant> ran =
        step.runs
            .before(Keys.slotRun(at.plusMillis(1)))
            .filter(run -> run.row.getType() == RunType.SCHEDULED)
            .map(run -> run.row.getLogicalDate());
    boolean real =
        slot.filter(
                time ->
                    time.isAfter(step.slots.lowerBound(version))
                        || step.runs.ofSlot(time).isPresent()
                        || step.skips.covers(time)
                        || step.forgetting.covers(time))
            .isPresent();
    return ran.filter(time -> !real || time.isAfter(slot.orElseThrow())).or(() -> slot);
  }

  private WatchAnswer ofSlot(Version version, Instant slot) {
    Optional<Run> run = step.runs.ofSlot(slot);
    if (run.isPresent()) {
      return ofRun(run.get());
    }
    if (step.skips.covers(slot)) {
      return answer(
          WatchState.FAILED,
          step.dagId + " skipped its slot " + slot,
          "belfry backfill " + step.dagId + " --from " + slot + " --to " + slot);
    }
    if (step.forgetting.covers(slot)) {
      return answer(
          WatchState.FAILED,
          "it is no longer known how " + step.dagId + " ran its slot " + slot,
          "belfry backfill "
              + step.dagId
              + " --from "
              + slot
              + " --to "
              + slot
              + " --reprocess all");
    }
    if (!slot.isAfter(step.slots.lowerBound(version))) {
      return met();
    }
    return step.dag.getDeleted()
        ? waiting(step.dagId + " has been deleted", null)
        : waiting(
            step.dagId + " has no run yet for its slot " + slot,
            step.dag.getPaused() ? "belfry resume " + step.dagId : null);
  }

  private WatchAnswer ofRun(Run run) {
    WatchAnswer answer = judge(run);
    answer.setRunId(answer.getState() == WatchState.MET ? null : run.id());
    return answer;
  }

  private WatchAnswer judge(Run run) {
    String taskId = row.getWatch().getTaskId();
    String clear = "belfry clear " + step.dagId + " " + run.id();
    if (taskId == null || run.row.getShrunk()) {
      String name = step.dagId + " " + run.id();
      if (run.is(RunState.SUCCESS)) {
        return met();
      }
      return run.hasEnded()
          ? answer(
              WatchState.FAILED, name + " ended as " + AvroJson.word(run.row.getState()), clear)
          : waiting(name + " has not ended", null);
    }
    String name = "the task " + taskId + " of " + step.dagId + " " + run.id();
    TaskRun task = run.task(taskId).orElse(null);
    // A task that was added later has no past. One that never existed is a mistake, and must not
    // pass.
    if (task == null) {
      return step.versions.current().graph.indexOf(taskId) >= 0
          ? met()
          : answer(WatchState.FAILED, step.dagId + " has no task " + taskId, null);
    }
    if (task.isDone()) {
      return task.isIn(TaskSet.SKIPPED)
          ? answer(WatchState.SKIPPED, name + " was skipped", null)
          : met();
    }
    return task.hasEnded()
        ? answer(WatchState.FAILED, name + " ended as " + AvroJson.word(task.state()), clear)
        : waiting(name + " has not ended", null);
  }

  /** The earlier one stands, unless the later is a failure that ends the wait. */
  private WatchAnswer worse(WatchAnswer earlier, WatchAnswer later) {
    boolean endsWait =
        later.getState() == WatchState.FAILED
            && row.getWatch().getFailFast()
            && earlier.getState() == WatchState.WAITING;
    return earlier.getState() == WatchState.MET || endsWait ? later : earlier;
  }

  private WatchAnswer met() {
    return answer(WatchState.MET, "", null);
  }

  private WatchAnswer waiting(String reason, @Nullable String remedy) {
    return answer(WatchState.WAITING, reason, remedy);
  }

  private WatchAnswer answer(WatchState state, String reason, @Nullable String remedy) {
    return new WatchAnswer(row.getWatch().getTicket(), state, reason, remedy, null);
  }
}
