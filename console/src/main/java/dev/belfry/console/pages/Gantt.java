package dev.belfry.console.pages;

import dev.belfry.console.query.RunInfo;
import dev.belfry.console.query.RunQueries;
import dev.belfry.console.query.TaskQueries;
import dev.belfry.model.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A run's attempts and limits along its running time, as percentages of a chart's width. Its
 * executions are put end to end, since days may lie between them.
 *
 * @param limits the deadline, and the SLA of the latest execution
 */
public record Gantt(
    List<Stretch> stretches,
    Instant now,
    Duration span,
    Map<String, List<TaskQueries.AttemptInfo>> attempts,
    Map<String, Instant> limits,
    List<Line> lines) {

  /** One execution, with the running time that came before it. */
  public record Stretch(Instant start, Duration length, Duration before) {}

  /** A limit, or the start of a rerun, at so much running time. */
  public record Line(String name, Duration at) {}

  static Gantt of(
      RunInfo run,
      List<RunQueries.ExecutionInfo> executions,
      List<TaskQueries.AttemptInfo> attempts,
      RunLimits applied,
      Instant now) {
    List<Stretch> stretches = new ArrayList<>();
    List<Line> lines = new ArrayList<>();
    Map<String, Instant> limits = new TreeMap<>();
    applied.deadline(run).ifPresent(due -> limits.put("deadline", due));
    Duration total = Duration.ZERO;
    for (RunQueries.ExecutionInfo execution : executions) {
      var stretch =
          new Stretch(
              execution.startDate(),
              Axis.length(execution.startDate(), execution.endDate(), now),
              total);
      if (!stretches.isEmpty()) {
        lines.add(new Line("rerun", total));
      }
      stretches.add(stretch);
      total = total.plus(stretch.length());
      limits.compute(
          "SLA",
          (same, earlier) -> applied.sla(run, execution).map(stretch.start()::plus).orElse(null));
      Duration reach =
          stretches.size() == executions.size()
              ? total.multipliedBy(Axis.FURTHEST)
              : stretch.length();
      limits.forEach(
          (name, due) -> {
            Duration away = Duration.between(stretch.start(), due);
            if (!away.isNegative() && away.compareTo(reach) <= 0) {
              lines.add(new Line(name, stretch.before().plus(away)));
            }
          });
    }
    Duration span =
        lines.stream()
            .map(Line::at)
            .reduce(Durations.longer(total, Duration.ofMillis(10)), Durations::longer);
    return new Gantt(
        stretches,
        now,
        span.plus(span.dividedBy(25)),
        attempts.stream().collect(Collectors.groupingBy(TaskQueries.AttemptInfo::taskId)),
        limits,
        lines);
  }

  public List<TaskQueries.AttemptInfo> of(String taskId) {
    return attempts.getOrDefault(taskId, List.of());
  }

  public List<Duration> ticks() {
    return Axis.ticks(span);
  }

  /** The running time at a moment. Empty if that lies outside every execution. */
  public Optional<Duration> at(Instant time) {
    return stretches.stream()
        .filter(
            stretch ->
                !time.isBefore(stretch.start())
                    && !time.isAfter(stretch.start().plus(stretch.length())))
        .reduce((earlier, later) -> later)
        .map(stretch -> stretch.before().plus(Duration.between(stretch.start(), time)));
  }

  public String x(Duration at) {
    return Axis.percent(share(at));
  }

  public String width(TaskQueries.AttemptInfo attempt) {
    Duration room = span.minus(at(attempt.startDate()).orElse(Duration.ZERO));
    return Axis.percent(
        Math.max(
            0.6,
            share(
                Durations.shorter(
                    room, Axis.length(attempt.startDate(), attempt.endDate(), now)))));
  }

  private double share(Duration part) {
    return 100.0 * part.toMillis() / span.toMillis();
  }
}
