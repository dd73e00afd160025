package dev.belfry.scheduler.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElseGet;

import dev.belfry.commands.Command;
import dev.belfry.events.RunType;
import dev.belfry.model.Dag;
import dev.belfry.model.Limits;
import dev.belfry.model.text.Scalars;
import dev.belfry.model.text.Times;
import dev.belfry.model.timetable.PlannedSlot;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Json;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Manual runs. */
record Triggers(Step step) {
  private static final Pattern RUN_ID =
      Pattern.compile("(?!\\.\\.?$)[\\p{L}\\p{M}\\p{Nd}_.:+-]{1," + Limits.ID_LENGTH + "}");

  Answer trigger(Command command) {
    Version version = step.versions.current();
    if (!version.scheduling().allowManual()) {
      throw new InvalidValue(step.dagId + " has allow_manual: false", "use backfill or clear");
    }
    Instant logicalDate =
        command.getLogicalDate() == null
            ? step.now
            : Times.parse(command.getLogicalDate(), version.scheduling().zone());
    String runId =
        requireNonNullElseGet(
            command.getRunId(),
            () ->
                command.getLogicalDate() == null
                    ? step.lifecycle.freeId(RunType.MANUAL, logicalDate)
                    : Runs.idOf(RunType.MANUAL, logicalDate));
    Optional<Run> existing = step.runs.withId(runId);
    if (existing.isPresent()) {
      return Answer.unchanged(
              step.dagId
                  + " already has the run "
                  + runId
                  + (command.getRunId() == null ? "; for another, give it a run id" : ""))
          .about(existing.get());
    }
    if (!RUN_ID.matcher(runId).matches() || Runs.isSlotRunId(runId)) {
      throw new InvalidValue(
          "'" + runId + "' cannot be a manual run's id",
          "use up to 250 letters, digits and _ . : + -, not starting with scheduled__ or backfill__");
    }
    PlannedSlot slot =
        Optional.of(version)
            .filter(Version::hasTimetable)
            .flatMap(timed -> timed.schedule().newestDueBy(logicalDate))
            .map(date -> PlannedSlot.of(version.schedule(), date))
            .orElse(new PlannedSlot(logicalDate, logicalDate, logicalDate, logicalDate, Map.of()));
    Map<String, @Nullable Object> params = params(version.dag, command);
    Run run =
        step.lifecycle.create(
            RunType.MANUAL,
            runId,
            new PlannedSlot(
                logicalDate, step.now, slot.intervalStart(), slot.intervalEnd(), slot.values()),
            params);
    // A run that is named after the time of its trigger has no name before that.
    boolean isNamed = command.getRunId() != null || command.getLogicalDate() != null;
    Answer answer =
        Answer.inSentences(
                "triggered " + step.dagId + " as " + runId,
                "trigger "
                    + step.dagId
                    + (isNamed ? " as " + runId : " now")
                    + ", on version "
                    + version.number)
            .restingOn(version.number);
    if (command.getDryRun() || command.getPlan() != null) {
      answer = answer.with(describe(params));
    }
    return isNamed || answer.isBinding(command) ? answer.about(run) : answer;
  }

  private static List<String> describe(Map<String, @Nullable Object> params) {
    return params.entrySet().stream()
        .map(param -> "params." + param.getKey() + " = " + Json.write(param.getValue()))
        .toList();
  }

  private static Map<String, @Nullable Object> params(Dag dag, Command command) {
    Map<String, @Nullable Object> given = Json.readObject(command.getParams());
    new TreeMap<>(command.getTextParams())
        .forEach((name, text) -> given.put(name, fromText(text, dag.params().get(name))));
    Map<String, @Nullable Object> params = new LinkedHashMap<>(dag.params());
    given.forEach(
        (name, value) -> {
          if (!params.containsKey(name)) {
            throw new InvalidValue(
                dag.id() + " has no param '" + name + "'",
                Spelling.hint(name, params.keySet()).orElse(null));
          }
          Object usual = params.put(name, value);
          if (usual != null && !typeOf(usual).equals(typeOf(value))) {
            throw new InvalidValue(
                "expected the param '"
                    + name
                    + "' to be "
                    + typeOf(usual)
                    + ", but found "
                    + Json.write(value));
          }
        });
    params.forEach(
        (name, value) -> {
          if (value == null) {
            throw new InvalidValue(
                "the param '" + name + "' is required", "give it with --param " + name + "=…");
          }
        });
    if (Json.write(params).getBytes(UTF_8).length > Limits.VALUES_BYTES) {
      throw new InvalidValue(
          "the params are over the limit of " + (Limits.VALUES_BYTES >> 10) + " KB");
    }
    return params;
  }

  /**
   * Text stays text unless the default says otherwise. What does not parse stays text too, and is
   * refused for its type.
   */
  private static @Nullable Object fromText(String text, @Nullable Object usual) {
    if (usual == null || usual instanceof String) {
      return text;
    }
    try {
      return usual instanceof Boolean ? Scalars.flag(text) : Json.read(text);
    } catch (BelfryException e) {
      return text;
    }
  }

  private static String typeOf(@Nullable Object value) {
    if (value instanceof Number) {
      return "a number";
    }
    if (value instanceof Boolean) {
      return "true or false";
    }
    if (value instanceof List<?>) {
      return "a JSON list";
    }
    return value instanceof Map<?, ?> ? "a JSON object" : value == null ? "null" : "text";
  }
}
