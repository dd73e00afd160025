package dev.belfry.console.pages;

import dev.belfry.console.query.RunQueries.RunInfo;
import dev.belfry.model.text.Durations;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs as bars, against the mean of the successful ones and the SLA. */
public record DurationChart(List<RunInfo> runs, Map<String, Duration> lines, Duration top) {
  private static final double PLOT = 88;
  private static final double MARGIN = 4;

  static DurationChart of(List<RunInfo> all, @Nullable Duration sla) {
    List<RunInfo> runs = all.stream().filter(run -> run.startDate() != null).toList();
    Map<String, Duration> lines = new LinkedHashMap<>();
    runs.stream()
        .filter(run -> run.state().equals("success"))
        .mapToLong(run -> run.duration().toMillis())
        .average()
        .ifPresent(mean -> lines.put("mean", Duration.ofMillis((long) mean)));
    if (sla != null) {
      lines.put("SLA", sla);
    }
    return new DurationChart(
        runs,
        lines,
        Stream.of(
                runs.stream().map(RunInfo::duration),
                lines.values().stream(),
                Stream.of(Duration.ofMillis(1)))
            .flatMap(Function.identity())
            .max(Comparator.naturalOrder())
            .orElseThrow());
  }

  public String x(int index) {
    return percent(index * step() + step() * 0.15);
  }

  public String middle(int index) {
    return percent((index + 0.5) * step());
  }

  /** Three dates fit under the narrowest chart. */
  public boolean isDated(int index) {
    return index % Math.max(8, (runs.size() + 2) / 3) == 0;
  }

  /** Up to five round lengths, from zero. */
  public List<Duration> ticks() {
    Duration step =
        Stream.of(
                "10ms", "50ms", "200ms", "1s", "2s", "5s", "15s", "30s", "1m", "2m", "5m", "15m",
                "30m", "1h", "2h", "6h", "1d", "7d")
            .map(Durations::parse)
            .filter(round -> top.dividedBy(round) < 5)
            .findFirst()
            .orElse(top);
    return LongStream.rangeClosed(0, top.dividedBy(step)).mapToObj(step::multipliedBy).toList();
  }

  public String barWidth() {
    return percent(step() * 0.7);
  }

  public String y(Duration length) {
    return percent(100 - MARGIN - share(length));
  }

  public String height(Duration length) {
    return percent(share(length));
  }

  private double step() {
    return 100.0 / Math.max(24, runs.size());
  }

  private double share(Duration length) {
    return Math.max(0.6, PLOT * length.toMillis() / top.toMillis());
  }

  private static String percent(double value) {
    return String.format(Locale.ROOT, "%.2f%%", value);
  }
}
