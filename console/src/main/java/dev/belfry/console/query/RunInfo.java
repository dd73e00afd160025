package dev.belfry.console.query;

import com.fasterxml.jackson.annotation.JsonRawValue;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run as it stands.
 *
 * @param startDate of its latest execution
 * @param taskMissed whether any of its tasks missed a limit of its own
 * @param durationMs of all its executions, without the time between them
 * @param repaired whether an operator has cleared, marked or cancelled any of it
 */
public record RunInfo(
    String dagId,
    String runId,
    String runType,
    String state,
    int dagVersion,
    Instant logicalDate,
    Instant dataIntervalStart,
    Instant dataIntervalEnd,
    Instant createdAt,
    Instant changedAt,
    @Nullable Instant startDate,
    @Nullable Instant endDate,
    boolean slaMissed,
    boolean deadlineMissed,
    boolean taskMissed,
    String cause,
    @JsonRawValue String params,
    @JsonRawValue String failedTasks,
    int executions,
    long durationMs,
    boolean repaired) {
  public boolean hasEnded() {
    return !state.equals("queued") && !state.equals("running");
  }

  public boolean wasLate() {
    return slaMissed || deadlineMissed || taskMissed;
  }

  public Duration duration() {
    return Duration.ofMillis(durationMs);
  }

  public List<String> failedTaskIds() {
    return DagQueries.strings(failedTasks);
  }
}
