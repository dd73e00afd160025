package dev.belfry.scheduler.simulation;

import dev.belfry.model.Limits;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.AttemptOutcome;
import dev.belfry.protocol.Grant;
import dev.belfry.scheduler.engine.EngineSettings;
import dev.belfry.schemas.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * What to simulate.
 *
 * @param until included
 * @param workers how many tasks can run at once on each queue; null for any number
 * @param steps in the order of their times, beginning with the first publications
 */
public record Scenario(
    Instant from,
    Instant until,
    @Nullable Integer workers,
    List<Step> steps,
    List<Rule> rules,
    List<Expectation> expectations) {
  boolean losesWorkers() {
    return rules.stream().anyMatch(rule -> rule.silentAfter() != null);
  }

  /**
   * Where no worker is lost none sends heartbeats, which would be most of a long scenario's work.
   */
  public Duration workerTimeout() {
    return losesWorkers() ? EngineSettings.DEFAULT_WORKER_TIMEOUT : Limits.MAX_DURATION;
  }

  /** Something that a person does, or that befalls the scheduler. */
  public sealed interface Step {
    Instant at();
  }

  public record Send(Instant at, String owner, SpecificRecord body) implements Step {}

  public record Outage(Instant at, Instant end) implements Step {}

  /**
   * How the attempts that match go. Null matches anything.
   *
   * @param stopsIn how long an attempt goes on once it is told to stop
   * @param silentAfter how far into an attempt its worker is heard for the last time
   */
  public record Rule(
      @Nullable String dagId,
      @Nullable String taskId,
      @Nullable String runId,
      @Nullable Instant logicalDate,
      @Nullable Integer attempt,
      Duration takes,
      AttemptOutcome outcome,
      Map<String, String> outputs,
      Duration stopsIn,
      @Nullable Duration silentAfter) {
    public static final Rule DEFAULT =
        new Rule(
            null,
            null,
            null,
            null,
            null,
            Duration.ofSeconds(1),
            AttemptOutcome.SUCCESS,
            Map.of(),
            Duration.ZERO,
            null);

    boolean matches(Grant grant) {
      AttemptId id = grant.getAttempt();
      return fits(dagId, id.getDagId())
          && fits(taskId, id.getTaskId())
          && fits(runId, id.getRunId())
          && fits(attempt, id.getAttempt())
          && (logicalDate == null
              || logicalDate
                  .toString()
                  .equals(Json.readObject(grant.getContext()).get("logical_date")));
    }

    /** Whether it matches every attempt that the other does. */
    boolean covers(Rule other) {
      return fits(dagId, other.dagId)
          && fits(taskId, other.taskId)
          && fits(runId, other.runId)
          && fits(attempt, other.attempt)
          && fits(logicalDate, other.logicalDate);
    }

    private static boolean fits(@Nullable Object wanted, @Nullable Object actual) {
      return wanted == null || wanted.equals(actual);
    }
  }
}
