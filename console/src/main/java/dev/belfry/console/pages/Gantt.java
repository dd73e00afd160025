package dev.belfry.console.pages;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.console.query.RunQueries;
import dev.belfry.console.query.RunQueries.AttemptInfo;
import dev.belfry.console.store.Definition;
import dev.belfry.model.Dag;
import dev.belfry.model.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A run's attempts and promises along its time, as percentages of a chart's width. */
public record Gantt(
    Instant start,
    Instant now,
    Duration span,
    Map<String, List<AttemptInfo>> attempts,
    Map<String, Instant> promises) {
  /**
   * A promise further off than this many times the run's length would flatten the bars, and is
   * named without a line.
   */
  private static final int FURTHEST = 4;

  static Gantt of(
      RunQueries.RunInfo run, @Nullable Definition definition, List<AttemptInfo> attempts) {
    Instant now = Instant.now();
    Instant start = requireNonNullElse(run.startDate(), now);
    Duration length = Durations.longer(run.duration(), Duration.ofMillis(10));
    Map<String, Instant> promises =
        definition == null || run.runType().equals("backfill")
            ? Map.of()
            : promisesOf(run, definition);
    Duration span =
        promises.values().stream()
            .map(due -> Duration.between(start, due))
            .filter(away -> away.compareTo(length.multipliedBy(FURTHEST)) < 0)
            .reduce(length, Durations::longer);
    // Attempts from before the run was last cleared lie outside the chart.
    return new Gantt(
        start,
        now,
        span.plus(span.dividedBy(25)),
        attempts.stream()
            .filter(attempt -> !attempt.startDate().isBefore(start))
            .collect(Collectors.groupingBy(AttemptInfo::taskId)),
        promises);
  }

  private static Map<String, Instant> promisesOf(RunQueries.RunInfo run, Definition definition) {
    Dag.Timeliness timeliness = definition.dag().timeliness();
    Map<String, Instant> promises = new LinkedHashMap<>();
    if (timeliness.sla() != null && run.startDate() != null) {
      promises.put("SLA", run.startDate().plus(timeliness.sla()));
    }
    if (timeliness.deadline() != null) {
      Instant due =
          run.runType().equals("scheduled") && definition.schedule() != null
              ? definition.schedule().runAfter(run.logicalDate())
              : run.createdAt();
      promises.put("deadline", due.plus(timeliness.deadline()));
    }
    return promises;
  }

  public List<AttemptInfo> of(String taskId) {
    return attempts.getOrDefault(taskId, List.of());
  }

  public boolean shows(Instant time) {
    return !time.isBefore(start) && !time.isAfter(start.plus(span));
  }

  /** Whether a promise's name would run into the label of the chart's end. */
  public boolean isCrowdedAtEnd() {
    return promises.values().stream()
        .anyMatch(due -> shows(due) && due.isAfter(start.plus(span.multipliedBy(3).dividedBy(4))));
  }

  public String x(Instant time) {
    return percent(Duration.between(start, time), 0);
  }

  public String width(AttemptInfo attempt) {
    return percent(
        Duration.between(attempt.startDate(), requireNonNullElse(attempt.endDate(), now)), 0.6);
  }

  private String percent(Duration part, double least) {
    return String.format(
        Locale.ROOT, "%.2f%%", Math.max(least, 100.0 * part.toMillis() / span.toMillis()));
  }
}
