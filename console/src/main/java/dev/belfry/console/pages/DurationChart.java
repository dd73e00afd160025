package dev.belfry.console.pages;

import static java.util.Objects.requireNonNull;

import dev.belfry.console.query.RunInfo;
import dev.belfry.console.query.RunQueries;
import dev.belfry.model.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs as bars, each against its own SLA. A rerun is stacked on what came before it.
 *
 * @param mean of the executions that succeeded before any operator touched their run
 */
public record DurationChart(List<Bar> bars, @Nullable Duration mean, Duration top) {
  private static final double PLOT = 88;
  private static final double MARGIN = 4;

  /** Its SLA is that of its first execution. */
  public record Bar(RunInfo run, List<Block> blocks, @Nullable Duration sla) {}

  /** One execution, which reaches up to so much running time. */
  public record Block(String state, Duration length, Duration upTo) {}

  static DurationChart of(
      List<RunInfo> runs,
      List<RunQueries.ExecutionInfo> executions,
      RunLimits limits,
      Instant now) {
    Map<String, List<RunQueries.ExecutionInfo>> byRun =
        executions.stream().collect(Collectors.groupingBy(RunQueries.ExecutionInfo::runId));
    List<Bar> bars =
        runs.stream()
            .filter(run -> byRun.containsKey(run.runId()))
            .map(run -> barOf(run, requireNonNull(byRun.get(run.runId())), limits, now))
            .toList();
    OptionalDouble mean =
        executions.stream()
            .filter(execution -> execution.undisturbed() && execution.state().equals("success"))
            .mapToLong(
                execution ->
                    Axis.length(execution.startDate(), execution.endDate(), now).toMillis())
            .average();
    Duration longest =
        bars.stream()
            .map(bar -> bar.run().duration())
            .reduce(Duration.ofMillis(10), Durations::longer);
    Duration top =
        bars.stream()
            .map(Bar::sla)
            .filter(sla -> sla != null && sla.compareTo(longest.multipliedBy(Axis.FURTHEST)) <= 0)
            .reduce(longest, Durations::longer);
    return new DurationChart(
        bars, mean.isPresent() ? Duration.ofMillis((long) mean.getAsDouble()) : null, top);
  }

  private static Bar barOf(
      RunInfo run, List<RunQueries.ExecutionInfo> executions, RunLimits limits, Instant now) {
    List<Block> blocks = new ArrayList<>();
    Duration total = Duration.ZERO;
    for (RunQueries.ExecutionInfo execution : executions) {
      Duration length = Axis.length(execution.startDate(), execution.endDate(), now);
      total = total.plus(length);
      blocks.add(new Block(execution.state(), length, total));
    }
    return new Bar(run, blocks, limits.sla(run, executions.get(0)).orElse(null));
  }

  /** The left edge of a bar's place, which is wider than the bar. */
  public String edge(int index) {
    return Axis.percent(index * step());
  }

  public String x(int index) {
    return Axis.percent((index + 0.15) * step());
  }

  public String middle(int index) {
    return Axis.percent((index + 0.5) * step());
  }

  /** Three dates fit under the narrowest chart. */
  public boolean isDated(int index) {
    return index % Math.max(8, (bars.size() + 2) / 3) == 0;
  }

  /** Each stretch of runs with one SLA names it once. */
  public boolean startsAnSla(int index) {
    return index == 0 || !Objects.equals(bars.get(index).sla(), bars.get(index - 1).sla());
  }

  public List<Duration> ticks() {
    return Axis.ticks(top);
  }

  public String barWidth() {
    return Axis.percent(step() * 0.7);
  }

  public boolean reaches(Duration length) {
    return length.compareTo(top) <= 0;
  }

  public String y(Duration length) {
    return Axis.percent(100 - MARGIN - share(Durations.shorter(length, top)));
  }

  public String top(Block block) {
    return Axis.percent(100 - MARGIN - Math.max(0.6, share(block.upTo())));
  }

  public String height(Block block) {
    return Axis.percent(Math.max(0.6, share(block.length())));
  }

  private double step() {
    return 100.0 / Math.max(24, bars.size());
  }

  private double share(Duration length) {
    return PLOT * length.toMillis() / top.toMillis();
  }
}
