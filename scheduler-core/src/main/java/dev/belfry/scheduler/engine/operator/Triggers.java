package dev.belfry.scheduler.engine.operator;

import static java.util.Objects.requireNonNullElseGet;

import dev.belfry.commands.Command;
import dev.belfry.events.RunType;
import dev.belfry.model.Limits;
import dev.belfry.model.text.Times;
import dev.belfry.model.timetable.PlannedSlot;
import dev.belfry.scheduler.engine.run.RunMachine;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.RunIds;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.Version;
import dev.belfry.scheduler.engine.state.Versions;
import dev.belfry.schemas.Json;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The command {@code trigger}, which makes a manual run. */
public final class Triggers {
  private static final Pattern RUN_ID =
      Pattern.compile("(?!\\.\\.?$)[\\p{L}\\p{M}\\p{Nd}_.:+-]{1," + Limits.ID_LENGTH + "}");

  private final Instant now;
  private final DagState dag;
  private final Versions versions;
  private final Runs runs;
  private final RunMachine machine;

  public Triggers(Instant now, DagState dag, Versions versions, Runs runs, RunMachine machine) {
    this.now = now;
    this.dag = dag;
    this.versions = versions;
    this.runs = runs;
    this.machine = machine;
  }

  Answer trigger(Command command) {
    Version version = versions.current();
    if (!version.scheduling().allowManual()) {
      return Answer.refused(dag.id() + " has allow_manual: false", "use backfill or clear");
    }
    String date = command.getLogicalDate();
    Instant logicalDate = date == null ? now : Times.parse(date, version.scheduling().zone());
    String runId =
        requireNonNullElseGet(
            command.getRunId(),
            () ->
                date == null
                    ? runs.freeId(RunType.MANUAL, logicalDate)
                    : RunIds.of(RunType.MANUAL, logicalDate));
    Optional<Run> existing = runs.withId(runId);
    if (existing.isPresent()) {
      return Answer.unchanged(
              dag.id()
                  + " already has the run "
                  + runId
                  + (command.getRunId() == null ? "; for another, give it a run id" : ""))
          .about(existing.get());
    }
    if (!RUN_ID.matcher(runId).matches() || RunIds.isOfSlot(runId)) {
      return Answer.refused(
          "'" + runId + "' cannot be a manual run's id",
          "use up to 250 letters, digits and _ . : + -, not starting with scheduled__ or backfill__");
    }
    PlannedSlot slot = slotFor(version, logicalDate);
    Map<String, @Nullable Object> params = TriggerParams.read(version.dag, command);
    return answer(command, machine.create(RunType.MANUAL, runId, slot, params), params);
  }

  /** A manual run takes the data interval of the newest slot that is due by its logical date. */
  private PlannedSlot slotFor(Version version, Instant logicalDate) {
    PlannedSlot slot =
        Optional.of(version)
            .filter(Version::hasTimetable)
            .flatMap(timed -> timed.schedule().newestDueBy(logicalDate))
            .map(date -> PlannedSlot.of(version.schedule(), date))
            .orElse(new PlannedSlot(logicalDate, logicalDate, logicalDate, logicalDate, Map.of()));
    return new PlannedSlot(
        logicalDate, now, slot.intervalStart(), slot.intervalEnd(), slot.values());
  }

  /** A run that is named after the time of its trigger has no name yet in a preview. */
  private Answer answer(Command command, Run run, Map<String, @Nullable Object> params) {
    boolean isNamed = command.getRunId() != null || command.getLogicalDate() != null;
    Answer answer =
        Answer.inSentences(
                "triggered " + dag.id() + " as " + run.id(),
                "trigger "
                    + dag.id()
                    + (isNamed ? " as " + run.id() : " now")
                    + ", on version "
                    + dag.version())
            .restingOn(dag.version());
    if (command.getDryRun() || command.getPlan() != null) {
      answer =
          answer.with(
              params.entrySet().stream()
                  .map(param -> "params." + param.getKey() + " = " + Json.write(param.getValue()))
                  .toList());
    }
    return isNamed || answer.isBinding(command) ? answer.about(run) : answer;
  }
}
