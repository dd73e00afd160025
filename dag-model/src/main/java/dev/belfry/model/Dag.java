package dev.belfry.model;

import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One version of a DAG, with every default filled in. */
public record Dag(
    String id,
    About about,
    Scheduling scheduling,
    Concurrency concurrency,
    Timeliness timeliness,
    Map<String, @Nullable Object> params,
    Map<Hook, List<Job>> callbacks,
    List<Task> tasks) {

  /** Refuses an id that none of its tasks has. Null asks for no task in particular. */
  public void requireTask(@Nullable String taskId) {
    List<String> ids = tasks.stream().map(Task::id).toList();
    if (taskId != null && !ids.contains(taskId)) {
      throw new InvalidValue(
          id + " has no task '" + taskId + "'", Spelling.hint(taskId, ids).orElse(null));
    }
  }

  public record About(@Nullable String description, @Nullable String owner, List<String> tags) {}

  /**
   * When runs are created. A DAG has a timetable, or follows the DAGs in {@code after}, or neither.
   */
  public record Scheduling(
      ZoneId zone,
      @Nullable ScheduleSpec timetable,
      List<String> after,
      @Nullable Instant startDate,
      @Nullable Instant endDate,
      boolean catchup,
      @Nullable Duration maxLateness,
      boolean startPaused,
      boolean allowManual) {}

  public record Concurrency(int maxActiveRuns, int maxActiveTasks, boolean dependsOnPreviousRun) {}

  public record Timeliness(
      @Nullable Duration sla,
      @Nullable Duration deadline,
      @Nullable Duration timeout,
      LongRunning longRunning) {}

  /**
   * The window and the least number of runs also govern the forecast, so they stay when it is off.
   */
  public record LongRunning(
      boolean enabled, double factor, int windowDays, int minRuns, Duration minExcess) {
    public static final LongRunning DEFAULT =
        new LongRunning(true, 1.2, 30, 3, Duration.ofMinutes(1));
  }
}
